# For `kubectl reconcile-stress -f widget.yaml --same-namespace`, in the namespace that this is applied to.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: reconcile-stress-same-namespace
rules:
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
kind: RoleBinding
metadata:
  name: reconcile-stress-same-namespace
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reconcile-stress-same-namespace}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: reconcile-stress-same-namespace}
