# For `kubectl reconcile-stress -f widget.yaml`, where the CRD is installed and the controller is running.
# Scratch namespaces have new names each time, so this has to hold in every namespace.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: reconcile-stress
rules:
  - apiGroups: ['']
    resources: [namespaces]
    verbs: [get, create, delete]
  # The kinds of the target and its inputs.
  - apiGroups: [example.com]
    resources: [widgets]
    verbs: [list, watch, create, patch, delete]
  # The kinds of its children. Patch and delete are for `drift`, and for cleaning up.
  - apiGroups: ['']
    resources: [configmaps]
    verbs: [list, watch, patch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: reconcile-stress
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reconcile-stress}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: reconcile-stress}
