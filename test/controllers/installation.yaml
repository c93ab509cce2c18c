# Installs installed.ts. A test puts a free port in place of 19443.
apiVersion: v1
kind: Namespace
metadata: {name: widget-system}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: manager, namespace: widget-system}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: manager}
rules:
  - {apiGroups: [example.com], resources: [widgets, widgets/status], verbs: [get, list, watch, update, patch]}
  - {apiGroups: [''], resources: [configmaps], verbs: [get, list, watch, create, update, patch]}
  - {apiGroups: [''], resources: [secrets, pods], verbs: [get, list, watch, patch]}
  - {apiGroups: [admissionregistration.k8s.io], resources: [mutatingwebhookconfigurations], verbs: [patch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: manager}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: manager}
subjects: [{kind: ServiceAccount, name: manager, namespace: widget-system}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: widget-system}
data:
  LEVEL: debug
  config.json: '{"tokenFile": "/var/credentials/token"}'
---
apiVersion: v1
kind: Secret
metadata: {name: credentials, namespace: widget-system}
stringData: {token: open-sesame-0123}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: manager, namespace: widget-system}
spec:
  selector:
    matchLabels: {app: manager}
  template:
    metadata:
      labels: {app: manager}
    spec:
      serviceAccountName: manager
      containers:
        - {name: kube-rbac-proxy, image: proxy, args: [--wrong]}
        - name: manager
          image: manager
          args: [--port=$(PORT), --config=/etc/config.json, --certs=/tls]
          ports: [{name: webhook, containerPort: 19443}]
          envFrom: [{prefix: LOG_, configMapRef: {name: settings}}]
          env:
            - {name: PORT, value: '19443'}
            - {name: REGION, value: north}
            - {name: POD_NAME, valueFrom: {fieldRef: {fieldPath: metadata.name}}}
            - {name: POD_UID, valueFrom: {fieldRef: {fieldPath: metadata.uid}}}
          volumeMounts:
            - {name: settings, mountPath: /etc/config.json, subPath: config.json}
            - {name: credentials, mountPath: /var/credentials}
            - {name: cert, mountPath: /tls}
      volumes:
        - {name: settings, configMap: {name: settings}}
        - {name: credentials, secret: {secretName: credentials}}
        - {name: cert, secret: {secretName: webhook-cert}}
---
apiVersion: batch/v1
kind: Job
metadata: {name: migrate, namespace: widget-system}
spec:
  template:
    spec: {serviceAccountName: manager, restartPolicy: Never, containers: [{name: migrate, image: migrate}]}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: closed, namespace: widget-system}
spec: {podSelector: {}}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {name: serving, namespace: widget-system}
spec: {secretName: webhook-cert}
---
apiVersion: v1
kind: Service
metadata: {name: webhook, namespace: widget-system}
spec:
  selector: {app: manager}
  ports: [{port: 443, targetPort: 19443}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: widgets}
webhooks:
  - name: widgets.example.com
    admissionReviewVersions: [v1]
    sideEffects: None
    clientConfig:
      service: {name: webhook, namespace: widget-system, path: /mutate}
    rules: [{apiGroups: [example.com], apiVersions: [v1], resources: [widgets], operations: [CREATE, UPDATE]}]
