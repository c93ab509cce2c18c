# Found hot-loop on Service sample.

version: 1
target: widget/sample
steps:
  - create: {}
  - wait: settled
