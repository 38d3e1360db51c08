# Each alert has a section of the same name in docs/runbook.md. The jobs are named classgate-<service>.
groups:
  - name: classgate
    rules:
      - alert: ClassgateAdmissionDown
        # A replica has no policy age until it is ready, and every comparison with NaN is false.
        expr: absent(classgate_policy_age_seconds{job="classgate-admission"} > -Inf)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No admission replica is ready, so requests that need the webhook are denied.
      - alert: ClassgateAdmissionFailing
        expr: sum(rate(classgate_reviews_total{result=~"unavailable|error|malformed"}[5m])) > 0
        for: 10m
        labels: {severity: critical}
        annotations:
          summary: Admission keeps failing requests that it cannot evaluate.
      - alert: ClassgateAdmissionSlow
        expr: histogram_quantile(0.99, sum by (le) (rate(classgate_review_duration_seconds_bucket[5m]))) > 0.5
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The 99th percentile of admission latency is above 500 ms.
      - alert: ClassgateCallerChecksFailing
        expr: sum(rate(classgate_caller_checks_total{result="failed"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Admission cannot check whether callers are pods, so it serves all of them.
      - alert: ClassgatePolicyStale
        expr: classgate_policy_age_seconds > 60
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.job }} evaluates against a policy cache that is {{ $value | humanizeDuration }} old."
      - alert: ClassgateAdmissionOffTheBus
        expr: max(classgate_policy_failover) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: NATS delivers no fresh policy, so admission watches the API server directly.
      - alert: ClassgateJournalFull
        expr: max(classgate_journal_held_entries) > 0 or max(classgate_journal_bytes) > 100 * 1024 * 1024
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The policy in NATS is near or over its limit of 128 MiB.
      - alert: ClassgateClassApiUnavailable
        expr: max by (resource) (classgate_policy_outage) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.resource }} cannot be listed, so every rule for that kind of class is deny-all."
      - alert: ClassgateRoutesBehind
        # A standby's lag is 0, so the expression also checks that there is a leader.
        expr: max(classgate_routes_lag_seconds) > 10 or absent(classgate_leader == 1 and classgate_routes_lag_seconds)
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Routes are not being written, so revocations and new policies are not applied.
      - alert: ClassgateRoutesFallback
        expr: max(classgate_routes_fallback) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Routes cannot be planned or written, so every governed create calls the webhook.
      - alert: ClassgateGrantsNotRouted
        expr: max(classgate_routes_unrouted_grants) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Some grants do not fit into the routes, so their pods call the webhook.
      - alert: ClassgateGrantExpiring
        expr: max by (grant) (classgate_expiring_grant_workloads) > 0
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} workloads depend on the ClassGrant {{ $labels.grant }}, which expires within a week."
      - alert: ClassgateQuotaNearlyFull
        # An unused limit of 0 gives NaN, which does not fire.
        expr: max by (quota, group, class_kind, classes, resource) (classgate_quota_used / classgate_quota_hard) >= 0.9
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: >-
            Group "{{ $labels.group }}" uses 90% or more of its {{ $labels.resource }} for {{ $labels.class_kind }}
            {{ $labels.classes }} under the ClassQuota {{ $labels.quota }}.
      - alert: ClassgateReplicaDown
        expr: up{job=~"classgate-.+"} == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A replica of {{ $labels.job }} cannot be scraped.
      - alert: ClassgateBusDisconnected
        expr: classgate_bus_connected == 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: A replica of {{ $labels.job }} cannot reach NATS.
      - alert: ClassgateCertificateExpiring
        expr: min by (job, secret) (classgate_certificate_expiry_timestamp_seconds) - time() < 7 * 24 * 3600
        for: 15m
        labels: {severity: critical}
        annotations:
          summary: A certificate expires within a week, and has not been renewed.
      - alert: ClassgateCertificateRenewalFailing
        expr: sum(rate(classgate_certificate_failures_total[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: A Secret or a webhook's caBundle cannot be updated.
      - alert: ClassgateInvalidTenants
        expr: max(classgate_invalid_rules{resource="tenants"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Stored Tenants have invalid rules, which are deny-all.
      - alert: ClassgateInvalidPolicies
        expr: max by (resource) (classgate_invalid_rules{resource!="tenants"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Stored {{ $labels.resource }} are invalid, and are not applied as written.
      - alert: ClassgateDefinitionMissing
        expr: max by (definition) (classgate_missing_definitions) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: ClassDefinition {{ $labels.definition }} does not exist, so the blocks that name it restrict nothing.
      - alert: ClassgateTenancyFailing
        expr: sum by (resource) (rate(classgate_tenancy_writes_total{result="failed"}[5m])) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Writes of {{ $labels.resource }} keep failing.
      - alert: ClassgateAuditEventsDropped
        expr: sum(increase(classgate_audit_events_dropped_total[10m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Audit events were lost before NATS stored them.
      - alert: ClassgateAuditSinkBehind
        expr: max by (sink) (classgate_audit_sink_pending) > 1000
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: The {{ $labels.sink }} sink has more than 1,000 pending events.
      - alert: ClassgateAuditEvicting
        expr: max(classgate_audit_evicting) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The audit stream is full, and evicts events before their retention period ends.
      - alert: ClassgatePreemptionAcrossGroups
        expr: sum(increase(classgate_preemptions_total{scope="across_groups"}[30m])) > 0
        labels: {severity: warning}
        annotations:
          summary: Pods of one group were preempted by another group's in the last 30 minutes.
      - alert: ClassgateDenialSpike
        # Six hours are 36 periods of 10 minutes.
        expr: >-
          sum(increase(classgate_decisions_total{outcome="refused"}[10m])) > 50
          unless sum(increase(classgate_decisions_total{outcome="refused"}[10m]))
          <= 5 * sum(increase(classgate_decisions_total{outcome="refused"}[6h] offset 10m)) / 36
        for: 2m
        labels: {severity: warning}
        annotations:
          summary: Denials in the last 10 minutes are over five times the rate of the previous six hours.
      - alert: ClassgateObserveModeOn
        # The range spans a change of leader.
        expr: max(max_over_time(classgate_webhook_configurations{mode="observe"}[10m])) > 0
        for: 1d
        labels: {severity: warning}
        annotations:
          summary: Observe mode has been on for a day, so no rule is enforced.
      - alert: ClassgateWebhookConfigurationMissing
        expr: max(sum without (mode) (classgate_webhook_configurations) and classgate_leader == 1) < 2
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: A webhook configuration is missing, so rules or defaults are not applied.
