{{- if not .Values.global.compact }}
{{- include "classgate.role" (dict "root" . "kind" "ClusterRole" "rules" (include "classgate.policyRules" .)) }}
{{- include "classgate.readerBinding" . }}
{{- end }}
