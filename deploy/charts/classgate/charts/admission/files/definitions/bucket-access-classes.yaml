# For COSI v1alpha2.
apiVersion: classgate.dev/v1alpha1
kind: ClassDefinition
metadata:
  name: bucket-access-classes
  annotations:
    classgate.dev/not-covered: |
      - The BucketClaims that a BucketAccess names. Use bucket-classes for those.
spec:
  kind: BucketAccessClass
  classResource: {group: objectstorage.k8s.io, resource: bucketaccessclasses}
  references:
    - resource: {group: objectstorage.k8s.io, resource: bucketaccesses}
      path: spec.bucketAccessClassName
      defaultable: true
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: classgate-definition-bucket-access-classes
  labels: {classgate.dev/aggregate-to-reader: "true"}
rules:
  - {apiGroups: [objectstorage.k8s.io], resources: [bucketaccessclasses], verbs: [get, list, watch]}
  - {apiGroups: [objectstorage.k8s.io], resources: [bucketaccesses], verbs: [list]}
