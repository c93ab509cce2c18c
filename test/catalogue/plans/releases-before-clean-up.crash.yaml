# Found orphaned-child on ConfigMap sample-config.

version: 1
scenario: crash
target: widget/sample
steps:
  - create: {spec.size: 5}
  - wait: settled
  - inject: {fault: crash, write: {verb: update, resource: widgets.example.com, name: sample}}
  - delete: target
  - wait: fault
  - end: faults
  - wait: cleaned-up
