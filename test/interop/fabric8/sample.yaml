apiVersion: example.com/v1
kind: Banner
metadata:
  name: sample
spec:
  color: red
