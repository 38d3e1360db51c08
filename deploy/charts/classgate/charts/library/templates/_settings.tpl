{{/* A list as a setting. An empty one is a lone comma, because an empty variable means the default. */}}
{{- define "classgate.list" -}}
{{ join "," . | default "," }}
{{- end }}

{{/* Kinds of job, as the services read them: resource.version.group. */}}
{{- define "classgate.jobKinds" -}}
{{- $names := list }}
{{- range .Values.global.jobKinds }}
{{- $names = append $names (list .resource .version .group | compact | join ".") }}
{{- end }}
{{- include "classgate.list" $names }}
{{- end }}

{{/* The setting is "off", which values cannot express without quotes: YAML 1.1 reads it as false. */}}
{{- define "classgate.auditLevel" -}}
{{ .Values.global.auditEvents | replace "none" "off" }}
{{- end }}
