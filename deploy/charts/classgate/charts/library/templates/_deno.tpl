{{/*
The image and command of a container that runs the bundle. Takes a dict:
  root        the chart's context
  args        the entry point under /app, and its arguments
  read        the directories that it may read
  kubernetes  whether it calls the API server

No service may write a file, start a program or load native code. Other variables appear to be unset,
because libraries probe for them. The network is left to NetworkPolicies: Deno checks names, and clients connect
to whatever addresses those resolve to.
*/}}
{{- define "classgate.deno" -}}
{{- $image := .root.Values.global.image }}
{{- $read := prepend (.read | default list) "/app" }}
{{- $env := list "CLASSGATE_*" }}
{{- if .kubernetes }}
{{- $read = append $read "/var/run/secrets/kubernetes.io/serviceaccount" }}
{{- $env = concat $env (list "KUBECONFIG" "KUBERNETES_SERVICE_HOST" "KUBERNETES_SERVICE_PORT") }}
{{- end -}}
image: "{{ $image.repository }}:{{ $image.tag | default .root.Chart.AppVersion }}{{ with $image.digest }}@{{ . }}{{ end }}"
command: [deno]
args:
  - run
  - --no-config
  - --no-npm
  - --no-remote
  - --no-prompt
  - --allow-net
  - --allow-env={{ join "," $env }}
  - --ignore-env
  - --allow-read={{ join "," $read }}
  - --allow-sys=hostname
  {{- with .root.Values.v8Flags }}
  - {{ printf "--v8-flags=%s" (join "," .) | quote }}
  {{- end }}
  {{- range .args }}
  - {{ . }}
  {{- end }}
{{ include "classgate.containerSettings" .root }}
resources: {{- toYaml .root.Values.resources | nindent 2 }}
{{- end }}
