apiVersion: example.com/v1
kind: Server
metadata:
  name: sample
spec:
  replicas: 2
  logLevel: info
  image: {repository: example.invalid/server, tag: '1.0'}
