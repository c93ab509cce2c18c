# Found path-dependent on ConfigMap sample-config.

version: 1
scenario: flip
target: widget/sample
steps:
  - create: {}
  - wait: settled
  - update: {spec.size: 5}
  - wait: reaction
  - update: {}
  - wait: settled
