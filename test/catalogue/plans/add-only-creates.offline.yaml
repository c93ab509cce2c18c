# Found path-dependent on ConfigMap sample-config.

version: 1
scenario: offline
target: widget/sample
steps:
  - create: {spec.size: 5}
  - wait: settled
  - inject: {fault: outage}
  - update: {}
  - end: faults
  - wait: settled
