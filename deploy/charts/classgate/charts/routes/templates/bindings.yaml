{{- /*
The routes controller writes the admission policies, and these bindings activate them. Observe mode and an uninstall
therefore take effect while the controller is down. A binding whose policy is absent has no effect. Each label guard has
an ownerReference to its binding, so the garbage collector deletes it after an uninstall.
*/}}
{{- $global := .Values.global }}
{{- $warn := list "Warn" "Audit" }}
{{- range $name, $actions := dict
  "classgate-selected-labels" (ternary $warn (list "Deny") $global.observe)
  "classgate-selected-labels-warn" $warn }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ $name }}
  labels: {{- include "classgate.labels" $ | nindent 4 }}
spec:
  policyName: {{ $name }}
  validationActions: {{ toJson $actions }}
{{- end }}
