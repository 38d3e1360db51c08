{{- /*
Helm cannot create a ClassDefinition itself: on a first install its CRD does not exist, and the webhook that validates it
is not ready. So each ClusterRole carries its definition in an annotation, and a hook applies that with the role as its
owner. Kubernetes then deletes the definition after Helm has deleted the role.
*/}}
{{- $names := .Values.global.classDefinitions | uniq }}
{{- $roleNames := list }}
{{- range $names }}
{{- $documents := $.Files.Get (printf "files/definitions/%s.yaml" .) | splitList "\n---\n" }}
{{- if ne (len $documents) 2 }}
{{- $shipped := list }}
{{- range $path, $_ := $.Files.Glob "files/definitions/*.yaml" }}
{{- $shipped = append $shipped (base $path | trimSuffix ".yaml") }}
{{- end }}
{{- fail (printf "global.classDefinitions: %q is not a shipped definition. Choose from: %s." . (join ", " $shipped)) }}
{{- end }}
{{- $role := last $documents | fromYaml }}
{{- $roleNames = append $roleNames $role.metadata.name }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: {{ $role.metadata.name }}
  labels: {{- merge $role.metadata.labels (include "classgate.labels" $ | fromYaml) | toYaml | nindent 4 }}
  annotations:
    classgate.dev/definition: {{ first $documents | fromYaml | toJson | quote }}
{{- with $role.rules }}
rules: {{- toYaml . | nindent 2 }}
{{- end }}
{{- end }}

{{- if $names }}
{{- /* Where OwnerReferencesPermissionEnforcement is enabled, changing an object's owner needs the verb delete. */}}
{{- $rules := list
  (dict "apiGroups" (list "rbac.authorization.k8s.io") "resources" (list "clusterroles") "resourceNames" $roleNames "verbs" (list "get"))
  (dict "apiGroups" (list "classgate.dev") "resources" (list "classdefinitions") "resourceNames" $names "verbs" (list "create" "patch" "delete")) }}
{{- $hook := dict "root" . "name" "definitions" "hook" "post-install,post-upgrade,post-rollback"
  "args" (prepend $roleNames "apply-definitions") "rules" (toYaml $rules) }}
{{- include "admission.hookRbac" $hook }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "admission.hookMetadata" (merge (dict "workload" true) $hook) | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  activeDeadlineSeconds: 900
  backoffLimit: 1
  template:
    spec:
      restartPolicy: Never
      {{- include "admission.hookPod" $hook | nindent 6 }}
{{- end }}
