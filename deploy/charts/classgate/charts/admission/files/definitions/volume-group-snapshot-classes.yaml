# For external-snapshotter 8.7. A group snapshot with no class and no default is admitted. The snapshot controller
# then writes the cluster's default, and that update is evaluated.
apiVersion: classgate.dev/v1alpha1
kind: ClassDefinition
metadata:
  name: volume-group-snapshot-classes
  annotations:
    classgate.dev/not-covered: |
      - A pre-provisioned group snapshot needs no class. Its VolumeGroupSnapshotContent is cluster-scoped.
      - A block's default is written whatever the CSI driver of the volumes.
spec:
  kind: VolumeGroupSnapshotClass
  classResource: {group: groupsnapshot.storage.k8s.io, resource: volumegroupsnapshotclasses}
  references:
    - resource: {group: groupsnapshot.storage.k8s.io, resource: volumegroupsnapshots}
      path: spec.volumeGroupSnapshotClassName
      defaultable: true
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: classgate-definition-volume-group-snapshot-classes
  labels: {classgate.dev/aggregate-to-reader: "true"}
rules:
  - {apiGroups: [groupsnapshot.storage.k8s.io], resources: [volumegroupsnapshotclasses], verbs: [get, list, watch]}
  - {apiGroups: [groupsnapshot.storage.k8s.io], resources: [volumegroupsnapshots], verbs: [list]}
