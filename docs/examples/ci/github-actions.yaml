# Copy to .github/workflows/reconcile.yaml. It runs the reconcile.yaml at the root of your repository.
name: reconcile

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

env:
  # Made by `npm pack` in a checkout of kubectl-reconcile, and committed to your repository.
  PLUGIN: ./tools/kubectl-reconcile.tgz

jobs:
  stress:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3]
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      # Whatever builds your controller.
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # The sandbox gets Kubernetes through it.
      - uses: mamba-org/setup-micromamba@v2
      - run: npm install --global "$PLUGIN"
      - name: Stress
        env:
          SHARD: ${{ matrix.shard }}
          SHARDS: ${{ strategy.job-total }}
        # Fail (1) and inconclusive (3) are for the merge to report.
        run: |
          code=0
          kubectl-reconcile stress --sandbox --seed "$GITHUB_RUN_NUMBER" \
            --shard "$SHARD/$SHARDS" --record "shard-$SHARD.jsonl" || code=$?
          case $code in 0 | 1 | 3) ;; *) exit "$code" ;; esac
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: shard-*.jsonl
          overwrite: true

  verdict:
    needs: stress
    # A skipped job counts as passed, so this one runs even if a shard broke.
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm install --global "$PLUGIN"
      - uses: actions/download-artifact@v5
        with:
          pattern: shard-*
          merge-multiple: true
      - name: Merge
        run: kubectl-reconcile check shard-*.jsonl --report report.md --report report.xml --report report.html
      - name: Summarise
        if: ${{ !cancelled() && hashFiles('report.md') != '' }}
        run: cat report.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: report
          path: report.*
          overwrite: true
