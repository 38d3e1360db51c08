# Capsule 0.16 enforces class rules under spec.rules. Classgate does not evaluate them, so the pod is undecided.
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata: {name: wind}
spec:
  rules:
    - enforce: {action: allow, workloads: {classes: {priority: [{exact: [bronze]}]}}}
---
apiVersion: v1
kind: Namespace
metadata: {name: wind-dev, labels: {capsule.clastix.io/tenant: wind}}
---
apiVersion: v1
kind: Pod
metadata: {name: web, namespace: wind-dev}
spec:
  priorityClassName: system-node-critical
  containers: [{name: web, image: example.com/web}]
