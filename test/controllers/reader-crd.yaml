apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: readers.example.com
spec:
  group: example.com
  scope: Cluster
  names: {kind: Reader, plural: readers}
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
              required: [resource]
              properties:
                resource: {type: string, enum: [pods, services, configmaps]}
            status:
              type: object
              properties:
                observedGeneration: {type: integer, format: int64}
