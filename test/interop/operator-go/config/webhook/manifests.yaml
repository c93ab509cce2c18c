apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata:
  name: defaulting
  annotations:
    cert-manager.io/inject-ca-from: site-system/site-serving-cert
webhooks:
  - name: defaulting.sites.web.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service: {namespace: system, name: webhook-service, path: /mutate-web-example-com-v1-site}
    rules:
      - {apiGroups: [web.example.com], apiVersions: [v1], resources: [sites], operations: [CREATE, UPDATE]}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: validating
  annotations:
    cert-manager.io/inject-ca-from: site-system/site-serving-cert
webhooks:
  - name: validating.sites.web.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    failurePolicy: Fail
    clientConfig:
      service: {namespace: system, name: webhook-service, path: /validate-web-example-com-v1-site}
    rules:
      - {apiGroups: [web.example.com], apiVersions: [v1], resources: [sites], operations: [CREATE, UPDATE]}
