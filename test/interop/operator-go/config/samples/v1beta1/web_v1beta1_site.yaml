apiVersion: v1
kind: ConfigMap
metadata:
  name: pages
data:
  index.html: Hello
---
apiVersion: web.example.com/v1beta1
kind: Site
metadata:
  name: site-sample
  labels:
    app.kubernetes.io/name: site-operator
spec:
  image: nginx:1.27
  size: 1
  port: 80
  content: pages
