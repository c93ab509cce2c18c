# Found error-terminal on ConfigMap sample-config.

version: 1
scenario: errors
target: widget/sample
steps:
  - inject: {fault: errors, write: {verb: create, resource: configmaps, name: sample-config}, code: 500}
  - create: {}
  - wait: fault
  - pause: 300ms
  - end: faults
  - wait: settled
