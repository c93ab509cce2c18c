# Found duplicate-child on ConfigMap sample-config-88gjz.

version: 1
scenario: lost-reply
target: widget/sample
steps:
  - inject: {fault: lag, watch: configmaps, by: 1200ms}
  - inject: {fault: lost-reply, write: {verb: create, resource: configmaps, name: '*'}}
  - create: {}
  - wait: fault
  - pause: 1200ms
  - end: faults
  - wait: settled
