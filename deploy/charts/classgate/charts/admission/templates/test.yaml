{{- define "admission.testRules" }}
{{- include "classgate.policyRules" . }}
{{- include "classgate.webhookRule" (list "get") }}
{{- include "classgate.webhookWatchRule" . }}
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
  verbs: [get]
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [classgate-routes]
  verbs: [get]
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  resourceNames: [classgate-routes]
  verbs: [get]
- apiGroups: [kueue.x-k8s.io]
  resources: [workloads]
  verbs: [list]
# For a dry run that admission must deny. RBAC cannot allow dry runs alone.
- apiGroups: [capsule.clastix.io]
  resources: [tenants]
  verbs: [create]
{{- end }}

{{- /* In a namespace that is never governed, doctor needs no permission to create pods. */}}
{{- $hook := dict "root" . "name" "test" "hook" "test" "args" (list "doctor" (print "--namespace=" .Release.Namespace))
  "rules" (include "admission.testRules" .) }}
{{- include "admission.hookRbac" $hook }}
---
apiVersion: v1
kind: Pod
metadata:
  {{- include "admission.hookMetadata" (merge (dict "workload" true) $hook) | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  restartPolicy: Never
  activeDeadlineSeconds: 120
  {{- include "admission.hookPod" $hook | nindent 2 }}
