# Found path-dependent on ConfigMap sample-config.

version: 1
scenario: recreate
target: widget/sample
steps:
  - create: {}
  - wait: converged
  - delete: target
  - wait: deleted
  - create: {spec.size: 5}
  - wait: settled
