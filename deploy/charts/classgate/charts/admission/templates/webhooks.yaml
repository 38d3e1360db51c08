{{- range $stage := list "mutating" "validating" }}
{{- $entries := include (print "admission." $stage) $ }}
{{- if eq $stage "mutating" }}
{{- $entries = print $entries (include "admission.callerProbeWebhook" $) }}
{{- else }}
{{- $entries = print $entries (include "admission.namespaceEditWebhook" $) }}
{{- end }}
{{- $webhooks := list }}
{{- $originals := list }}
{{- $roles := dict }}
{{- range fromYamlArray $entries }}
{{- $_ := set $roles .name (.role | default "fixed") }}
{{- $webhooks = append $webhooks (omit . "role") }}
{{- $originals = append $originals (set (omit . "role") "clientConfig" (omit .clientConfig "caBundle")) }}
{{- end }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ title $stage }}WebhookConfiguration
metadata:
  {{- /* The other name makes Helm delete the routes, which fail closed, even if the routes controller is down. */}}
  name: classgate{{ if $.Values.global.observe }}-observe{{ end }}
  labels: {{- include "classgate.labels" $ | nindent 4 }}
  annotations:
    {{- include "admission.webhookAnnotations" $ | nindent 4 }}
    {{- /* The routes controller copies these according to their roles, and reverts changes to them. */}}
    classgate.dev/entries: {{ toRawJson $originals | quote }}
    classgate.dev/roles: {{ toJson $roles | quote }}
webhooks: {{- toYaml $webhooks | nindent 2 }}
{{- end }}
