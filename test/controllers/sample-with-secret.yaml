apiVersion: v1
kind: Secret
metadata:
  name: sample-credentials
stringData:
  password: never-print-this-value
---
apiVersion: example.com/v1
kind: Widget
metadata:
  name: sample
spec:
  size: 3
  color: blue
  secretName: sample-credentials
