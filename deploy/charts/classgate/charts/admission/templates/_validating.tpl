{{- define "admission.validating" }}
{{- $table := .Files.Get "files/webhooks.json" | fromJson }}
{{- $resources := $table.resources }}
{{- $cel := $table.conditions }}
{{- $jobKinds := .Values.global.jobKinds }}
{{- $create := list "CREATE" }}
{{- $update := list "UPDATE" }}
{{- $delete := list "DELETE" }}
{{- $isCreate := "request.operation == 'CREATE'" }}
{{- /*
/validate evaluates the whole object, so no request may match two of these webhooks. A job or workload goes to
job-priorities or queued-jobs if it can be denied, and otherwise to templates, which fails open.
*/}}
{{- $jobNames := list }}
{{- range $jobKinds }}
{{- $jobNames = append $jobNames (printf "%s/%s" .group .resource) }}
{{- end }}
{{- $isJob := printf "request.resource.group + '/' + request.resource.resource in %s" (toJson $jobNames) }}
{{- $entersQueue := printf "%s || !%s" $isCreate $cel.wasQueued }}
{{- /* Kueue labels objects that are not queued too. A label that the client did not write is evaluated once they are. */}}
{{- $labelApplies := printf "(%s || %s) ? (%s || !%s) : (%s && !%s)"
  $isCreate $cel.workloadPriorityChanged $cel.isQueued $cel.workloadPriorityUnowned $cel.isQueued $cel.wasQueued }}
{{- $newLabel := printf "%s && (%s)" $cel.hasWorkloadPriority $labelApplies }}
{{- $newPriority := printf "(%s && %s)" $isJob $newLabel }}
{{- $queued := printf "(%s && (%s || %s))" $cel.isQueued $entersQueue $cel.queuedPriorityChanged }}
{{- $queuedWorkload := printf "(%s && (%s || %s))" $cel.isQueued $entersQueue $cel.queuedWorkloadChanged }}
{{- include "admission.webhook" (dict "root" . "name" "classes" "role" "creates" "path" "/validate"
  "rules" (include "admission.rules" (dict "operations" $create "resources" $resources.consumers "except" $resources.conditional))) }}
{{- with include "admission.rules" (dict "operations" $create "resources" $resources.conditional) }}
{{- include "admission.webhook" (dict "root" $ "name" "conditional-classes" "role" "creates" "path" "/validate" "rules" .
  "condition" $cel.usesAClass) }}
{{- end }}
{{- include "admission.webhook" (dict "root" . "name" "class-changes" "role" "updates" "path" "/validate"
  "rules" (include "admission.rules" (dict "operations" $update "resources" $resources.editable "subresources" true))
  "condition" $cel.classChanged) }}
{{- /* A selector cannot match an annotation. Pods are excluded, since they have no templates for a queue to rank. */}}
{{- $queueable := concat $jobKinds $resources.workloads }}
{{- include "admission.webhook" (dict "root" . "name" "queued-jobs" "role" "jobs" "path" "/validate"
  "rules" (print
    (include "admission.rules" (dict "operations" $create "resources" $queueable "except" $resources.consumers))
    (include "admission.rules" (dict "operations" $update "resources" $queueable "except" $resources.consumers "subresources" true)))
  "condition" $queued "unless" $newPriority) }}
{{- if $jobKinds }}
{{- include "admission.webhook" (dict "root" . "name" "job-priorities" "role" "job-labels" "path" "/validate"
  "rules" (print
    (include "admission.rules" (dict "operations" $create "resources" $jobKinds "except" $resources.consumers))
    (include "admission.rules" (dict "operations" $update "resources" $jobKinds "except" $resources.editable "subresources" true)))
  "requiredLabel" $table.labels.workloadPriority
  "condition" $newLabel) }}
{{- end }}
{{- include "admission.webhook" (dict "root" . "name" "templates" "role" "templates" "path" "/validate" "failOpen" true
  "rules" (include "admission.rules" (dict "operations" (concat $create $update) "resources" $resources.workloads))
  "condition" (printf "(%s || %s) && !%s && !%s" $isCreate $cel.templateChanged $newPriority $queuedWorkload)) }}
{{- include "admission.webhook" (dict "root" . "name" "tenants" "path" "/validate" "clusterScoped" true
  "rules" (include "admission.rules" (dict "operations" (concat $create $update) "resources" $resources.tenants "scope" "Cluster"))
  "condition" (printf "%s || %s" $isCreate $cel.tenantChanged)) }}
{{- include "admission.webhook" (dict "root" . "name" "policies" "path" "/validate" "clusterScoped" true
  "rules" (include "admission.rules" (dict "operations" (concat $create $update) "resources" (concat $resources.policies $resources.definitions) "scope" "Cluster"))
  "condition" (printf "%s || %s" $isCreate $cel.specChanged)) }}
{{- /* Without its definition, a block restricts nothing. */}}
{{- include "admission.webhook" (dict "root" . "name" "definition-deletions" "path" "/validate" "clusterScoped" true
  "rules" (include "admission.rules" (dict "operations" $delete "resources" $resources.definitions "scope" "Cluster"))) }}
{{- /* Kubernetes would delete the namespaces that still name the Tenant as their owner. Capsule intends that. */}}
{{- $neverDenied := concat $resources.defaultClasses $resources.policies }}
{{- if .Values.global.besideCapsule }}
{{- $neverDenied = concat $neverDenied $resources.tenants }}
{{- else }}
{{- include "admission.webhook" (dict "root" . "name" "tenant-deletions" "path" "/validate" "clusterScoped" true
  "rules" (include "admission.rules" (dict "operations" $delete "resources" $resources.tenants "scope" "Cluster"))) }}
{{- end }}
{{- /* These calls only add a warning or record the author, so they fail open during an outage. */}}
{{- include "admission.webhook" (dict "root" . "name" "notices" "path" "/validate" "clusterScoped" true "failOpen" true
  "rules" (print
    (include "admission.rules" (dict "operations" $delete "resources" $neverDenied "scope" "Cluster"))
    (include "admission.rules" (dict "operations" $update "resources" $resources.tenants "scope" "Cluster")))
  "condition" (printf "request.operation == 'DELETE' || (%s && !%s)" $cel.labelsChanged $cel.tenantChanged)) }}
{{- /* Capsule lets members create namespaces, and one that a grant names would get the granted classes. */}}
{{- if .Values.global.besideCapsule }}
{{- include "admission.webhook" (dict "root" . "name" "namespaces" "path" "/validate" "clusterScoped" true
  "rules" (include "admission.rules" (dict "operations" $create "resources" (list (dict "group" "" "resource" "namespaces")) "scope" "Cluster"))
  "requiredLabel" .Values.global.tenantLabel
  "condition" (printf "!(%s)" (include "admission.isEditor" .))) }}
{{- end }}
{{- include "admission.optionalWebhooks" (dict "root" . "path" "/validate" "operations" (concat $create $update)) }}
{{- end }}
