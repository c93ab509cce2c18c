# Found path-dependent on ConfigMap sample-backup.

version: 1
scenario: crash
target: widget/sample
steps:
  - inject: {fault: crash, write: {verb: create, resource: configmaps, name: sample-config}}
  - create: {}
  - wait: fault
  - end: faults
  - wait: settled
