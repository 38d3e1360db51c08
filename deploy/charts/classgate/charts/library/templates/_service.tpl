{{/*
Every object of one service, except its RBAC. Takes a dict:
  root         the chart's context
  process      what /app/serve.js runs; by default the chart's name
  kubernetes   whether it calls the API server, and so gets a token
  bus          whether it connects to NATS
  stream       whether it owns a stream
  https        whether it serves HTTPS
  ownsTls      whether it issues its own server certificate, and so cannot wait for a volume with it
  env          its own settings, without CLASSGATE_
  rawEnv       variables for Deno itself, as in a container's env
  volumes      volume sources by name, mounted under /etc/classgate
  annotations  for its pods
  callers      address ranges that may reach the HTTPS port; by default any
*/}}
{{- define "classgate.service" }}
{{- $root := .root }}
{{- $values := $root.Values }}
{{- include "classgate.serviceAccount" $root }}
{{- include "classgate.deployment" . }}
{{- if or (gt (int $values.replicas) 1) ($values.autoscaling).enabled }}
{{- include "classgate.disruptionBudget" $root }}
{{- end }}
{{- if .https }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "classgate.metadata" $root | nindent 2 }}
  {{- with ($values.service).annotations }}
  annotations: {{- toYaml . | nindent 4 }}
  {{- end }}
spec:
  type: {{ ($values.service).type | default "ClusterIP" }}
  selector: {{- include "classgate.selector" $root | nindent 4 }}
  ports:
    - {name: https, port: 443, targetPort: https}
{{- end }}
{{- if $values.global.networkPolicies }}
{{- include "classgate.networkPolicy" . }}
{{- end }}
{{- if $values.global.serviceMonitor.enabled }}
{{- include "classgate.serviceMonitor" $root }}
{{- end }}
{{- end }}

{{- define "classgate.serviceAccount" }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{- include "classgate.metadata" . | nindent 2 }}
automountServiceAccountToken: false
{{- end }}

{{- define "classgate.networkPolicy" }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {{- include "classgate.metadata" .root | nindent 2 }}
spec:
  podSelector:
    matchLabels: {{- include "classgate.selector" .root | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports:
        - {port: {{ int .root.Values.healthPort }}, protocol: TCP}
      {{- with .root.Values.global.scrapers }}
      from: {{- toYaml . | nindent 8 }}
      {{- end }}
    {{- if .https }}
    - ports:
        - {port: {{ int .root.Values.port }}, protocol: TCP}
      {{- with .callers }}
      from:
        {{- range . }}
        - ipBlock: {cidr: {{ . | quote }}}
        {{- end }}
      {{- end }}
    {{- end }}
{{- end }}

{{/* Metrics have a Service of their own, so that exposing the catalog does not expose them. */}}
{{- define "classgate.serviceMonitor" }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "classgate.namedMetadata" (list . (printf "classgate-%s-metrics" .Chart.Name)) | nindent 2 }}
    classgate.dev/job: {{ include "classgate.name" . }}
spec:
  clusterIP: None
  publishNotReadyAddresses: true
  selector: {{- include "classgate.selector" . | nindent 4 }}
  ports:
    - {name: health, port: {{ int .Values.healthPort }}, targetPort: health}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: {{ include "classgate.name" . }}
  namespace: {{ .Release.Namespace | quote }}
  labels: {{- merge (include "classgate.labels" . | fromYaml) .Values.global.serviceMonitor.labels | toYaml | nindent 4 }}
spec:
  jobLabel: classgate.dev/job
  selector:
    matchLabels:
      classgate.dev/job: {{ include "classgate.name" . }}
  endpoints:
    - {port: health, path: /metrics, interval: {{ .Values.global.serviceMonitor.interval }}}
{{- end }}
