{{- define "routes.clusterRules" }}
{{- include "classgate.policyRules" . }}
{{- include "classgate.webhookWatchRule" . }}
{{- include "classgate.webhookRule" (list "update" "patch") }}
# Routes are stored in these shards.
{{- $shards := list }}
{{- range $index := until 128 }}
{{- $shards = concat $shards (list (print "classgate-routes-" $index) (print "classgate-observe-routes-" $index)) }}
{{- end }}
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingwebhookconfigurations, validatingwebhookconfigurations]
  resourceNames: {{ toJson $shards }}
  verbs: [create, patch, update, delete]
# A guard has no effect without its binding, which only the chart writes.
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingadmissionpolicies]
  resourceNames: [classgate-selected-labels, classgate-selected-labels-warn]
  verbs: [list, watch, create, patch, update, delete]
# Each binding is the owner of its policy, so that an uninstall deletes both.
- apiGroups: [admissionregistration.k8s.io]
  resources: [validatingadmissionpolicybindings]
  resourceNames: [classgate-selected-labels, classgate-selected-labels-warn]
  verbs: [list, watch]
- apiGroups: [admissionregistration.k8s.io]
  resources: [mutatingadmissionpolicies, mutatingadmissionpolicybindings]
  resourceNames: [classgate-defaults]
  verbs: [list, watch, create, patch, update, delete]
{{- end }}

{{- define "routes.rules" }}
{{- include "classgate.leaseRules" . }}
- apiGroups: [""]
  resources: [configmaps]
  resourceNames: [{{ include "classgate.name" . }}]
  verbs: [list, watch, update]
{{- end }}

{{- include "classgate.role" (dict "root" . "kind" "ClusterRole" "rules" (include "routes.clusterRules" .)) }}
{{- include "classgate.readerBinding" . }}
{{- include "classgate.role" (dict "root" . "kind" "Role" "rules" (include "routes.rules" .)) }}
