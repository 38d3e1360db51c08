{{- define "tenancy.rules" }}
{{- include "classgate.policyRules" . }}
{{- include "classgate.webhookWatchRule" . }}
{{- if not .Values.global.besideCapsule }}
- apiGroups: [capsule.clastix.io]
  resources: [tenants/status]
  verbs: [update, patch]
{{- end }}
- apiGroups: [classgate.dev]
  resources: [classpolicies/status, classgrants/status, classdefinitions/status]
  verbs: [update, patch]
{{- if .Values.global.selfService.enabled }}
# RBAC cannot select namespaces by label, so confinement.yaml narrows these two.
- apiGroups: [rbac.authorization.k8s.io]
  resources: [rolebindings]
  verbs: [get, list, watch, create, update, patch, delete]
- apiGroups: [rbac.authorization.k8s.io]
  resources: [clusterroles]
  resourceNames: {{ toJson .Values.global.selfService.roles }}
  verbs: [bind]
{{- end }}
{{- end }}

{{- define "tenancy.namespacedRules" }}
{{- include "classgate.leaseRules" . }}
# It records which generations the routes have applied.
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [classgate-routes]
  verbs: [get, list, watch]
{{- end }}

{{- include "classgate.role" (dict "root" . "kind" "ClusterRole" "rules" (include "tenancy.rules" .)) }}
{{- include "classgate.readerBinding" . }}
{{- include "classgate.role" (dict "root" . "kind" "Role" "rules" (include "tenancy.namespacedRules" .)) }}
{{- if .Values.global.selfService.enabled }}
---
# The admin role covers what is in a namespace, but not the namespace itself.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: classgate-namespace-owner
  labels: {{- include "classgate.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, delete]
{{- end }}
