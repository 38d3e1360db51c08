# For COSI v1alpha2. The field is not defaultable, because a claim with existingBucketName must not have a class.
apiVersion: classgate.dev/v1alpha1
kind: ClassDefinition
metadata:
  name: bucket-classes
  annotations:
    classgate.dev/not-covered: |
      - A claim with existingBucketName names no class. Its Bucket is cluster-scoped.
spec:
  kind: BucketClass
  classResource: {group: objectstorage.k8s.io, resource: bucketclasses}
  references:
    - resource: {group: objectstorage.k8s.io, resource: bucketclaims}
      path: spec.bucketClassName
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: classgate-definition-bucket-classes
  labels: {classgate.dev/aggregate-to-reader: "true"}
rules:
  - {apiGroups: [objectstorage.k8s.io], resources: [bucketclasses], verbs: [get, list, watch]}
  - {apiGroups: [objectstorage.k8s.io], resources: [bucketclaims], verbs: [list]}
