apiVersion: example.com/v1
kind: Reader
metadata:
  name: sample
spec:
  resource: pods
