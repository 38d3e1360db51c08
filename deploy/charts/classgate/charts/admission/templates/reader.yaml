# Kubernetes fills in its rules. Each ClassDefinition's own ClusterRole has this label.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: classgate-reader
  labels: {{- include "classgate.labels" . | nindent 4 }}
aggregationRule:
  clusterRoleSelectors:
    - matchLabels: {classgate.dev/aggregate-to-reader: "true"}
{{- include "classgate.readerBinding" . }}
