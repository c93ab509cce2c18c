apiVersion: cert-manager.io/v1
kind: Issuer
metadata:
  name: self-signed
  namespace: system
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata:
  name: serving-cert
  namespace: system
spec:
  secretName: webhook-server-cert
  dnsNames: [site-webhook-service.site-system.svc]
  issuerRef: {kind: Issuer, name: site-self-signed}
