{{- /* Under global.compact the umbrella renders it, since it takes the values of three charts. */}}
{{- if not .Values.global.compact }}
{{- include "admission.service" (dict "root" . "bus" true "env" (dict "FAILOVER_AFTER" (int .Values.failoverAfter))) }}
{{- else if .Chart.IsRoot }}
{{- fail "global.compact needs the umbrella chart, classgate" }}
{{- end }}
{{- /* Without NATS, each replica reads policy from the API server. It looks up callers' addresses among the pods. */}}
{{- $pods := include "classgate.rules" (list (list "list") (list (dict "group" "" "resource" "pods"))) }}
{{- $ledgers := include "classgate.rules" (list (list "get" "patch") (list (dict "group" "classgate.dev" "resource" "classquotaledgers"))) }}
{{- include "classgate.role" (dict "root" . "kind" "ClusterRole" "rules" (print (include "classgate.policyRules" .) $pods $ledgers)) }}
{{- include "classgate.role" (dict "root" . "kind" "Role" "rules" (include "admission.callerProbeRules" .)) }}
