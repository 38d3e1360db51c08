{{- define "admission.mutating" }}
{{- $table := .Files.Get "files/webhooks.json" | fromJson }}
{{- $resources := $table.resources }}
{{- $cel := $table.conditions }}
{{- $jobKinds := .Values.global.jobKinds }}
{{- $create := list "CREATE" }}
{{- $update := list "UPDATE" }}
{{- /* `classgate classes` queries with a dry run, so that whoever may create pods in a namespace can read its rules. */}}
{{- include "admission.webhook" (dict "root" . "name" "questions" "path" "/classes" "failOpen" true "anyNamespace" true
  "rules" (include "admission.rules" (dict "operations" $create "resources" (list (dict "group" "" "resource" "pods"))))
  "requiredLabel" "classgate.dev/question"
  "condition" "request.dryRun") }}
{{- /*
Creates have webhooks of their own, so that the API server evaluates no CEL for a new pod. A pod is not reinvoked:
Kubernetes fills in its priority between the first pass and the second, and there is no third.
*/}}
{{- include "admission.webhook" (dict "root" . "name" "defaults" "role" "creates" "path" "/mutate"
  "rules" (include "admission.rules" (dict "operations" $create "resources" $resources.consumers "except" $resources.conditional))) }}
{{- with include "admission.rules" (dict "operations" $create "resources" $resources.conditional) }}
{{- include "admission.webhook" (dict "root" $ "name" "conditional-defaults" "role" "creates" "path" "/mutate" "rules" .
  "condition" $cel.usesAClass) }}
{{- end }}
{{- include "admission.webhook" (dict "root" . "name" "cleared-classes" "role" "updates" "path" "/mutate"
  "rules" (include "admission.rules" (dict "operations" $update "resources" $resources.clearable))
  "condition" $cel.classCleared) }}
{{- with include "admission.rules" (dict "operations" $create "resources" $jobKinds "except" $resources.defaulted) }}
{{- include "admission.webhook" (dict "root" $ "name" "queued-jobs" "role" "jobs" "path" "/mutate" "rules" .
  "condition" $cel.queuedByClient) }}
{{- /*
Kueue's webhook can queue any other job, after this one has run. The API server reinvokes only webhooks that it called in the
first pass, so this must match every job. It fails open, and validation still fails closed for queued jobs.
A job that Kueue has labelled and not queued needs no call.
*/}}
{{- include "admission.webhook" (dict "root" $ "name" "other-jobs" "role" "jobs" "path" "/mutate" "rules" . "failOpen" true "reinvoke" true
  "condition" (printf "!%s && (%s || !(%s && %s))" $cel.queuedByClient $cel.isQueued $cel.hasWorkloadPriority $cel.workloadPriorityUnowned)) }}
{{- end }}
{{- include "admission.optionalWebhooks" (dict "root" . "path" "/mutate" "operations" $create) }}
{{- end }}
