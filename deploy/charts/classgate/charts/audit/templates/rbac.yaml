{{- define "audit.rules" }}
{{- if .Values.scanInterval }}
{{- $governed := concat (include "classgate.governedResources" . | fromYamlArray) .Values.global.jobKinds }}
{{- include "classgate.rules" (list (list "list") $governed) }}
- apiGroups: [openreports.io]
  resources: [reports]
  verbs: [get, list, create, update, patch, delete]
{{- end }}
{{- if has "events" .Values.sinks }}
- apiGroups: ["", events.k8s.io]
  resources: [events]
  verbs: [get, create, update, patch]
{{- end }}
{{- end }}

{{- if not .Values.global.compact }}
{{- with include "audit.rules" . }}
{{- include "classgate.role" (dict "root" $ "kind" "ClusterRole" "rules" .) }}
{{- end }}
{{- if .Values.scanInterval }}
{{- include "classgate.readerBinding" . }}
{{- end }}
{{- include "classgate.role" (dict "root" . "kind" "Role" "rules" (include "classgate.leaseRules" .)) }}
{{- end }}
