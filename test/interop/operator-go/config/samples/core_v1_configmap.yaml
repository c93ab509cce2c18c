apiVersion: v1
kind: ConfigMap
metadata:
  name: pages
data:
  index.html: Hello
