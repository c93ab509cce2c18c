apiVersion: example.com/v1
kind: Widget
metadata:
  name: sample
spec:
  size: 3
  color: blue
