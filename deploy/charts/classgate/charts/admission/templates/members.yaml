{{- /* This permission is safe only with the namespace webhooks, so it is part of the same chart. */}}
{{- if .Values.global.selfService.enabled }}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: classgate-namespace-creator
  labels: {{- include "classgate.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [create]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: classgate-namespace-creator
  labels: {{- include "classgate.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: classgate-namespace-creator}
subjects:
  {{- range .Values.global.selfService.groups }}
  - {apiGroup: rbac.authorization.k8s.io, kind: Group, name: {{ quote . }}}
  {{- end }}
{{- end }}
