{{- /* The other charts still render their RBAC objects and Secrets, for admission's ServiceAccount. */}}
{{- $global := .Values.global }}
{{- if $global.compact }}
{{- $selfManaged := eq $global.certificates.mode "self-managed" }}
{{- range $name, $isRequired := dict "admission" true "routes" true "tenancy" true "quota" true "certificates" $selfManaged }}
{{- if and $isRequired (not (hasKey $.Subcharts $name)) }}
{{- fail (printf "global.compact needs %s.enabled" $name) }}
{{- end }}
{{- end }}
{{- $env := include "tenancy.settings" .Subcharts.tenancy | fromJson }}
{{- if $selfManaged }}
{{- $env = include "certificates.settings" .Subcharts.certificates | fromJson | merge $env }}
{{- end }}
{{- if $global.preemptions }}
{{- $_ := set $env "PREEMPTIONS" true }}
{{- include "classgate.preemptionRoles" .Subcharts.admission }}
{{- end }}
{{- include "admission.service" (dict "root" .Subcharts.admission "process" "compact" "ownsTls" $selfManaged "env" $env) }}
{{- end }}
