# For External Secrets Operator 3.0.
apiVersion: classgate.dev/v1alpha1
kind: ClassDefinition
metadata:
  name: cluster-secret-stores
  annotations:
    classgate.dev/not-covered: |
      - ClusterExternalSecrets and ClusterPushSecrets are cluster-scoped. The objects that they create are evaluated.
      - A generatorRef to a ClusterGenerator, which needs a definition of its own.
      - A PushSecret's dataTo[].storeRef is not read, because it can name only a store in secretStoreRefs.
spec:
  kind: ClusterSecretStore
  classResource: {group: external-secrets.io, resource: clustersecretstores}
  references:
    - resource: {group: external-secrets.io, resource: externalsecrets}
      path: spec.secretStoreRef.name
      when: {field: kind, equals: ClusterSecretStore}
    - resource: {group: external-secrets.io, resource: externalsecrets}
      path: spec.data[].sourceRef.storeRef.name
      when: {field: kind, equals: ClusterSecretStore}
    - resource: {group: external-secrets.io, resource: externalsecrets}
      path: spec.dataFrom[].sourceRef.storeRef.name
      when: {field: kind, equals: ClusterSecretStore}
    - resource: {group: external-secrets.io, resource: pushsecrets}
      path: spec.secretStoreRefs[].name
      when: {field: kind, equals: ClusterSecretStore}
    # A selector could match any store. It is not a string, so it is denied wherever a block applies.
    - resource: {group: external-secrets.io, resource: pushsecrets}
      path: spec.secretStoreRefs[].labelSelector
      when: {field: kind, equals: ClusterSecretStore}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: classgate-definition-cluster-secret-stores
  labels: {classgate.dev/aggregate-to-reader: "true"}
rules:
  - {apiGroups: [external-secrets.io], resources: [clustersecretstores], verbs: [get, list, watch]}
  - {apiGroups: [external-secrets.io], resources: [externalsecrets, pushsecrets], verbs: [list]}
