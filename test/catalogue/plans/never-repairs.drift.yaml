# Found drift-unrepaired on ConfigMap sample-config.

version: 1
scenario: drift
target: widget/sample
steps:
  - create: {}
  - wait: settled
  - drift: {child: ConfigMap sample-config}
