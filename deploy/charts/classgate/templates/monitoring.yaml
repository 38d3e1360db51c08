{{- if .Values.prometheusRule.enabled }}
{{- $alerts := .Files.Get "files/alerts.yaml" | fromYaml }}
{{- range $alerts.groups }}
{{- range .rules }}
{{- $_ := set .annotations "runbook_url" (printf "%s#%s" $.Values.prometheusRule.runbookUrl (lower .alert)) }}
{{- end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: classgate
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "classgate.labels" . | fromYaml) .Values.prometheusRule.labels | toYaml | nindent 4 }}
spec: {{- toYaml $alerts | nindent 2 }}
{{- end }}
{{- if .Values.dashboard.enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: classgate-dashboard
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "classgate.labels" . | fromYaml) .Values.dashboard.labels | toYaml | nindent 4 }}
data:
  classgate.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
