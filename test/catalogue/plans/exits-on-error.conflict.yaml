# Found controller-crashed on Process controller.

version: 1
scenario: conflict
target: widget/sample
steps:
  - create: {}
  - wait: settled
  - inject: {fault: conflict, write: {verb: update, resource: widgets.example.com, subresource: status, name: sample}}
  - update: {spec.size: 5}
  - wait: fault
  - end: faults
  - wait: settled
