resources:
  - bases/web.example.com_sites.yaml
patches:
  - path: patches/webhook_in_sites.yaml
configurations:
  - kustomizeconfig.yaml
