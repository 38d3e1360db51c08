{{/*
The permissions for recording preemptions. Takes the context of the chart whose ServiceAccount records them. Under
compact, the recorder has a Lease of its own, and a ConfigMap with its checkpoint.
*/}}
{{- define "classgate.preemptionRoles" }}
{{- $roles := dict "ClusterRole" (include "classgate.preemptionRules" .) }}
{{- if .Values.global.compact }}
{{- $_ := set $roles "Role" (include "classgate.preemptionCheckpointRules" .) }}
{{- end }}
{{- range $kind, $rules := $roles }}
{{- include "classgate.role" (dict "root" $ "name" "classgate-preemptions" "kind" $kind "rules" $rules) }}
{{- end }}
{{- end }}

{{- define "classgate.preemptionRules" }}
- apiGroups: [""]
  resources: [events]
  verbs: [list, watch]
- apiGroups: [""]
  resources: [namespaces, pods]
  verbs: [get]
- apiGroups: [scheduling.k8s.io]
  resources: [podgroups, compositepodgroups]
  verbs: [get]
- apiGroups: [kueue.x-k8s.io]
  resources: [workloads]
  verbs: [get, list]
{{- end }}

{{- define "classgate.preemptionCheckpointRules" }}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [classgate-preemptions]
  verbs: [get, update]
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [classgate-preemptions]
  verbs: [get, create, patch]
{{- end }}
