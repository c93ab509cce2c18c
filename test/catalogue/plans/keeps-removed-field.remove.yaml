# Found path-dependent on ConfigMap sample-config.

version: 1
scenario: remove
target: widget/sample
values:
  spec.note: hello
steps:
  - create: {}
  - wait: converged
  - update: {spec.note: null}
  - wait: settled
