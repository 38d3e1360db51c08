# For the KAI scheduler 0.19. Every way to choose a queue ends in a PodGroup's spec.queue. The pod's label is read so
# that its author sees the denial.
apiVersion: classgate.dev/v1alpha1
kind: ClassDefinition
metadata:
  name: kai-queues
  annotations:
    classgate.dev/not-covered: |
      - The queue label on a pod's owner, the project label, and a queue label key other than kai.scheduler/queue are
        evaluated only in the PodGroup. If that is denied, the pod stays pending.
      - A label that names default-queue gives way to a block's default in the PodGroup.
spec:
  kind: KaiQueue
  classResource: {group: scheduling.run.ai, resource: queues}
  clusterDefault: default-queue
  references:
    - resource: {group: scheduling.run.ai, resource: podgroups}
      path: spec.queue
      defaultable: true
    - resource: {group: scheduling.run.ai, resource: podgroups}
      path: metadata.labels['kai.scheduler/queue']
    - resource: {group: "", resource: pods}
      path: metadata.labels['kai.scheduler/queue']
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: classgate-definition-kai-queues
  labels: {classgate.dev/aggregate-to-reader: "true"}
rules:
  - {apiGroups: [scheduling.run.ai], resources: [queues], verbs: [get, list, watch]}
  - {apiGroups: [scheduling.run.ai], resources: [podgroups], verbs: [list]}
