# A user's namespace, with the names and labels of the samples.
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web, role: api}}
    spec: {containers: [{name: c, image: x}]}
---
apiVersion: v1
kind: Service
metadata: {name: api}
spec: {selector: {role: api}, ports: [{port: 80}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: api}
spec:
  minAvailable: 1
  selector: {matchExpressions: [{key: role, operator: In, values: [api]}]}
---
apiVersion: v1
kind: Secret
metadata: {name: mine}
stringData: {password: correct-horse}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: registry}
