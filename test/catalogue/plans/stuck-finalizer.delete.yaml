# Found stuck-finalizer on Widget sample.

version: 1
scenario: delete
target: widget/sample
steps:
  - create: {}
  - wait: settled
  - delete: target
  - wait: cleaned-up
