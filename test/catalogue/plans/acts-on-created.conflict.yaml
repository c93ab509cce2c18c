# Found path-dependent on ConfigMap sample-config-lock.

version: 1
scenario: conflict
target: widget/sample
steps:
  - inject: {fault: conflict, write: {verb: patch, resource: configmaps, name: sample-config, creates: true}}
  - create: {}
  - wait: fault
  - end: faults
  - wait: settled
