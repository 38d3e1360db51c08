# For external-snapshotter 8.7. A snapshot with no class and no default is admitted. The snapshot controller then
# patches in the cluster's default, and that update is evaluated.
apiVersion: classgate.dev/v1alpha1
kind: ClassDefinition
metadata:
  name: volume-snapshot-classes
  annotations:
    classgate.dev/not-covered: |
      - A pre-provisioned snapshot needs no class. Its VolumeSnapshotContent is cluster-scoped.
      - The members of a VolumeGroupSnapshot need no class. Use volume-group-snapshot-classes for the group.
      - A block's default is written whatever the CSI driver of the volume.
spec:
  kind: VolumeSnapshotClass
  classResource: {group: snapshot.storage.k8s.io, resource: volumesnapshotclasses}
  references:
    - resource: {group: snapshot.storage.k8s.io, resource: volumesnapshots}
      path: spec.volumeSnapshotClassName
      defaultable: true
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: classgate-definition-volume-snapshot-classes
  labels: {classgate.dev/aggregate-to-reader: "true"}
rules:
  - {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshotclasses], verbs: [get, list, watch]}
  - {apiGroups: [snapshot.storage.k8s.io], resources: [volumesnapshots], verbs: [list]}
