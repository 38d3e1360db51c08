# For Kubernetes itself, which fills in default-scheduler.
apiVersion: classgate.dev/v1alpha1
kind: ClassDefinition
metadata:
  name: schedulers
  annotations:
    classgate.dev/not-covered: |
      - A pod that sets spec.nodeName, or that is bound by a Binding, is placed without the scheduler that it names.
spec:
  kind: Scheduler
  clusterDefault: default-scheduler
  references:
    - resource: {group: "", resource: pods}
      path: spec.schedulerName
      defaultable: true
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: classgate-definition-schedulers
  labels: {classgate.dev/aggregate-to-reader: "true"}
# A scheduler is only a name, and the chart already lets the scanner list pods.
rules: []
