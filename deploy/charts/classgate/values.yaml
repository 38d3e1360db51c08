# Written by `npm run generate` from packages/charts.

# See charts/library/values.yaml.
global: {}

# See charts/nats/values.yaml.
nats: {}

# See charts/certificates/values.yaml.
certificates: {}

# See charts/watcher/values.yaml.
watcher: {}

# See charts/policy-cache/values.yaml.
policy-cache: {}

# See charts/admission/values.yaml.
admission: {}

# See charts/routes/values.yaml.
routes: {}

# See charts/tenancy/values.yaml.
tenancy: {}

# See charts/quota/values.yaml.
quota: {}

# See charts/catalog/values.yaml.
catalog: {}

# See charts/audit/values.yaml.
audit: {}

prometheusRule:
  # Create a PrometheusRule with the alerts.
  enabled: false
  # Labels that your Prometheus selects rules by.
  labels: {}
  # Where you publish docs/runbook.md. Each alert's runbook_url is this with the alert's anchor.
  runbookUrl: docs/runbook.md

dashboard:
  # Create a ConfigMap with the Grafana dashboard.
  enabled: false
  # Labels that Grafana's sidecar selects by.
  labels:
    grafana_dashboard: "1"

tags:
  # The subcharts use this chart's library.
  alone: false
