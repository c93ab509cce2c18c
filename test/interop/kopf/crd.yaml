apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: greetings.example.com
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Greeting, plural: greetings, singular: greeting}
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
              required: [language]
              properties:
                language: {type: string, enum: [en, fr]}
                loud: {type: boolean}
            # kopf keeps each handler's result here, under the handler's name.
            status:
              type: object
              x-kubernetes-preserve-unknown-fields: true
