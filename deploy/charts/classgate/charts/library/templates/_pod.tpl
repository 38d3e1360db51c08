{{/* The body of a pod template's metadata. Takes (dict "root" $ "annotations" DICT). */}}
{{- define "classgate.podMetadata" -}}
labels: {{- merge (include "classgate.labels" .root | fromYaml) .root.Values.podLabels | toYaml | nindent 2 }}
{{- with merge dict (.annotations | default dict) .root.Values.podAnnotations }}
annotations: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{/* The fields of a pod spec for scheduling, security context and image pulls. */}}
{{- define "classgate.podSettings" -}}
enableServiceLinks: false
{{- /* The kernel drops a SIGTERM for a process 1 that has no handler yet. This makes the pause container process 1. */}}
shareProcessNamespace: true
securityContext:
  {{- $restricted := dict "runAsNonRoot" true "seccompProfile" (dict "type" "RuntimeDefault") }}
  {{- merge $restricted (.Values.podSecurityContext | default dict) | toYaml | nindent 2 }}
{{- with .Values.global.priorityClassName }}
priorityClassName: {{ . | quote }}
{{- end }}
{{- with .Values.global.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ . | quote }}
  {{- end }}
{{- end }}
{{- range $field := list "nodeSelector" "tolerations" "affinity" }}
{{- with get $.Values $field }}
{{ $field }}: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}
{{- end }}

{{/* A preference and not a rule, so that a cluster with few nodes still runs every replica. */}}
{{- define "classgate.topologySpread" -}}
topologySpreadConstraints:
  {{- with .Values.topologySpreadConstraints }}
  {{- toYaml . | nindent 2 }}
  {{- else }}
  {{- range list "kubernetes.io/hostname" "topology.kubernetes.io/zone" }}
  - topologyKey: {{ . }}
    maxSkew: 1
    whenUnsatisfiable: ScheduleAnyway
    labelSelector:
      matchLabels: {{- include "classgate.selector" $ | nindent 8 }}
  {{- end }}
  {{- end }}
{{- end }}

{{- define "classgate.containerSettings" -}}
imagePullPolicy: {{ .Values.global.image.pullPolicy }}
terminationMessagePolicy: FallbackToLogsOnError
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]
{{- end }}

{{/* A container's probes. Takes (dict "root" $ "port" NAME "paths" PATH_BY_PROBE). */}}
{{- define "classgate.probes" }}
{{- range $name, $path := .paths }}
{{ $name }}Probe:
  httpGet: {path: {{ quote $path }}, port: {{ $.port }}}
  {{- range $field, $value := get $.root.Values.probes $name }}
  {{ $field }}: {{ int $value }}
  {{- end }}
{{- end }}
{{- end }}

{{- define "classgate.disruptionBudget" }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "classgate.metadata" . | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "classgate.selector" . | nindent 6 }}
{{- end }}
