{{/* Takes the dict of classgate.service. */}}
{{- define "classgate.deployment" }}
{{- $root := .root }}
{{- $values := $root.Values }}
{{- $env := dict "HOST" "::" "HEALTH_PORT" (int $values.healthPort) "LOG_LEVEL" $values.global.logLevel }}
{{- /* Every reader of policy must agree on which namespaces are governed. */}}
{{- $_ := set $env "TENANT_LABEL" $values.global.tenantLabel }}
{{- $_ = set $env "EXCLUDED_NAMESPACES" (include "classgate.excludedNamespaces" $root | fromJsonArray | join ",") }}
{{- with $values.global.groupLabel }}
{{- $_ = set $env "GROUP_LABEL" . }}
{{- end }}
{{- with $values.global.clusterName }}
{{- $_ = set $env "CLUSTER_NAME" . }}
{{- end }}
{{- $volumes := deepCopy (.volumes | default dict) }}
{{- if .kubernetes }}
{{- $_ := set $env "NAMESPACE" $root.Release.Namespace }}
{{- end }}
{{- if .bus }}
{{- $defaultUrl := printf "tls://classgate-nats.%s.svc:4222" (include "classgate.natsNamespace" $root) }}
{{- $_ := set $env "NATS_URL" (join "," $values.global.nats.urls | default $defaultUrl) }}
{{- $_ = set $env "NATS_CA_FILE" "/etc/classgate/bus/ca.crt" }}
{{- $_ = set $env "NATS_CERT_FILE" "/etc/classgate/bus/tls.crt" }}
{{- $_ = set $env "NATS_KEY_FILE" "/etc/classgate/bus/tls.key" }}
{{- $secret := $values.busSecret | default (printf "classgate-%s-bus" $root.Chart.Name) }}
{{- $_ = set $volumes "bus" (include "classgate.certificateVolume" (dict "name" $secret "includeCA" true) | fromYaml) }}
{{- end }}
{{- if .stream }}
{{- $_ := set $env "NATS_REPLICAS" (int $values.global.nats.replicas) }}
{{- end }}
{{- if .https }}
{{- $_ := set $env "PORT" (int $values.port) }}
{{- $_ = set $env "SHUTDOWN_DELAY" (int $values.shutdownDelay) }}
{{- $secret := include "classgate.tlsSecret" $root }}
{{- if .ownsTls }}
{{- $_ = set $env "TLS_SECRET" $secret }}
{{- else }}
{{- $_ = set $env "TLS_CERT_FILE" "/etc/classgate/tls/tls.crt" }}
{{- $_ = set $env "TLS_KEY_FILE" "/etc/classgate/tls/tls.key" }}
{{- $_ = set $volumes "tls" (include "classgate.certificateVolume" (dict "name" $secret "includeCA" false) | fromYaml) }}
{{- end }}
{{- end }}
{{- range $name, $value := .env }}
{{- $_ := set $env $name $value }}
{{- end }}
{{- $directories := list }}
{{- range $name, $_ := $volumes }}
{{- $directories = append $directories (printf "/etc/classgate/%s" $name) }}
{{- end }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "classgate.metadata" $root | nindent 2 }}
spec:
  {{- if not ($values.autoscaling).enabled }}
  replicas: {{ int $values.replicas }}
  {{- end }}
  strategy:
    type: RollingUpdate
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {{- include "classgate.selector" $root | nindent 6 }}
  template:
    metadata: {{- include "classgate.podMetadata" . | nindent 6 }}
    spec:
      serviceAccountName: {{ include "classgate.name" $root }}
      automountServiceAccountToken: {{ .kubernetes | default false }}
      terminationGracePeriodSeconds: {{ add 30 ($values.shutdownDelay | default 0) }}
      {{- if $values.hostNetwork }}
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      {{- end }}
      {{- include "classgate.podSettings" $root | nindent 6 }}
      {{- include "classgate.topologySpread" $root | nindent 6 }}
      containers:
        - name: {{ $root.Chart.Name }}
          {{- $run := dict "root" $root "args" (list "/app/serve.js" (.process | default $root.Chart.Name)) "read" $directories "kubernetes" .kubernetes }}
          {{- include "classgate.deno" $run | nindent 10 }}
          env:
            {{- range $name, $value := $env }}
            - name: CLASSGATE_{{ $name }}
              {{- /* The kubelet would expand $(NAME) and halve $$. */}}
              value: {{ toString $value | replace "$" "$$" | quote }}
            {{- end }}
            {{- with concat (.rawEnv | default list) $values.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - {name: health, containerPort: {{ int $values.healthPort }}}
            {{- if .https }}
            - {name: https, containerPort: {{ int $values.port }}}
            {{- end }}
          {{- $paths := dict "startup" "/livez" "liveness" "/livez" "readiness" "/readyz" }}
          {{- include "classgate.probes" (dict "root" $root "port" "health" "paths" $paths) | trim | nindent 10 }}
          {{- with $volumes }}
          volumeMounts:
            {{- range $name, $_ := . }}
            - {name: {{ $name }}, mountPath: /etc/classgate/{{ $name }}, readOnly: true}
            {{- end }}
      volumes:
        {{- range $name, $source := . }}
        - name: {{ $name }}
          {{- toYaml $source | nindent 10 }}
        {{- end }}
          {{- end }}
{{- end }}
