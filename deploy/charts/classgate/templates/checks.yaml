{{- /* Combinations of values that each chart accepts alone, but that cannot work together. */}}
{{- $global := .Values.global }}
{{- $nats := .Values.nats }}
{{- if not $global.compact }}
{{- if and $nats.enabled $global.nats.urls }}
{{- fail "global.nats.urls names an external NATS: set nats.enabled=false" }}
{{- end }}
{{- if and $nats.enabled (ne (include "classgate.natsNamespace" .) .Release.Namespace) }}
{{- fail "global.nats.namespace names a NATS elsewhere: set nats.enabled=false" }}
{{- end }}
{{- if and $nats.enabled .Values.admission.hostNetwork $global.networkPolicies (not $nats.clients) }}
{{- fail "with admission.hostNetwork, admission reaches NATS from the nodes' addresses: add their ipBlock to nats.clients" }}
{{- end }}
{{- if and $nats.enabled .Values.audit.enabled }}
{{- /* The two policy streams reserve 256 MiB each. */}}
{{- $requiredBytes := add (int64 .Values.audit.retentionBytes) (mul 2 256 1024 1024) }}
{{- if gt $requiredBytes (include "nats.capacity" $nats | int64) }}
{{- fail "audit.retentionBytes plus 512 MiB must fit into nine tenths of nats.storage.gibibytes" }}
{{- end }}
{{- end }}
{{- if and .Values.admission.enabled (not .Values.audit.enabled) (ne $global.auditEvents "none") }}
{{- fail "without audit, nothing stores events: set global.auditEvents=none" }}
{{- end }}
{{- end }}
