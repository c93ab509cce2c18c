# Found not-converged on Widget sample.

version: 1
scenario: flip
target: widget/sample
steps:
  - create: {}
  - wait: settled
  - update: {spec.size: 5}
  - wait: settled
  - update: {}
  - wait: settled
