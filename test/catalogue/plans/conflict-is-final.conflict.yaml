# Found conflict-terminal on ConfigMap sample-config.

version: 1
scenario: conflict
target: widget/sample
steps:
  - inject: {fault: conflict, write: {verb: create, resource: configmaps, name: sample-config}}
  - create: {}
  - wait: fault
  - end: faults
  - wait: settled
