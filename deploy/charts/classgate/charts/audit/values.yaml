# Written by `npm run generate` from packages/charts.

# Whether the umbrella chart installs this subchart.
enabled: true

# Any of: stdout, http, events.
sinks:
  - stdout

# Each is a list of: decision, decision.allowed, decision.defaulted, decision.refused, decision.violation, policy, policy.change, policy.baseline, preemption, preemption.verified, preemption.unverified, gap. Empty means everything.
filters:
  # What the stdout sink receives.
  stdout: []
  # What the http sink receives.
  http: []
  # What the events sink receives.
  events: []

http:
  # Where the http sink posts CloudEvents.
  url: ""
  # A Secret whose key token is sent as a bearer token.
  tokenSecret: ""
  # PEM CA certificates to trust for the URL, besides the public ones.
  ca: ""

# Seconds that events are retained.
retention: 2592000

# The stream size at which the oldest events of the largest tenants are evicted.
retentionBytes: 4294967296

# Seconds between scans of existing objects. 0 means no scans.
scanInterval: 3600

# Your own Secret with the client certificate for NATS.
busSecret: ""

# The number of replicas. With two or more there is also a PodDisruptionBudget.
replicas: 2

# The port of /livez, /readyz and /metrics.
healthPort: 8080

# Flags for Deno's JavaScript engine.
v8Flags:
  - "--max-semi-space-size=4"
  - "--heap-growing-percent=20"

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
    cpu: 50m
    memory: 160Mi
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
