# Written by `npm run generate` from packages/charts.

# Whether the umbrella chart installs this subchart.
enabled: true

# The image must contain a shell, for the certificate reloader.
image: nats:2.15.3-alpine

# In existing mode: the Secret with the server certificate, if not the default name.
tlsSecret: ""

storage:
  # Use PersistentVolumeClaims. If false, audit events are lost with the pods.
  persistent: true
  # The size of each server's volume.
  gibibytes: 10
  # Empty means the cluster's default StorageClass.
  className: ""

# Additional NetworkPolicy peers that may connect, such as your subscribers.
clients: []

# Set each to null where the platform assigns users, as OpenShift does.
podSecurityContext:
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532

# The timing of the kubelet's probes.
probes:
  startup:
    periodSeconds: 3
    timeoutSeconds: 30
    failureThreshold: 600
  liveness:
    periodSeconds: 10
    timeoutSeconds: 30
    failureThreshold: 30
  readiness:
    periodSeconds: 10
    timeoutSeconds: 10
    failureThreshold: 3

# The container's resources. There is no CPU limit, because throttling delays admissions.
resources:
  requests:
    cpu: 100m
    memory: 96Mi
  limits:
    memory: 1Gi

# Labels of the nodes to run on.
nodeSelector: {}

# Taints to tolerate.
tolerations: []

# The pods' affinity.
affinity: {}

# The pods' spread constraints. Empty means a spread over nodes and zones.
topologySpreadConstraints: []

# Additional labels for the pods.
podLabels: {}

# Additional annotations for the pods.
podAnnotations: {}

# See ../library/values.yaml.
global: {}
