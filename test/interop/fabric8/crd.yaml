apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: banners.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Banner, plural: banners, singular: banner}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          required: [spec]
          properties:
            spec:
              type: object
              required: [color]
              properties:
                color: {type: string, enum: [red, green]}
            status:
              type: object
              properties:
                observedGeneration: {type: integer, format: int64}
                phase: {type: string}
