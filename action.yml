name: kubectl-reconcile
description: Stress a Kubernetes controller in a sandbox, and say whether it converges to the latest spec.

inputs:
  args:
    description: More flags for reconcile-stress, and `-- COMMAND`, as bash reads them. Without any, it runs reconcile.yaml.
    default: ''
  kubernetes-version:
    description: The sandbox's version, such as 1.31. Without it, that of reconcile.yaml or the default.
    default: ''
  working-directory:
    description: Where to run.
    default: .

outputs:
  verdict:
    description: pass, fail or inconclusive. It is empty if stress could not run.
    value: ${{ steps.stress.outputs.verdict }}
  reports:
    description: The folder that holds report.json, report.xml, report.md and report.html.
    value: ${{ steps.stress.outputs.reports }}

runs:
  using: composite
  steps:
    - name: Build the plugin
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        [ -e dist/cli.js ] || npm ci --include=dev --ignore-scripts=false --no-audit --no-fund
        echo "$GITHUB_ACTION_PATH/bin" >> "$GITHUB_PATH"

    - name: Restore Kubernetes
      id: cache
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/kubectl-reconcile-cache
        # No entry has this key, so the latest that begins with it is restored.
        key: kubectl-reconcile-${{ runner.os }}-${{ runner.arch }}-
        restore-keys: kubectl-reconcile-${{ runner.os }}-${{ runner.arch }}-

    - name: Get micromamba, through which the sandbox gets Kubernetes
      uses: mamba-org/setup-micromamba@v2

    - name: Stress
      id: stress
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        ARGS: ${{ inputs.args }}
        VERSION: ${{ inputs.kubernetes-version }}
        KEY: ${{ steps.cache.outputs.cache-primary-key }}
        KUBECTL_RECONCILE_CACHE: ${{ runner.temp }}/kubectl-reconcile-cache
      run: |
        reports=$(mktemp -d "$RUNNER_TEMP/reconcile.XXXXXX")
        echo "reports=$reports" >> "$GITHUB_OUTPUT"
        set -- --sandbox
        [ -z "$VERSION" ] || set -- "$@" --kubernetes-version "$VERSION"
        for type in json xml md html; do set -- "$@" --report "$reports/report.$type"; done
        # As an array, so that the arguments may take several lines.
        given=()
        eval "given=($ARGS
        )"
        code=0
        kubectl-reconcile stress "$@" "${given[@]}" || code=$?
        [ ! -e "$reports/report.md" ] || cat "$reports/report.md" >> "$GITHUB_STEP_SUMMARY"
        case $code in 0) verdict=pass ;; 1) verdict=fail ;; 3) verdict=inconclusive ;; *) verdict= ;; esac
        echo "verdict=$verdict" >> "$GITHUB_OUTPUT"
        # The cache is saved under the versions that it holds, and only if each has a controller manager.
        versions=
        for folder in "$KUBECTL_RECONCILE_CACHE"/*/[0-9]*; do
          [ -e "$folder/bin/kube-controller-manager" ] || exit "$code"
          versions+=${folder##*/}-
        done
        echo "cache-key=$KEY$versions" >> "$GITHUB_OUTPUT"
        exit "$code"

    # A failing run has fetched the binaries too.
    - name: Save Kubernetes
      if: ${{ !cancelled() && steps.stress.outputs.cache-key && steps.stress.outputs.cache-key != steps.cache.outputs.cache-matched-key }}
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/kubectl-reconcile-cache
        key: ${{ steps.stress.outputs.cache-key }}
