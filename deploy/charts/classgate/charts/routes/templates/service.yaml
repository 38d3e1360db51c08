{{- if not .Values.global.compact }}
{{- include "classgate.service" (dict "root" . "kubernetes" true) }}
{{- end }}
---
# The controller reports here which generations its routes include, and what did not fit.
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "classgate.metadata" . | nindent 2 }}
  annotations:
    {{- /* A GitOps tool that does not prune leaves both configurations. The controller disables the other one. */}}
    classgate.dev/configuration: classgate{{ if .Values.global.observe }}-observe{{ end }}
