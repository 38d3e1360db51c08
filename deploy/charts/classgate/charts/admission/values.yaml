# Written by `npm run generate` from packages/charts.

# Whether the umbrella chart installs this subchart.
enabled: true

# Deny requests once the cached policy is this many seconds old: 5 or more, or 0 for never.
maxStaleness: 0

# Seconds without fresh policy from NATS before a replica watches the API server.
failoverAfter: 10

# Without NATS: maximum uncached reads per second for each replica.
liveReadRate: 200

# For control planes that cannot reach pod addresses.
hostNetwork: false

# Serve requests from pods too, which are otherwise rejected.
answerPods: false

# Only these ranges may reach the webhook. Empty means any.
apiServerCIDRs: []

# PEM CA certificates. If set, callers need a client certificate from one of them.
clientCA: ""

autoscaling:
  # Scale from replicas up to maxReplicas, by CPU.
  enabled: false
  # The maximum number of replicas.
  maxReplicas: 10
  # In percent of the CPU request.
  targetCPUUtilization: 70

# The pods' HTTPS port. The control plane of a private GKE cluster reaches 10250.
port: 8443

# In existing mode: the Secret with the server certificate, if not the default name.
tlsSecret: ""

# Seconds that a terminating pod keeps serving, until no Service routes to it.
shutdownDelay: 5

# Your own Secret with the client certificate for NATS.
busSecret: ""

# The number of replicas. With two or more there is also a PodDisruptionBudget.
replicas: 2

# The port of /livez, /readyz and /metrics.
healthPort: 8080

# Flags for Deno's JavaScript engine.
v8Flags:
  - "--max-semi-space-size=4"
  - "--heap-growing-percent=50"
  - "--no-memory-reducer"

# Additional environment variables, as in a container's env.
extraEnv: []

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
    periodSeconds: 5
    timeoutSeconds: 10
    failureThreshold: 3

# The container's resources. There is no CPU limit, because throttling delays admissions.
resources:
  requests:
    cpu: 250m
    memory: 128Mi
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
