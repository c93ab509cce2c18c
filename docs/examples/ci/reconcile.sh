#!/bin/sh
# For any CI system. Run `shard` in each parallel job, gather their $RESULTS folders into one, then run `merge`.
#
#   SEED=7 reconcile.sh shard 1/3 [FLAGS] [-- COMMAND...]
#   reconcile.sh merge [FLAGS]
set -eu
results=${RESULTS:-reconcile-results}

usage() {
  echo "usage: SEED=N $0 shard I/N [FLAGS] [-- COMMAND...] | $0 merge [FLAGS]" >&2
  exit 2
}

case ${1:-} in
  shard)
    if [ $# -lt 2 ] || [ -z "${SEED:-}" ]; then usage; fi
    shard=$2
    shift 2
    # Each recording is named after its shard's number.
    case $shard in */*) ;; *) usage ;; esac
    recording=$results/shard-${shard%/*}.jsonl
    mkdir -p "$results"
    # An earlier run's recording must not stand in for a shard that can't start.
    rm -f "$recording"
    code=0
    kubectl-reconcile stress --seed "$SEED" --shard "$shard" --record "$recording" "$@" || code=$?
    # Fail (1) and inconclusive (3) are for the merge to report.
    case $code in 0 | 1 | 3) ;; *) exit "$code" ;; esac
    ;;
  merge)
    shift
    exec kubectl-reconcile check "$results"/shard-*.jsonl \
      --report "$results/report.json" --report "$results/report.xml" \
      --report "$results/report.md" --report "$results/report.html" "$@"
    ;;
  *) usage ;;
esac
