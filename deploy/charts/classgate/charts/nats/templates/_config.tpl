{{- define "nats.tls" -}}
cert_file: "/etc/nats/tls/tls.crt"
key_file: "/etc/nats/tls/tls.key"
ca_file: "/etc/nats/tls/ca.crt"
timeout: 10
{{- end }}

{{/* Bytes that JetStream may reserve: 90% of the volume, which leaves space for its own logs. */}}
{{- define "nats.capacity" -}}
{{ div (mul .storage.gibibytes 1024 1024 1024 9) 10 }}
{{- end }}

{{/* For 0.0.0.0, Go listens on IPv6 too. Unlike [::], it also works where the kernel has none. */}}
{{- define "nats.config" -}}
server_name: $POD_NAME
listen: "0.0.0.0:4222"
http: "0.0.0.0:8222"
pid_file: "/run/nats/pid"
# Above the 3 MB that the API server accepts for one object.
max_payload: 4MB
lame_duck_grace_period: "5s"
lame_duck_duration: "30s"

tls {
  {{- include "nats.tls" . | nindent 2 }}
  verify_and_map: true
}

jetstream {
  store_dir: "/data"
  # An acknowledged message is on disk. By default it would be within two minutes.
  sync_interval: always
  max_memory_store: 0
  max_file_store: {{ include "nats.capacity" .Values }}
}
{{- if gt (int .Values.global.nats.replicas) 1 }}

cluster {
  name: classgate
  listen: "0.0.0.0:6222"
  # Clients know the Service. The pods' addresses are in no certificate.
  no_advertise: true
  routes: [
    {{- range until (int .Values.global.nats.replicas) }}
    "tls://classgate-nats-{{ . }}.classgate-nats-peers.{{ $.Release.Namespace }}.svc:6222"
    {{- end }}
  ]
  tls {
    {{- include "nats.tls" . | nindent 4 }}
    # A route reaches every account, and services' certificates come from the same CA.
    verify_cert_and_check_known_urls: true
  }
}
{{- end }}

{{ include "nats.accounts" . }}
{{- end }}
