{{/* The subjects that reading a stream requires, as a JSON array. Takes its owner's entry in files/accounts.yaml. */}}
{{- define "nats.readSubjects" }}
{{- $subjects := list }}
{{- range list "STREAM.INFO.%s" "CONSUMER.CREATE.%s.>" "CONSUMER.INFO.%s.*" "CONSUMER.DELETE.%s.*" "CONSUMER.MSG.NEXT.%s.*" }}
{{- $subjects = append $subjects (printf (print "$JS.API." .) $.stream) }}
{{- end }}
{{- if .acks }}
{{- $subjects = append $subjects (printf "$JS.ACK.%s.>" .stream) }}
{{- end }}
{{- toJson $subjects }}
{{- end }}

{{/* What an identity imports, as a JSON object from subject to owner. Takes (list ACCOUNTS NAME). */}}
{{- define "nats.imports" }}
{{- $accounts := first . }}
{{- $account := get $accounts (last .) }}
{{- $imports := dict }}
{{- range $owner := $account.reads }}
{{- range include "nats.readSubjects" (get $accounts $owner) | fromJsonArray }}
{{- $_ := set $imports . $owner }}
{{- end }}
{{- end }}
{{- range $owner, $subjects := $account.calls }}
{{- range $subjects }}
{{- $_ := set $imports . $owner }}
{{- end }}
{{- end }}
{{- toJson $imports }}
{{- end }}

{{/* An importer's name for a subject. Under $JS.API its own account's JetStream would answer first. */}}
{{- define "nats.localSubject" -}}
{{ replace "$JS.API." "classgate.api." . }}
{{- end }}

{{/* NATS reads no \u escapes, which toJson would write for ">". */}}
{{- define "nats.list" -}}
[
  {{- range . }}
  {{ quote . }}
  {{- end }}
]
{{- end }}

{{- define "nats.accounts" }}
{{- $accounts := .Files.Get "files/accounts.yaml" | fromYaml }}
{{- $imports := dict }}
{{- range $name, $_ := $accounts }}
{{- $_ := set $imports $name (include "nats.imports" (list $accounts $name) | fromJson) }}
{{- end -}}
accounts {
  {{- range $name, $account := $accounts }}
  {{- $publish := $account.subjects | default list }}
  {{- range $subject, $_ := get $imports $name }}
  {{- $publish = append $publish (include "nats.localSubject" $subject) }}
  {{- end }}
  {{- if $account.stream }}
  {{- $publish = concat $publish (include "nats.readSubjects" $account | fromJsonArray) }}
  {{- range list "CREATE" "UPDATE" "PURGE" "MSG.GET" "MSG.DELETE" }}
  {{- $publish = append $publish (printf "$JS.API.STREAM.%s.%s" . $account.stream) }}
  {{- end }}
  {{- end }}
  {{- $denied := list }}
  {{- range $owner := $account.reads }}
  {{- $stream := (get $accounts $owner).stream }}
  {{- with (get $accounts $owner).private }}
  {{- range $.Files.Get . | fromJsonArray }}
  {{- $denied = concat $denied (list
    (printf "classgate.api.CONSUMER.*.%s.%s" $stream .)
    (printf "classgate.api.CONSUMER.CREATE.%s.%s.>" $stream .)
    (printf "classgate.api.CONSUMER.MSG.NEXT.%s.%s" $stream .)
    (printf "$JS.ACK.%s.%s.>" $stream .)
  ) }}
  {{- end }}
  {{- end }}
  {{- end }}
  {{- $exports := dict }}
  {{- range $importer, $subjects := $imports }}
  {{- range $subject, $owner := $subjects }}
  {{- if eq $owner $name }}
  {{- $_ := set $exports $subject (append (get $exports $subject | default list) $importer) }}
  {{- end }}
  {{- end }}
  {{- end }}
  {{ $name }} {
    {{- if $account.stream }}
    jetstream: enabled
    {{- end }}
    users: [{
      user: "{{ $name }}.bus.classgate"
      permissions {
        publish {
          allow: {{ include "nats.list" $publish | indent 10 | trim }}
          {{- with $denied }}
          deny: {{ include "nats.list" . | indent 10 | trim }}
          {{- end }}
        }
        subscribe {
          allow: {{ include "nats.list" (prepend ($account.serves | default list) "_INBOX.>") | indent 10 | trim }}
        }
        {{- if $account.serves }}
        allow_responses: {max: 1, expires: "30s"}
        {{- end }}
      }
    }]
    {{- with $exports }}
    exports: [
      {{- range $subject, $importers := . }}
      {service: {{ quote $subject }}, accounts: {{ toJson $importers }}{{ if contains ".MSG.NEXT." $subject }}, response_type: stream{{ end }}}
      {{- end }}
    ]
    {{- end }}
    {{- with get $imports $name }}
    imports: [
      {{- range $subject, $owner := . }}
      {service: {account: {{ quote $owner }}, subject: {{ quote $subject }}}, to: {{ include "nats.localSubject" $subject | quote }}}
      {{- end }}
    ]
    {{- end }}
  }
  {{- end }}
}
{{- end }}
