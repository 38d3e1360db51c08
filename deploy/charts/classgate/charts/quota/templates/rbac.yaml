{{- define "quota.rules" }}
{{- include "classgate.policyRules" . }}
{{- include "classgate.webhookWatchRule" . }}
- apiGroups: [""]
  resources: [pods, persistentvolumeclaims]
  verbs: [get, list, watch]
- apiGroups: [classgate.dev]
  resources: [classquotas/status]
  verbs: [get, patch]
- apiGroups: [classgate.dev]
  resources: [classquotaledgers]
  verbs: [list, watch, create, patch, delete]
{{- end }}

{{- define "quota.namespacedRules" }}
{{- include "classgate.leaseRules" . }}
# It records which generations the routes have applied.
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [classgate-routes]
  verbs: [get, list, watch]
{{- end }}

{{- include "classgate.role" (dict "root" . "kind" "ClusterRole" "rules" (include "quota.rules" .)) }}
{{- include "classgate.role" (dict "root" . "kind" "Role" "rules" (include "quota.namespacedRules" .)) }}
