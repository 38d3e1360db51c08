# For cert-manager 1.21. An Ingress that relies on cert-manager's default issuer is admitted, and the Certificate that
# cert-manager creates for it is evaluated. So is each CertificateRequest, including those for renewals.
apiVersion: classgate.dev/v1alpha1
kind: ClassDefinition
metadata:
  name: cluster-issuers
  annotations:
    classgate.dev/not-covered: |
      - The signerName of a CertificateSigningRequest, which is cluster-scoped.
      - External issuers of another kind, such as AWSPCAClusterIssuer. Each needs a definition of its own.
      - issuerRef.group is not read, so an external issuer whose kind is also ClusterIssuer is evaluated by its name.
spec:
  kind: ClusterIssuer
  classResource: {group: cert-manager.io, resource: clusterissuers}
  references:
    - resource: {group: cert-manager.io, resource: certificates}
      path: spec.issuerRef.name
      when: {field: kind, equals: ClusterIssuer}
      defaultable: true
    - resource: {group: cert-manager.io, resource: certificaterequests}
      path: spec.issuerRef.name
      when: {field: kind, equals: ClusterIssuer}
    - resource: {group: acme.cert-manager.io, resource: orders}
      path: spec.issuerRef.name
      when: {field: kind, equals: ClusterIssuer}
    - resource: {group: acme.cert-manager.io, resource: challenges}
      path: spec.issuerRef.name
      when: {field: kind, equals: ClusterIssuer}
    - resource: {group: networking.k8s.io, resource: ingresses}
      path: metadata.annotations['cert-manager.io/cluster-issuer']
    - resource: {group: networking.k8s.io, resource: ingresses}
      path: metadata.annotations['cert-manager.io/issuer']
      when: {field: cert-manager.io/issuer-kind, equals: ClusterIssuer}
    - resource: {group: gateway.networking.k8s.io, resource: gateways}
      path: metadata.annotations['cert-manager.io/cluster-issuer']
    - resource: {group: gateway.networking.k8s.io, resource: gateways}
      path: metadata.annotations['cert-manager.io/issuer']
      when: {field: cert-manager.io/issuer-kind, equals: ClusterIssuer}
    - resource: {group: gateway.networking.k8s.io, resource: listenersets}
      path: metadata.annotations['cert-manager.io/cluster-issuer']
    - resource: {group: gateway.networking.k8s.io, resource: listenersets}
      path: metadata.annotations['cert-manager.io/issuer']
      when: {field: cert-manager.io/issuer-kind, equals: ClusterIssuer}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: classgate-definition-cluster-issuers
  labels: {classgate.dev/aggregate-to-reader: "true"}
rules:
  - {apiGroups: [cert-manager.io], resources: [clusterissuers], verbs: [get, list, watch]}
  - {apiGroups: [cert-manager.io], resources: [certificates, certificaterequests], verbs: [list]}
  - {apiGroups: [acme.cert-manager.io], resources: [orders, challenges], verbs: [list]}
  - {apiGroups: [gateway.networking.k8s.io], resources: [listenersets], verbs: [list]}
