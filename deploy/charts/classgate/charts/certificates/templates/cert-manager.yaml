{{- if eq .Values.global.certificates.mode "cert-manager" }}
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "classgate.namedMetadata" (list . "classgate-self-signed") | nindent 2 }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "classgate.namedMetadata" (list . "classgate-ca") | nindent 2 }}
spec:
  isCA: true
  commonName: classgate
  secretName: classgate-ca
  duration: {{ duration (int64 .Values.authorityLifetime) }}
  # cert-manager trusts one CA at a time. With the same key, the old and the renewed CA verify the same certificates.
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Never}
  issuerRef: {kind: Issuer, name: classgate-self-signed}
---
# Not a ClusterIssuer: whoever can get a certificate from it can rewrite policy.
apiVersion: cert-manager.io/v1
kind: Issuer
metadata: {{- include "classgate.namedMetadata" (list . "classgate") | nindent 2 }}
spec:
  ca: {secretName: classgate-ca}
{{- range include "certificates.list" . | fromJsonArray }}
---
apiVersion: cert-manager.io/v1
kind: Certificate
metadata: {{- include "classgate.namedMetadata" (list $ .secret) | nindent 2 }}
spec:
  secretName: {{ .secret }}
  commonName: {{ .commonName }}
  dnsNames: {{ toJson .dnsNames }}
  {{- with .ipAddresses }}
  ipAddresses: {{ toJson . }}
  {{- end }}
  usages: [digital signature{{ range .usages }}, {{ . }} auth{{ end }}]
  duration: {{ duration (int64 $.Values.lifetime) }}
  privateKey: {algorithm: ECDSA, size: 256, rotationPolicy: Always}
  issuerRef: {kind: Issuer, name: classgate}
{{- end }}
{{- end }}
