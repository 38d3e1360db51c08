{{- if not .Values.global.compact }}
{{- include "classgate.service" (dict "root" . "kubernetes" true) }}
{{- end }}
