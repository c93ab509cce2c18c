apiVersion: web.example.com/v1
kind: Site
metadata:
  name: site-sample
  labels:
    app.kubernetes.io/name: site-operator
spec:
  image: nginx:1.27
  replicas: 1
  port: 80
  content: pages
