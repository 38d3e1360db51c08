# For Volcano 1.16. Every way to choose a queue ends in a PodGroup's spec.queue. The other references deny the object
# that its author applied, instead of the PodGroup that Volcano creates later.
apiVersion: classgate.dev/v1alpha1
kind: ClassDefinition
metadata:
  name: volcano-queues
  annotations:
    classgate.dev/not-covered: |
      - The spec.parent of a NamespaceQueue, which the Queue's own spec.allowedNamespaces restricts. A workload names
        one as namespace/NAME, so a block must allow that, for example with allowedRegex.
      - A JobFlow's patch and a namespace's queue annotation are evaluated only in the resulting Job or PodGroup.
      - A pod's annotation that names the queue default gives way to a block's default in the PodGroup.
      - The label volcano.sh/queue-name, which Volcano writes on a Job's pods, selects no queue and is not read.
spec:
  kind: VolcanoQueue
  classResource: {group: scheduling.volcano.sh, resource: queues}
  clusterDefault: default
  references:
    - resource: {group: scheduling.volcano.sh, resource: podgroups}
      path: spec.queue
      defaultable: true
    - resource: {group: batch.volcano.sh, resource: jobs}
      path: spec.queue
      defaultable: true
    - resource: {group: batch.volcano.sh, resource: cronjobs}
      path: spec.jobTemplate.spec.queue
      defaultable: true
    - resource: {group: flow.volcano.sh, resource: jobtemplates}
      path: spec.queue
      defaultable: true
    - resource: {group: "", resource: pods}
      path: metadata.annotations['scheduling.volcano.sh/queue-name']
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: classgate-definition-volcano-queues
  labels: {classgate.dev/aggregate-to-reader: "true"}
rules:
  - {apiGroups: [scheduling.volcano.sh], resources: [queues], verbs: [get, list, watch]}
  - {apiGroups: [scheduling.volcano.sh], resources: [podgroups], verbs: [list]}
  - {apiGroups: [batch.volcano.sh], resources: [jobs, cronjobs], verbs: [list]}
  - {apiGroups: [flow.volcano.sh], resources: [jobtemplates], verbs: [list]}
