{{- with .Values.global.priorityClassName }}
{{- if hasPrefix "system-" . }}
# Some clusters, GKE among them, admit a system priority only in a namespace that has a quota for it.
apiVersion: v1
kind: ResourceQuota
metadata: {{- include "classgate.namedMetadata" (list $ "classgate-critical-pods") | nindent 2 }}
spec:
  hard:
    pods: 1k
  scopeSelector:
    matchExpressions:
      - {scopeName: PriorityClass, operator: In, values: [{{ . }}]}
{{- end }}
{{- end }}
