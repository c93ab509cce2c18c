apiVersion: v1
kind: Pod
metadata:
  name: web-a
  labels: {app: web}
spec:
  containers:
    - {name: web, image: example.invalid/web:1}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-b
  labels: {app: web}
spec:
  containers:
    - {name: web, image: example.invalid/web:1}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: web
spec:
  minAvailable: 1
  selector:
    matchLabels: {app: web}
