# An ObjectBucketClaim names a StorageClass but creates no PersistentVolumeClaim, so `check` only warns.
apiVersion: v1
kind: Namespace
metadata: {name: app}
---
apiVersion: classgate.dev/v1alpha1
kind: ClassPolicy
metadata: {name: baseline}
spec:
  namespaceSelector: {}
  storageClasses: {allowed: [standard]}
---
apiVersion: objectbucket.io/v1alpha1
kind: ObjectBucketClaim
metadata: {name: photos, namespace: app}
spec: {generateBucketName: photos, storageClassName: buckets}
