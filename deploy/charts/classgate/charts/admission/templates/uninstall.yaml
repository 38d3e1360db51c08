{{- /* Not every version of Helm deletes webhook configurations before the pods that they call. */}}
{{- $hook := dict "root" . "name" "uninstall" "hook" "pre-delete" "args" (list "remove-webhooks")
  "rules" (include "classgate.webhookRule" (list "delete")) }}
{{- include "admission.hookRbac" $hook }}
---
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "admission.hookMetadata" (merge (dict "workload" true) $hook) | nindent 2 }}
  namespace: {{ .Release.Namespace | quote }}
spec:
  activeDeadlineSeconds: 120
  template:
    spec:
      restartPolicy: OnFailure
      {{- include "admission.hookPod" $hook | nindent 6 }}
