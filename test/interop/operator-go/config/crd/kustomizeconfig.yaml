# Kustomize does not know by itself that a CRD refers to a Service.
nameReference:
  - kind: Service
    fieldSpecs:
      - {kind: CustomResourceDefinition, path: spec/conversion/webhook/clientConfig/service/name}
namespace:
  - {kind: CustomResourceDefinition, path: spec/conversion/webhook/clientConfig/service/namespace}
