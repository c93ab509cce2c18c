# Found write-stuck on ConfigMap sample-config.

version: 1
target: widget/sample
steps:
  - create: {}
  - wait: settled
