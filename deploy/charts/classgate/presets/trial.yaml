# Fewer replicas and no volume claims, for a small cluster. Audit events last as long as the NATS pod.
global:
  nats:
    replicas: 1
nats:
  storage:
    persistent: false
    gibibytes: 1
audit:
  replicas: 1
  retentionBytes: 268435456
admission:
  replicas: 1
catalog:
  replicas: 1
policy-cache:
  replicas: 1
quota:
  replicas: 1
tenancy:
  replicas: 1
watcher:
  replicas: 1
