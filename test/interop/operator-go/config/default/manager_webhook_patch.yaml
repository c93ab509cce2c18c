apiVersion: apps/v1
kind: Deployment
metadata:
  name: controller-manager
  namespace: system
spec:
  template:
    spec:
      containers:
        - name: manager
          env:
            - {name: SERVE_WEBHOOKS, value: 'true'}
          ports:
            - {name: webhook-server, containerPort: 9443}
          volumeMounts:
            - {name: certificate, mountPath: /tmp/k8s-webhook-server/serving-certs, readOnly: true}
      volumes:
        - name: certificate
          secret: {secretName: webhook-server-cert}
