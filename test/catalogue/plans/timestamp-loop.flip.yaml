# Found hot-loop on Widget sample.

version: 1
target: widget/sample
steps:
  - create: {}
  - wait: settled
