# Found path-dependent on ConfigMap sample-config-lock.

version: 1
scenario: lost-reply
target: widget/sample
steps:
  - inject: {fault: lag, watch: configmaps, by: 1200ms}
  - inject: {fault: lost-reply, write: {verb: patch, resource: configmaps, name: sample-config, creates: true}}
  - create: {}
  - wait: fault
  - pause: 1200ms
  - end: faults
  - wait: settled
