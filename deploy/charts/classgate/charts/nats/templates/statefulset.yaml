{{- if not .Values.global.compact }}
{{- $config := include "nats.config" . }}
{{- include "classgate.serviceAccount" . }}
{{- if gt (int .Values.global.nats.replicas) 1 }}
{{- include "classgate.disruptionBudget" . }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata: {{- include "classgate.metadata" . | nindent 2 }}
data:
  nats.conf: | {{- $config | nindent 4 }}
  reload.sh: | {{- .Files.Get "files/reload.sh" | trim | nindent 4 }}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "classgate.metadata" . | nindent 2 }}
spec:
  serviceName: classgate-nats-peers
  replicas: {{ int .Values.global.nats.replicas }}
  # No server is ready before a quorum is up.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "classgate.selector" . | nindent 6 }}
  template:
    metadata:
      {{- include "classgate.podMetadata" (dict "root" . "annotations" (dict "checksum/config" (sha256sum $config))) | nindent 6 }}
    spec:
      serviceAccountName: classgate-nats
      automountServiceAccountToken: false
      terminationGracePeriodSeconds: 60
      {{- include "classgate.podSettings" . | nindent 6 }}
      {{- include "classgate.topologySpread" . | nindent 6 }}
      containers:
        - name: nats
          image: {{ quote .Values.image }}
          command: [nats-server]
          args: [--config, /etc/nats/config/nats.conf]
          {{- include "classgate.containerSettings" . | nindent 10 }}
          resources: {{- toYaml .Values.resources | nindent 12 }}
          env:
            - name: POD_NAME
              valueFrom:
                fieldRef: {apiVersion: v1, fieldPath: metadata.name}
          ports:
            - {name: client, containerPort: 4222}
            - {name: cluster, containerPort: 6222}
            - {name: monitor, containerPort: 8222}
          {{- /* The startup probe waits until the server's streams have caught up, which paces a rolling update. */}}
          {{- $paths := dict "startup" "/healthz" "liveness" "/healthz?js-enabled-only=true" "readiness" "/healthz?js-server-only=true" }}
          {{- include "classgate.probes" (dict "root" . "port" "monitor" "paths" $paths) | trim | nindent 10 }}
          lifecycle:
            preStop:
              exec:
                # Lame duck mode transfers leadership, moves clients and exits, and ignores the SIGTERM that
                # follows. A hook that waited for the exit would be killed with the container.
                command: [nats-server, --signal, ldm=/run/nats/pid]
          volumeMounts:
            - {name: config, mountPath: /etc/nats/config, readOnly: true}
            - {name: tls, mountPath: /etc/nats/tls, readOnly: true}
            - {name: run, mountPath: /run/nats}
            - {name: data, mountPath: /data}
        # It signals the server, which the pod's shared process namespace allows.
        - name: reloader
          image: {{ quote .Values.image }}
          command: [sh]
          args: [/etc/nats/config/reload.sh, /etc/nats/tls, /run/nats/pid]
          {{- include "classgate.containerSettings" . | nindent 10 }}
          resources:
            requests: {cpu: 5m, memory: 8Mi}
            limits: {memory: 32Mi}
          volumeMounts:
            - {name: config, mountPath: /etc/nats/config, readOnly: true}
            - {name: tls, mountPath: /etc/nats/tls, readOnly: true}
            - {name: run, mountPath: /run/nats, readOnly: true}
      volumes:
        - name: config
          configMap: {name: classgate-nats}
        - name: tls
          {{- include "classgate.certificateVolume" (dict "name" (include "classgate.tlsSecret" .) "includeCA" true) | nindent 10 }}
        - name: run
          emptyDir: {}
  {{- with .Values.storage }}
  {{- if not .persistent }}
        - name: data
          emptyDir: {sizeLimit: {{ int .gibibytes }}Gi}
  {{- else }}
  volumeClaimTemplates:
    - apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .className }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: {storage: {{ int .gibibytes }}Gi}
  {{- end }}
  {{- end }}
{{- end }}
