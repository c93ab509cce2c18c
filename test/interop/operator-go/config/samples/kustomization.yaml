resources:
  - core_v1_configmap.yaml
  - web_v1_site.yaml
