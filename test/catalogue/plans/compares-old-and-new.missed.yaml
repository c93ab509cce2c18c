# Found not-converged on Widget sample.

version: 1
scenario: missed
target: widget/sample
steps:
  - create: {}
  - wait: settled
  - inject: {fault: hide, watch: widgets.example.com}
  - burst: [{spec.size: 5}, {}]
  - wait: published
  - pause: 200ms
  - end: faults
  - wait: settled
