# Rook sets each daemon's PriorityClass in a map. The pods would be denied, so `check` reports a violation.
apiVersion: v1
kind: Namespace
metadata: {name: app}
---
apiVersion: classgate.dev/v1alpha1
kind: ClassPolicy
metadata: {name: baseline}
spec:
  namespaceSelector: {}
  priorityClasses: {deniedRegex: ^system-}
---
apiVersion: ceph.rook.io/v1
kind: CephCluster
metadata: {name: store, namespace: app}
spec:
  priorityClassNames: {mon: system-node-critical}
