{{/* The service's own settings, as a JSON object. */}}
{{- define "certificates.settings" }}
{{- dict
  "CERTIFICATES" (include "certificates.list" .)
  "CERTIFICATE_LIFETIME" (int64 .Values.lifetime | toString)
  "AUTHORITY_LIFETIME" (int64 .Values.authorityLifetime | toString)
  "OVERLAP" (int64 .Values.overlap | toString)
| toJson }}
{{- end }}

{{/*
Every certificate, as a JSON array of {secret, commonName, dnsNames, ipAddresses, usages}. The list is the same under
global.compact, so that the pods of either installation find their Secrets populated while one replaces the other.
*/}}
{{- define "certificates.list" }}
{{- $namespace := .Release.Namespace }}
{{- $names := list }}
{{- $addresses := list }}
{{- range .Values.extraNames }}
{{- if regexMatch "^[0-9.]+$|:" . }}
{{- $addresses = append $addresses . }}
{{- else }}
{{- $names = append $names . }}
{{- end }}
{{- end }}
{{- $all := list }}
{{- range $server := list "admission" "catalog" "nats" }}
{{- $name := print "classgate-" $server }}
{{- $dnsNames := concat (list (printf "%s.%s.svc" $name $namespace)) $names }}
{{- $usages := list "server" }}
{{- if eq $server "nats" }}
{{- /* Servers are each other's clients. All five are named, so that scaling up needs no new certificate. */}}
{{- $usages = append $usages "client" }}
{{- range until 5 }}
{{- $dnsNames = append $dnsNames (printf "classgate-nats-%d.classgate-nats-peers.%s.svc" . $namespace) }}
{{- end }}
{{- /* For subscribers that come through kubectl port-forward. */}}
{{- $dnsNames = append $dnsNames "localhost" | uniq }}
{{- end }}
{{- $all = append $all (dict "secret" (print $name "-tls") "commonName" $name "dnsNames" $dnsNames "ipAddresses" $addresses "usages" $usages) }}
{{- end }}
{{- range list "watcher" "policy-cache" "admission" "catalog" "audit" "subscriber" }}
{{- $name := print . ".bus.classgate" }}
{{- $all = append $all (dict "secret" (printf "classgate-%s-bus" .) "commonName" $name "dnsNames" (list $name) "ipAddresses" list "usages" (list "client")) }}
{{- end }}
{{- toJson $all }}
{{- end }}
