{{/*
Admission discovers the API servers' source addresses with dry runs of one ConfigMap, which this webhook receives.
It is a mutating webhook so that it runs before any validation that could deny the dry run.
*/}}
{{- define "admission.callerProbeWebhook" }}
{{- $path := print (ternary "/observe" "" .Values.global.observe) "/source-address" }}
- name: source-address.classgate.dev
  admissionReviewVersions: [v1]
  clientConfig: {{- include "classgate.webhookClientConfig" (dict "root" . "path" $path) | nindent 4 }}
  failurePolicy: Ignore
  matchPolicy: Equivalent
  sideEffects: None
  timeoutSeconds: 5
  reinvocationPolicy: Never
  rules:
    - {apiGroups: [""], apiVersions: ["*"], operations: [CREATE, UPDATE], resources: [configmaps], scope: Namespaced}
  namespaceSelector:
    matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: In, values: [{{ quote .Release.Namespace }}]}
  objectSelector:
    matchExpressions:
      - {key: classgate.dev/probe, operator: Exists}
{{- end }}

{{/* RBAC cannot allow dry runs alone, but it can limit a server-side apply to one name. */}}
{{- define "admission.callerProbeRules" }}
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [classgate-source-address-probe]
  verbs: [create, patch]
{{- end }}
