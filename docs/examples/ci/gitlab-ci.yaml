# Add to .gitlab-ci.yml. It runs the reconcile.yaml at the root of your repository, through tools/reconcile.sh.
.reconcile:
  # It has mamba, through which the sandbox gets Kubernetes.
  image: condaforge/miniforge3
  before_script:
    - mamba install --yes --quiet nodejs=22
    # Made by `npm pack` in a checkout of kubectl-reconcile, and committed to your repository.
    - npm install --global ./tools/kubectl-reconcile.tgz

reconcile-stress:
  extends: .reconcile
  parallel: 3
  script:
    # Whatever builds your controller.
    - mamba install --yes --quiet go-nocgo
    - SEED=$CI_PIPELINE_IID sh tools/reconcile.sh shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --sandbox
  artifacts:
    when: always
    paths: [reconcile-results]

reconcile-verdict:
  extends: .reconcile
  needs: [reconcile-stress]
  when: always
  script:
    - sh tools/reconcile.sh merge
  artifacts:
    when: always
    paths: [reconcile-results]
    reports:
      junit: reconcile-results/report.xml
