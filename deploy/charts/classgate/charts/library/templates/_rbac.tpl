{{/* A role for the chart's ServiceAccount, and its binding. Takes (dict "root" $ "kind" KIND "rules" YAML), and optionally a "name". */}}
{{- define "classgate.role" }}
{{- $name := .name | default (include "classgate.name" .root) }}
{{- $metadata := include "classgate.namedMetadata" (list .root $name) | fromYaml }}
{{- if eq .kind "ClusterRole" }}
{{- $metadata = omit $metadata "namespace" }}
{{- end }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}
metadata: {{- toYaml $metadata | nindent 2 }}
rules: {{- trim .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: {{ .kind }}Binding
metadata: {{- toYaml $metadata | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: {{ .kind }}, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ include "classgate.serviceAccountName" .root }}, namespace: {{ .root.Release.Namespace | quote }}}
{{- end }}

{{/* Lets the chart's ServiceAccount read the resources that ClassDefinitions name. */}}
{{- define "classgate.readerBinding" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: {{ include "classgate.name" . }}-reader
  labels: {{- include "classgate.labels" . | nindent 4 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: classgate-reader}
subjects:
  - {kind: ServiceAccount, name: {{ include "classgate.serviceAccountName" . }}, namespace: {{ .Release.Namespace | quote }}}
{{- end }}

{{/* Rules that grant verbs on resources. Takes (list VERBS RESOURCES), each resource a dict of group and resource. */}}
{{- define "classgate.rules" }}
{{- $verbs := first . }}
{{- $groups := dict }}
{{- range last . }}
{{- $_ := set $groups .group (append (get $groups .group | default list) .resource | uniq) }}
{{- end }}
{{- range $group, $resources := $groups }}
- apiGroups: [{{ quote $group }}]
  resources: {{ toJson $resources }}
  verbs: {{ toJson $verbs }}
{{- end }}
{{- end }}

{{/* Rules for reading every policy resource. */}}
{{- define "classgate.policyRules" }}
{{- include "classgate.rules" (list (list "get" "list" "watch") (include "classgate.policyResources" . | fromYamlArray)) }}
{{- end }}

{{/* Rules for the Lease that elects the leader. RBAC cannot limit a create by name. */}}
{{- define "classgate.leaseRules" }}
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [{{ include "classgate.name" . }}]
  verbs: [get, update]
{{- end }}

{{/* A rule for Classgate's two webhook configurations, under either name. Takes the verbs. */}}
{{- define "classgate.webhookRule" }}
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  resourceNames: [classgate, classgate-observe]
  verbs: {{ toJson . }}
{{- end }}

{{/* RBAC cannot limit a list to a label selector. */}}
{{- define "classgate.webhookWatchRule" }}
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  verbs: [list, watch]
{{- end }}
