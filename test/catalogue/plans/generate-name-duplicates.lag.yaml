# Found duplicate-child on ConfigMap sample-config-g5ph6.

version: 1
scenario: lag
target: widget/sample
steps:
  - inject: {fault: lag, watch: configmaps, by: 1200ms}
  - create: {}
  - pause: 1560ms
  - end: faults
  - wait: settled
