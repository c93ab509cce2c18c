# Found conflict-terminal on Widget sample.

version: 1
scenario: contention
target: widget/sample
steps:
  - create: {}
  - wait: converged
  - inject: {fault: rival, object: target}
  - update: {spec.size: 5}
  - pause: 505ms
  - end: faults
  - wait: settled
