{{/*
The RBAC objects of a hook that runs one `classgate` command, deleted when it ends. These templates take a dict:
  root, name
  hook     when Helm runs it
  rules    its ClusterRole's rules, as YAML
  args     the command's arguments
*/}}
{{- define "admission.hookRbac" }}
{{- $name := print "classgate-" .name }}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  {{- include "admission.hookMetadata" . | nindent 2 }}
  namespace: {{ .root.Release.Namespace | quote }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {{- include "admission.hookMetadata" . | nindent 2 }}
rules: {{- trim .rules | nindent 2 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {{- include "admission.hookMetadata" . | nindent 2 }}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: {{ $name }}}
subjects:
  - {kind: ServiceAccount, name: {{ $name }}, namespace: {{ .root.Release.Namespace | quote }}}
{{- end }}

{{/* The body of a hook's metadata. With "workload", it runs after the RBAC objects, and is kept for its log if it fails. */}}
{{- define "admission.hookMetadata" -}}
name: classgate-{{ .name }}
labels:
  app.kubernetes.io/name: classgate
  app.kubernetes.io/component: {{ .name }}
annotations:
  helm.sh/hook: {{ .hook }}
  helm.sh/hook-weight: {{ if .workload }}"1"{{ else }}"0"{{ end }}
  {{- /* helm test --logs reads the pod's log after the hooks have ended. */}}
  helm.sh/hook-delete-policy: before-hook-creation{{ if not (and .workload (eq .hook "test")) }},hook-succeeded{{ end }}
{{- end }}

{{/* The hook's pod spec, without restartPolicy. */}}
{{- define "admission.hookPod" -}}
serviceAccountName: classgate-{{ .name }}
automountServiceAccountToken: true
{{- /* Admission's affinity may spread its own pods, and must not apply to this one. */}}
{{ include "classgate.podSettings" (dict "Values" (omit .root.Values "affinity")) }}
containers:
  - name: {{ first .args }}
    {{- include "classgate.deno" (dict "root" .root "args" (prepend .args "/app/classgate.js") "kubernetes" true) | nindent 4 }}
{{- end }}
