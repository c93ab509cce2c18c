# Found orphaned-child on ConfigMap sample-config.

version: 1
scenario: delete
target: widget/sample
steps:
  - create: {}
  - wait: settled
  - delete: target
  - wait: cleaned-up
