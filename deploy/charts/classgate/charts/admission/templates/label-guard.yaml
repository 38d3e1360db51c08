{{- /*
A policy on namespaces and its binding. The API server evaluates it in process, so it is enforced while admission is down.
Takes (dict "root" $ "name" NAME "actions" LIST "operations" LIST "applies" CEL "validations" YAML).
*/}}
{{- define "admission.namespacePolicy" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: {{ .name }}
  labels: {{- include "classgate.labels" .root | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        operations: {{ toJson .operations }}
        # Metadata can be changed through both subresources too.
        resources: [namespaces, namespaces/status, namespaces/finalize]
  {{- with .applies }}
  matchConditions:
    - name: applies
      expression: {{ quote . }}
  {{- end }}
  variables:
    {{- range $field := list "labels" "annotations" }}
    - name: {{ $field }}
      expression: object.metadata.?{{ $field }}.orValue({})
    - name: old{{ title $field }}
      expression: "oldObject == null ? {} : oldObject.metadata.?{{ $field }}.orValue({})"
    {{- end }}
    - name: isEditor
      expression: {{ include "admission.isEditor" .root | quote }}
  validations: {{- trim .validations | nindent 4 }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: {{ .name }}
  labels: {{- include "classgate.labels" .root | nindent 4 }}
spec:
  policyName: {{ .name }}
  validationActions: {{ toJson .actions }}
{{- end }}

{{- define "admission.guardedLabel" }}
- expression: >-
    variables.labels[?{{ quote .key }}] == variables.oldLabels[?{{ quote .key }}] ||
    {{- with .unless }}
    {{ . }} ||
    {{- end }}
    variables.isEditor
  reason: Forbidden
  message: Only someone who may update Tenants, or is in global.labelEditors, can set, change or remove the label {{ .key }}.
{{- end }}

{{- define "admission.guardedLabels" }}
{{- $global := .Values.global }}
{{- include "admission.guardedLabel" (dict "key" (.Files.Get "files/webhooks.json" | fromJson).labels.exempt) }}
{{- $unless := "" }}
{{- if $global.selfService.enabled }}
{{- /* A member's new namespace arrives here already labelled by mutation. The validating webhook checks that they own it. */}}
{{- $unless = printf "(request.operation == 'CREATE' && %s)" (include "admission.inGroups" $global.selfService.groups) }}
{{- else if and $global.besideCapsule (eq $global.tenantLabel "capsule.clastix.io/tenant") }}
{{- $unless = include "admission.labelledByCapsule" $global.tenantLabel }}
{{- end }}
{{- include "admission.guardedLabel" (dict "key" $global.tenantLabel "unless" $unless) }}
{{- end }}

{{- /*
CEL: the label is new, and names the Tenant that owns the namespace. Capsule's webhook adds it within a member's own
request: with the owner reference on a create, and on an update of a namespace that had only the reference.
*/}}
{{- define "admission.labelledByCapsule" -}}
(!({{ quote . }} in variables.oldLabels) && (oldObject == null ? object : oldObject).metadata.?ownerReferences.orValue([]).exists(owner, owner.kind == 'Tenant' && owner.apiVersion.startsWith('capsule.clastix.io/') && owner.name == variables.labels[{{ quote . }}]))
{{- end }}

{{- define "admission.reservedKeys" }}
{{- $keys := .Values.global.selfService.reservedKeys }}
{{- $patterns := list }}
{{- range $keys }}
{{- $patterns = append $patterns (regexQuoteMeta . | replace "\\*" ".*") }}
{{- end }}
{{- $reserved := printf "^(%s)$" (join "|" $patterns) | toJson }}
{{- range $field := list "labels" "annotations" }}
{{- $new := printf "variables.%s" $field }}
{{- $old := printf "variables.old%s" (title $field) }}
- expression: >-
    ({{ $new }}.all(key, {{ $new }}[?key] == {{ $old }}[?key] || !key.matches({{ $reserved }})) &&
    {{ $old }}.all(key, key in {{ $new }} || !key.matches({{ $reserved }}))) ||
    variables.isEditor
  reason: Forbidden
  message: {{ printf "Tenant owners cannot set, change or remove these reserved %s: %s." $field (join ", " $keys) | quote }}
{{- end }}
- expression: >-
    oldObject != null ||
    !(object.metadata.name.startsWith('kube-') || object.metadata.name in {{ include "classgate.excludedNamespaces" . }}) ||
    variables.isEditor
  reason: Forbidden
  message: This namespace name is reserved.
{{- end }}

{{- /* A label editor can remove a label unintentionally: Helm 4's --create-namespace applies a Namespace without labels. */}}
{{- define "admission.removedLabels" }}
{{- $tenant := .Values.global.tenantLabel }}
{{- $exempt := (.Files.Get "files/webhooks.json" | fromJson).labels.exempt }}
{{- range $key, $effect := dict
  $tenant (printf "the rules of tenant ' + variables.oldLabels[%q] + ' no longer apply to it" $tenant)
  $exempt "class rules apply to it again" }}
- expression: >-
    !({{ quote $key }} in variables.oldLabels) || {{ quote $key }} in variables.labels || !variables.isEditor
  messageExpression: >-
    'Namespace ' + object.metadata.name + ' loses the label {{ $key }}, so {{ $effect }}.'
{{- end }}
{{- end }}

{{- $global := .Values.global }}
{{- include "admission.namespacePolicy" (dict "root" . "name" "classgate-labels"
  "operations" (list "CREATE" "UPDATE")
  "actions" (ternary (list "Warn" "Audit") (list "Deny") $global.observe)
  "validations" (include "admission.guardedLabels" .)) }}
{{- include "admission.namespacePolicy" (dict "root" . "name" "classgate-removed-labels"
  "operations" (list "UPDATE")
  "actions" (list "Warn" "Audit")
  "validations" (include "admission.removedLabels" .)) }}

{{- /*
The webhook checks members' creates, and this checks their updates, which therefore never wait for admission. It
limits a permission that Classgate itself grants, so it is enforced in observe mode, where it checks creates too.
*/}}
{{- if $global.selfService.enabled }}
{{- include "admission.namespacePolicy" (dict "root" . "name" "classgate-reserved-keys"
  "operations" (ternary (list "CREATE" "UPDATE") (list "UPDATE") $global.observe)
  "actions" (list "Deny")
  "applies" (include "admission.inGroups" $global.selfService.groups)
  "validations" (include "admission.reservedKeys" .)) }}
{{- end }}
