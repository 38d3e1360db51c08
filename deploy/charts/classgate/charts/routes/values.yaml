# Written by `npm run generate` from packages/charts.

# Whether the umbrella chart installs this subchart.
enabled: true

# The number of replicas. With two or more there is also a PodDisruptionBudget.
replicas: 2

# The port of /livez, /readyz and /metrics.
healthPort: 8080

# Flags for Deno's JavaScript engine.
v8Flags:
  - "--max-semi-space-size=16"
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
    memory: 144Mi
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
