{{/* The Secret with this chart's server certificate. */}}
{{- define "classgate.tlsSecret" -}}
{{- if and .Values.tlsSecret (ne .Values.global.certificates.mode "existing") }}
{{- fail (printf "%s: tlsSecret needs global.certificates.mode=existing" .Chart.Name) }}
{{- end }}
{{- .Values.tlsSecret | default (printf "classgate-%s-tls" .Chart.Name) }}
{{- end }}

{{/*
The source of a volume with a certificate. Takes (dict "name" SECRET "includeCA" BOOL). Listing the keys makes the
kubelet delay a pod's start until the Secret, which starts empty, is populated.
*/}}
{{- define "classgate.certificateVolume" -}}
secret:
  secretName: {{ .name | quote }}
  items:
    {{- range concat (list "tls.crt" "tls.key") (ternary (list "ca.crt") list .includeCA) }}
    - {key: {{ . }}, path: {{ . }}}
    {{- end }}
{{- end }}

{{/*
The body of a webhook's clientConfig. Takes (dict "root" $ "path" "/mutate"). Where a controller injects caBundle it
is left out, so that neither Helm nor Argo CD owns the field.
*/}}
{{- define "classgate.webhookClientConfig" -}}
service:
  name: classgate-admission
  namespace: {{ .root.Release.Namespace | quote }}
  path: {{ .path }}
  port: 443
{{- with .root.Values.global.certificates }}
{{- if eq .mode "existing" }}
caBundle: {{ required "global.certificates.caBundle is required in existing mode" .caBundle | b64enc }}
{{- else if .caBundle }}
{{- fail "global.certificates.caBundle needs global.certificates.mode=existing" }}
{{- end }}
{{- end }}
{{- end }}
