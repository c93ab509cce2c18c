# Found path-dependent on ConfigMap sample-config.

version: 1
scenario: relist
target: widget/sample
steps:
  - create: {}
  - wait: settled
  - inject: {fault: relist, watch: widgets.example.com}
  - delete: target
  - wait: deleted
  - create: {spec.size: 5}
  - wait: published
  - pause: 200ms
  - end: faults
  - wait: settled
