{{/* Admission's workload. Takes (dict "root" $), and any other fields for classgate.service. */}}
{{- define "admission.service" }}
{{- $service := . }}
{{- with .root }}
{{- $global := .Values.global }}
{{- $env := dict
  "BESIDE_CAPSULE" $global.besideCapsule
  "ANSWER_PODS" .Values.answerPods
  "CONTACT" $global.contact
  "CLUSTER_QUEUES" $global.clusterQueues
  "AUDIT" (include "classgate.auditLevel" .)
  "LIVE_READ_RATE" (int .Values.liveReadRate)
  "JOB_KINDS" (include "classgate.jobKinds" .)
  "SELF_SERVICE" $global.selfService.enabled
  "MEMBER_GROUPS" (include "classgate.list" $global.selfService.groups)
  "RESERVED_KEYS" (include "classgate.list" $global.selfService.reservedKeys)
}}
{{- if and $global.besideCapsule $global.selfService.enabled }}
{{- fail "global.selfService.enabled cannot be set with global.besideCapsule: Capsule manages namespaces there" }}
{{- end }}
{{- if and .Values.apiServerCIDRs (or .Values.hostNetwork (not $global.networkPolicies)) }}
{{- fail "admission: apiServerCIDRs needs global.networkPolicies, and hostNetwork=false; use clientCA" }}
{{- end }}
{{- with .Values.maxStaleness }}
{{- $_ := set $env "MAX_STALENESS" (int .) }}
{{- end }}
{{- $volumes := dict }}
{{- with .Values.clientCA }}
{{- $_ := set $env "CLIENT_CA_FILE" "/etc/classgate/client-ca/ca.crt" }}
{{- $_ = set $volumes "client-ca" (dict "configMap" (dict "name" "classgate-admission")) }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "classgate.metadata" $service.root | nindent 2 }}
data:
  ca.crt: {{ quote . }}
{{- end }}
{{- $options := dict "kubernetes" true "https" true "env" $env "volumes" $volumes "callers" .Values.apiServerCIDRs }}
{{- $address := dict "fieldRef" (dict "apiVersion" "v1" "fieldPath" "status.podIP") }}
{{- $_ := set $options "rawEnv" (list (dict "name" "CLASSGATE_POD_IP" "valueFrom" $address)) }}
{{- range $name, $value := $service.env }}
{{- $_ := set $env $name $value }}
{{- end }}
{{- include "classgate.service" (merge $options (omit $service "env")) }}
{{- end }}
{{- end }}
