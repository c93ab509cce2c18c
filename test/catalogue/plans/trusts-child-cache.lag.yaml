# Found path-dependent on ConfigMap sample-config.

version: 1
scenario: lag
target: widget/sample
steps:
  - create: {}
  - wait: settled
  - inject: {fault: lag, watch: configmaps, by: 1200ms}
  - update: {spec.size: 5}
  - wait: reaction
  - update: {}
  - pause: 1560ms
  - end: faults
  - wait: settled
