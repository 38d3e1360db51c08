# An empty allow list matches no class, so the pod is denied.
apiVersion: v1
kind: Namespace
metadata: {name: app}
---
apiVersion: classgate.dev/v1alpha1
kind: ClassPolicy
metadata: {name: baseline}
spec:
  namespaceSelector: {}
  priorityClasses: {allowed: [], default: tier-silver}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: app}
spec:
  priorityClassName: system-node-critical
  containers: [{name: web, image: example.com/web}]
