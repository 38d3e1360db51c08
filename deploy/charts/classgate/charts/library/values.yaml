# Written by `npm run generate` from packages/charts.

# Shared by all of Classgate's charts.
global:
  image:
    # Where you pushed the image that deploy/Dockerfile builds.
    repository: classgate
    # The image tag. Empty means the chart's appVersion.
    tag: ""
    # The image digest, which overrides the tag.
    digest: ""
    # The image pull policy, also for NATS. One of: IfNotPresent, Always, Never.
    pullPolicy: IfNotPresent
    # The names of image pull Secrets, also for NATS.
    pullSecrets: []
  # Run admission, routes, certificates, tenancy and quota in one process, and nothing else.
  compact: false
  # Deny and mutate nothing, fail open, and record what would have happened.
  observe: false
  # Leave the Tenant CRD, namespaces and Tenant status to Capsule.
  besideCapsule: false
  # The namespace label that names its Tenant.
  tenantLabel: capsule.clastix.io/tenant
  # The namespace label that names a team in events, metrics and reports. Empty means tenantLabel.
  groupLabel: ""
  # Identifies this cluster in every audit event.
  clusterName: ""
  # Appended to each denial message, unless the denying ClassPolicy has its own contact.
  contact: ""
  routes:
    # Skip the webhook for requests that match conditions prove to be allowed.
    skipWebhook: true
  # Apply defaults by a MutatingAdmissionPolicy, which needs no webhook call and produces no audit event. auto does so where the cluster serves that API, unless every create must call the webhook.
  nativeDefaults: auto
  # Never governed, in addition to kube-system and the namespaces of Classgate and NATS.
  excludedNamespaces: []
  # Who may change the tenant and exempt labels, besides those who may update Tenants.
  labelEditors:
    # Users who may change guarded namespace labels.
    users: []
    # Groups whose members may change guarded namespace labels.
    groups: []
  selfService:
    # Let owners create namespaces, and bind their roles there.
    enabled: false
    # Members of these groups may create namespaces.
    groups:
      - projectcapsule.dev
    # Labels and annotations that members cannot set.
    reservedKeys:
      - pod-security.kubernetes.io/*
      - scheduler.alpha.kubernetes.io/*
      - classgate.dev/*
    # The only ClusterRoles that owners can be bound to.
    roles:
      - admin
      - classgate-namespace-owner
  # The resources whose Kueue workload priority is governed.
  jobKinds:
    - group: batch
      version: v1
      resource: jobs
    - group: ""
      version: v1
      resource: pods
    - group: apps
      version: v1
      resource: deployments
    - group: apps
      version: v1
      resource: statefulsets
    - group: jobset.x-k8s.io
      version: v1alpha2
      resource: jobsets
    - group: leaderworkerset.x-k8s.io
      version: v1
      resource: leaderworkersets
    - group: disaggregatedset.x-k8s.io
      version: v1
      resource: disaggregatedsets
    - group: ray.io
      version: v1
      resource: rayjobs
    - group: ray.io
      version: v1
      resource: rayclusters
    - group: ray.io
      version: v1
      resource: rayservices
    - group: kubeflow.org
      version: v1
      resource: jaxjobs
    - group: kubeflow.org
      version: v1
      resource: paddlejobs
    - group: kubeflow.org
      version: v1
      resource: pytorchjobs
    - group: kubeflow.org
      version: v1
      resource: tfjobs
    - group: kubeflow.org
      version: v1
      resource: xgboostjobs
    - group: kubeflow.org
      version: v2beta1
      resource: mpijobs
    - group: sparkoperator.k8s.io
      version: v1beta2
      resource: sparkapplications
    - group: trainer.kubeflow.org
      version: v1alpha1
      resource: trainjobs
    - group: workload.codeflare.dev
      version: v1beta2
      resource: appwrappers
  # The shipped ClassDefinitions to install, such as cluster-issuers, each with its ClusterRole.
  classDefinitions: []
  # Default and validate Kueue ClusterQueues.
  clusterQueues: false
  # What is recorded: all adds requests that are allowed unchanged. One of: decisions, all, none.
  auditEvents: decisions
  # Record who preempted whom, which needs to watch Events and to read pods.
  preemptions: true
  # The least severe level that is logged. One of: info, debug, warn, error.
  logLevel: info
  # The PriorityClass of every pod. Empty means none.
  priorityClassName: system-cluster-critical
  nats:
    # NATS servers, and replicas of each stream: 1, 3 or 5.
    replicas: 3
    # An external NATS. Empty means the nats chart's.
    urls: []
    # Where NATS runs, if in this cluster but not in Classgate's namespace.
    namespace: ""
  certificates:
    # What populates the certificate Secrets. One of: self-managed, cert-manager, existing.
    mode: self-managed
    # In existing mode: the PEM CA certificates that the API server trusts for admission.
    caBundle: ""
  # NetworkPolicy peers that may read metrics. Empty means any.
  scrapers: []
  # Create NetworkPolicies that allow ingress only to the ports that each pod serves.
  networkPolicies: true
  serviceMonitor:
    # Create a ServiceMonitor for each service.
    enabled: false
    # Labels that your Prometheus selects ServiceMonitors by.
    labels: {}
    # How often to scrape.
    interval: 30s
