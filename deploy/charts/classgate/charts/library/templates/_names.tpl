{{/* Names are fixed, because a cluster has one Classgate and its components must find each other across releases. */}}
{{- define "classgate.name" -}}
classgate-{{ .Chart.Name }}
{{- end }}

{{/* The ServiceAccount that this chart's service runs as. */}}
{{- define "classgate.serviceAccountName" -}}
{{ if .Values.global.compact }}classgate-admission{{ else }}{{ include "classgate.name" . }}{{ end }}
{{- end }}

{{- define "classgate.selector" -}}
app.kubernetes.io/name: classgate
app.kubernetes.io/component: {{ .Chart.Name }}
{{- end }}

{{- define "classgate.labels" -}}
{{ include "classgate.selector" . }}
app.kubernetes.io/instance: {{ .Release.Name | quote }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end }}

{{/* The body of a namespaced object's metadata, under the chart's own name. */}}
{{- define "classgate.metadata" -}}
{{ include "classgate.namedMetadata" (list . (include "classgate.name" .)) }}
{{- end }}

{{/* The same under another name. Takes (list root name). */}}
{{- define "classgate.namedMetadata" -}}
{{- $root := first . -}}
name: {{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels: {{- include "classgate.labels" $root | nindent 2 }}
{{- end }}

{{- define "classgate.natsNamespace" -}}
{{ .Values.global.nats.namespace | default .Release.Namespace }}
{{- end }}

{{/* A JSON array of the namespaces that are never governed. */}}
{{- define "classgate.excludedNamespaces" -}}
{{- $always := list "kube-system" .Release.Namespace (include "classgate.natsNamespace" .) -}}
{{ concat $always .Values.global.excludedNamespaces | uniq | toJson }}
{{- end }}
