apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: servers.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Server, plural: servers, singular: server}
  versions:
    - name: v1
      served: true
      storage: true
      subresources:
        status: {}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              required: [replicas, image, logLevel]
              properties:
                replicas: {type: integer, minimum: 1}
                logLevel: {type: string, enum: [info, debug]}
                reloadBy: {type: string, enum: [hash, delete, name, exec]}
                image:
                  type: object
                  properties:
                    repository: {type: string}
                    tag: {type: string}
                backupImage:
                  description: No Pod gets it.
                  type: string
                toolImage:
                  type: string
                  pattern: ^registry\.invalid/
                pod:
                  type: object
                  properties:
                    nodeSelector:
                      type: object
                      additionalProperties: {type: string}
                    resources:
                      type: object
                      properties:
                        requests:
                          type: object
                          additionalProperties: {x-kubernetes-int-or-string: true}
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
