{{- if not .Values.global.compact }}
{{- $env := dict
  "JOB_KINDS" (include "classgate.jobKinds" .)
  "EXCLUDED_NAMESPACES" (include "classgate.excludedNamespaces" . | fromJsonArray | join ",")
  "SINKS" (include "classgate.list" .Values.sinks)
  "RETENTION" (int64 .Values.retention)
  "RETENTION_BYTES" (int64 .Values.retentionBytes)
  "PREEMPTIONS" .Values.global.preemptions
  "SCAN_INTERVAL" (int64 .Values.scanInterval)
}}
{{- $filters := list }}
{{- range $sink, $topics := .Values.filters }}
{{- range $topics }}
{{- $filters = append $filters (print $sink ":" .) }}
{{- end }}
{{- end }}
{{- with $filters }}
{{- $_ := set $env "SINK_FILTERS" (join "," .) }}
{{- end }}
{{- $service := dict "root" . "kubernetes" true "bus" true "stream" true "env" $env "volumes" dict }}
{{- if has "http" .Values.sinks }}
{{- $_ := set $env "SINK_URL" (required "audit: http.url is required for the http sink" .Values.http.url) }}
{{- with .Values.http.tokenSecret }}
{{- $_ = set $env "SINK_TOKEN_FILE" "/etc/classgate/sink/token" }}
{{- $_ = set $service.volumes "sink" (dict "secret" (dict "secretName" .)) }}
{{- end }}
{{- with .Values.http.ca }}
{{- $_ = set $service.volumes "sink-ca" (dict "configMap" (dict "name" "classgate-audit")) }}
{{- $_ = set $service "rawEnv" (list (dict "name" "DENO_CERT" "value" "/etc/classgate/sink-ca/ca.crt")) }}
{{- $_ = set $service "annotations" (dict "checksum/sink-ca" (sha256sum .)) }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "classgate.metadata" $ | nindent 2 }}
data:
  ca.crt: {{ quote . }}
{{- end }}
{{- end }}
{{- include "classgate.service" $service }}
{{- if .Values.global.preemptions }}
{{- include "classgate.preemptionRoles" . }}
{{- end }}
{{- end }}
