{{/*
The webhook that tells the history who changed a namespace's labels, or created an exempt one. It decides nothing and
fails open, so exempting a namespace works during an outage.
Under compact it has no effect, but switching installations then changes no webhook.
*/}}
{{- define "admission.namespaceEditWebhook" }}
{{- if ne .Values.global.auditEvents "none" }}
{{- $table := .Files.Get "files/webhooks.json" | fromJson }}
{{- $namespaces := list (dict "group" "" "resource" "namespaces") }}
{{- $isExempt := printf "%q in object.metadata.?labels.orValue({})" $table.labels.exempt }}
{{- include "admission.webhook" (dict "root" . "name" "namespace-labels" "path" "/validate-edit" "clusterScoped" true "failOpen" true
  "rules" (include "admission.rules" (dict "operations" (list "CREATE" "UPDATE") "resources" $namespaces "scope" "Cluster"))
  "condition" (printf "request.operation == 'CREATE' ? %s : (%s)" $isExempt $table.conditions.labelsChanged)) }}
{{- end }}
{{- end }}
