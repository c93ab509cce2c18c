# Shows kubernetes/kubernetes#125638 on endpoints.yaml: the port goes back before the controller's cache has its own update.
version: 1
scenario: lag
steps:
  - create: {}
  - wait: settled
  - inject: {fault: lag, watch: endpoints, by: 3s}
  - update: {'spec.ports[0].targetPort': 9090}
  - wait: reaction
  - update: {}
  - pause: 4s
  - end: faults
  - wait: settled
