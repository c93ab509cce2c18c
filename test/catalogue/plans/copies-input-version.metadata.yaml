# Found metadata-rollout on ConfigMap sample-config.

version: 1
scenario: metadata
target: widget/sample
steps:
  - create: {}
  - wait: settled
  - annotate: secret/sample-credentials
  - wait: healthy
