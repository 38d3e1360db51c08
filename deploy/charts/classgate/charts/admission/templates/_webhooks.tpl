{{/*
One webhook. Takes a dict:
  root, name, rules (YAML)
  role           how the routes controller uses it: creates, updates, jobs, job-labels or templates
  path           which observe mode prefixes with /observe
  failOpen       true if it fails open even when enforcing
  reinvoke       true if it is reinvoked after a later webhook has mutated the object
  clusterScoped  true if its objects are cluster-scoped
  anyNamespace   true if it is called in every namespace that is not excluded, and not only in tenants'
  requiredLabel  a label that the object, or the old object, must have
  condition      CEL that the request must match
  unless         CEL under which another entry gets the request. The routes controller omits it from its copies.
*/}}
{{- define "admission.webhook" }}
{{- $global := .root.Values.global }}
{{- $table := .root.Files.Get "files/webhooks.json" | fromJson }}
{{- $path := print (ternary "/observe" "" $global.observe) .path }}
- name: {{ .name }}.classgate.dev
  role: {{ .role | default "fixed" }}
  admissionReviewVersions: [v1]
  clientConfig: {{- include "classgate.webhookClientConfig" (dict "root" .root "path" $path) | nindent 4 }}
  failurePolicy: {{ if or .failOpen $global.observe }}Ignore{{ else }}Fail{{ end }}
  matchPolicy: Equivalent
  sideEffects: NoneOnDryRun
  # A review can wait 3 s for an uncached read. A request has about 30 s, in which three fail-open calls may time out.
  timeoutSeconds: {{ if .failOpen }}5{{ else }}10{{ end }}
  {{- if not (hasPrefix "/validate" .path) }}
  reinvocationPolicy: {{ if .reinvoke }}IfNeeded{{ else }}Never{{ end }}
  {{- end }}
  rules: {{- trim .rules | nindent 4 }}
  {{- if not .clusterScoped }}
  namespaceSelector:
    matchExpressions:
      {{- if not .anyNamespace }}
      - {key: {{ quote $global.tenantLabel }}, operator: Exists}
      - {key: {{ $table.labels.exempt }}, operator: DoesNotExist}
      {{- end }}
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: {{ include "classgate.excludedNamespaces" .root }}}
  {{- end }}
  {{- with .requiredLabel }}
  objectSelector:
    matchExpressions:
      - {key: {{ . }}, operator: Exists}
  {{- end }}
  {{- with .condition }}
  matchConditions:
    - name: needs-a-decision
      expression: {{ quote . }}
  {{- end }}
  {{- with .unless }}
    - name: no-other-entry-matches
      expression: {{ quote (print "!" .) }}
  {{- end }}
{{- end }}

{{/*
Webhook rules. Takes (dict "operations" OPERATIONS "resources" RESOURCES), each resource a dict of group and resource.
"except" lists resources to omit. "subresources" adds those through which labels and annotations can change too.
The rules match every API version, so that a new version cannot bypass the webhook.
*/}}
{{- define "admission.rules" }}
{{- $excluded := list }}
{{- range .except }}
{{- $excluded = append $excluded (list .group .resource) }}
{{- end }}
{{- $groups := dict }}
{{- range .resources }}
{{- if not (has (list .group .resource) $excluded) }}
{{- $names := append (get $groups .group | default list) .resource }}
{{- if $.subresources }}
{{- $names = append $names (printf "%s/status" .resource) }}
{{- if and (not .group) (eq .resource "pods") }}
{{- $names = append $names "pods/dynamic" }}
{{- end }}
{{- end }}
{{- $_ := set $groups .group (uniq $names) }}
{{- end }}
{{- end }}
{{- range $group, $resources := $groups }}
- apiGroups: [{{ quote $group }}]
  apiVersions: ["*"]
  operations: {{ toJson $.operations }}
  resources: {{ toJson $resources }}
  scope: {{ $.scope | default "Namespaced" }}
{{- end }}
{{- end }}

{{/* CEL: the caller is in one of the groups. Takes a list of group names. */}}
{{- define "admission.inGroups" -}}
request.userInfo.?groups.orValue([]).exists(g, g in {{ toJson . }})
{{- end }}

{{/* CEL: the caller may put a namespace into any Tenant. */}}
{{- define "admission.isEditor" -}}
{{- $editors := .Values.global.labelEditors -}}
request.userInfo.username in {{ toJson $editors.users }} || {{ include "admission.inGroups" $editors.groups }} || authorizer.group('capsule.clastix.io').resource('tenants').check('update').allowed()
{{- end }}

{{/* The webhooks that both configurations have. Takes (dict "root" $ "path" PATH "operations" CLUSTER_QUEUE_OPERATIONS). */}}
{{- define "admission.optionalWebhooks" }}
{{- $global := .root.Values.global }}
{{- if $global.selfService.enabled }}
{{- $namespaces := list (dict "group" "" "resource" "namespaces") }}
{{- include "admission.webhook" (dict "root" .root "name" "namespaces" "path" .path "clusterScoped" true
  "rules" (include "admission.rules" (dict "operations" (list "CREATE") "resources" $namespaces "scope" "Cluster"))
  "condition" (include "admission.inGroups" $global.selfService.groups)) }}
{{- end }}
{{- if $global.clusterQueues }}
{{- $rule := dict "apiGroups" (list "kueue.x-k8s.io") "apiVersions" (list "v1beta1") "resources" (list "clusterqueues")
  "operations" .operations "scope" "Cluster" }}
{{- include "admission.webhook" (dict "root" .root "name" "clusterqueues" "clusterScoped" true
  "path" (printf "%s-kueue-x-k8s-io-v1beta1-clusterqueue" .path)
  "rules" (toYaml (list $rule))
  "condition" "request.operation == 'CREATE' || object.?spec != oldObject.?spec") }}
{{- end }}
{{- end }}

{{/* The body of a webhook configuration's annotations. */}}
{{- define "admission.webhookAnnotations" -}}
{{- $global := .Values.global }}
{{- /* The command line and the routes controller read these, to evaluate as this installation does. */}}
{{- $settings := pick $global "tenantLabel" "groupLabel" "besideCapsule" "observe" "compact" "jobKinds" "contact" "labelEditors" "nativeDefaults" }}
{{- $_ := set $settings "excludedNamespaces" (include "classgate.excludedNamespaces" . | fromJsonArray) }}
{{- /* Only admission can check the age of its policy cache, or record a request that is allowed unchanged. */}}
{{- $_ = set $settings "skipWebhook" (and $global.routes.skipWebhook (not .Values.maxStaleness) (ne $global.auditEvents "all")) -}}
classgate.dev/settings: {{ toJson $settings | quote }}
{{- /* Otherwise AKS narrows each namespaceSelector by labels that a namespace's owner can set. */}}
admissions.enforcer/disabled: "true"
classgate.dev/certificates: {{ $global.certificates.mode }}
{{- if eq $global.certificates.mode "cert-manager" }}
cert-manager.io/inject-ca-from: {{ .Release.Namespace }}/classgate-admission-tls
{{- end }}
{{- end }}
