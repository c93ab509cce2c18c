# For `kubectl reconcile-watch widgets`, in the namespace that this is applied to.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: reconcile-watch
rules:
  # The kinds of the target and its inputs.
  - apiGroups: [example.com]
    resources: [widgets]
    verbs: [list, watch]
  # The kinds of its children.
  - apiGroups: ['']
    resources: [configmaps]
    verbs: [list, watch]
  # Optional: 409s that Events mention.
  - apiGroups: ['']
    resources: [events]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: reconcile-watch
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reconcile-watch}
subjects:
  - {apiGroup: rbac.authorization.k8s.io, kind: User, name: reconcile-watch}
