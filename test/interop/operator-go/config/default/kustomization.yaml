namespace: site-system
namePrefix: site-
resources:
  - ../crd
  - ../rbac
  - ../manager
  - ../webhook
  - ../certmanager
patches:
  - path: manager_webhook_patch.yaml
