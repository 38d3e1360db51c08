# For `promtool test rules`. Each alert is silent at one time and fires at a later one.
rule_files: [../../deploy/charts/classgate/files/alerts.yaml]
tests:
  - name: the only replica is running but has no policy
    interval: 1m
    input_series:
      - { series: 'classgate_policy_age_seconds{job="classgate-admission",instance="a"}', values: 1x5 NaN NaN NaN NaN }
    alert_rule_test:
      - { alertname: ClassgateAdmissionDown, eval_time: 5m }
      - alertname: ClassgateAdmissionDown
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No admission replica is ready, so requests that need the webhook are denied.
  - name: every replica is gone, though the catalog is not
    interval: 1m
    input_series:
      - { series: 'classgate_policy_age_seconds{job="classgate-admission",instance="a"}', values: 1x5 stale }
      - { series: 'classgate_policy_age_seconds{job="classgate-catalog"}', values: 1x20 }
    alert_rule_test:
      - { alertname: ClassgateAdmissionDown, eval_time: 5m }
      - alertname: ClassgateAdmissionDown
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: No admission replica is ready, so requests that need the webhook are denied.
  - name: denials do not alert, and sustained 503s do
    interval: 1m
    input_series:
      - { series: 'classgate_reviews_total{result="refused"}', values: 0+100x40 }
      - { series: 'classgate_reviews_total{result="unavailable"}', values: 0x15 1+1x25 }
    alert_rule_test:
      - { alertname: ClassgateAdmissionFailing, eval_time: 15m }
      - alertname: ClassgateAdmissionFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Admission keeps failing requests that it cannot evaluate.
  - name: reviews begin to take over a second
    interval: 1m
    input_series:
      - { series: 'classgate_review_duration_seconds_bucket{le="0.25"}', values: 0+100x20 2000x25 }
      - { series: 'classgate_review_duration_seconds_bucket{le="1"}', values: 0+100x20 2000x25 }
      - { series: 'classgate_review_duration_seconds_bucket{le="+Inf"}', values: 0+100x45 }
    alert_rule_test:
      - { alertname: ClassgateAdmissionSlow, eval_time: 20m }
      - alertname: ClassgateAdmissionSlow
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: The 99th percentile of admission latency is above 500 ms.
  - name: lookups of callers begin to fail
    interval: 1m
    input_series:
      - { series: 'classgate_caller_checks_total{result="failed"}', values: 0x10 1+1x25 }
    alert_rule_test:
      - { alertname: ClassgateCallerChecksFailing, eval_time: 15m }
      - alertname: ClassgateCallerChecksFailing
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Admission cannot check whether callers are pods, so it serves all of them.
  - name: heartbeats stop
    interval: 1m
    input_series:
      - { series: 'classgate_policy_age_seconds{job="classgate-admission"}', values: 1x5 60+60x10 }
    alert_rule_test:
      - { alertname: ClassgatePolicyStale, eval_time: 6m }
      - alertname: ClassgatePolicyStale
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, job: classgate-admission }
            exp_annotations:
              summary: classgate-admission evaluates against a policy cache that is 5m 0s old.
  - name: one replica stays disconnected from NATS
    interval: 1m
    input_series:
      - { series: 'classgate_policy_failover{instance="a"}', values: 0x20 }
      - { series: 'classgate_policy_failover{instance="b"}', values: 0x8 1x12 }
    alert_rule_test:
      - { alertname: ClassgateAdmissionOffTheBus, eval_time: 12m }
      - alertname: ClassgateAdmissionOffTheBus
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: NATS delivers no fresh policy, so admission watches the API server directly.
  - name: the policy grows to 110 MB
    interval: 1m
    input_series:
      - { series: "classgate_journal_held_entries", values: 0x20 }
      - { series: "classgate_journal_bytes", values: 90000000x8 110000000x12 }
    alert_rule_test:
      - { alertname: ClassgateJournalFull, eval_time: 12m }
      - alertname: ClassgateJournalFull
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: The policy in NATS is near or over its limit of 128 MiB.
  - name: one class API of two cannot be listed
    interval: 1m
    input_series:
      - { series: 'classgate_policy_outage{resource="priorityclasses"}', values: 0x12 }
      - { series: 'classgate_policy_outage{resource="gatewayclasses"}', values: 0x5 1x7 }
    alert_rule_test:
      - { alertname: ClassgateClassApiUnavailable, eval_time: 6m }
      - alertname: ClassgateClassApiUnavailable
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: critical, resource: gatewayclasses }
            exp_annotations:
              summary: gatewayclasses cannot be listed, so every rule for that kind of class is deny-all.
  - name: a change waits for its routes
    interval: 1m
    input_series:
      - { series: "classgate_routes_lag_seconds", values: 0x5 60+60x5 }
      - { series: "classgate_leader", values: 1x11 }
    alert_rule_test:
      - { alertname: ClassgateRoutesBehind, eval_time: 5m }
      - alertname: ClassgateRoutesBehind
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Routes are not being written, so revocations and new policies are not applied.
  - name: the writer of routes dies, and its standby does not take over
    interval: 1m
    input_series:
      - { series: 'classgate_routes_lag_seconds{instance="a"}', values: 0x5 stale }
      - { series: 'classgate_leader{instance="a"}', values: 1x5 stale }
      - { series: 'classgate_routes_lag_seconds{instance="b"}', values: 0x11 }
      - { series: 'classgate_leader{instance="b"}', values: 0x11 }
      - { series: 'classgate_leader{instance="watcher"}', values: 1x11 }
    alert_rule_test:
      - { alertname: ClassgateRoutesBehind, eval_time: 5m }
      - alertname: ClassgateRoutesBehind
        eval_time: 8m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: Routes are not being written, so revocations and new policies are not applied.
  - name: routes fall back to calling the webhook
    interval: 1m
    input_series:
      - { series: "classgate_routes_fallback", values: 0x8 1x12 }
    alert_rule_test:
      - { alertname: ClassgateRoutesFallback, eval_time: 12m }
      - alertname: ClassgateRoutesFallback
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Routes cannot be planned or written, so every governed create calls the webhook.
  - name: grants outgrow the routes
    interval: 1m
    input_series:
      - { series: "classgate_routes_unrouted_grants", values: 0x8 3x12 }
    alert_rule_test:
      - { alertname: ClassgateGrantsNotRouted, eval_time: 12m }
      - alertname: ClassgateGrantsNotRouted
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Some grants do not fit into the routes, so their pods call the webhook.
  - name: a grant that is in use enters its last week
    interval: 1m
    input_series:
      - { series: 'classgate_expiring_grant_workloads{grant="launch"}', values: _x5 4x5 }
    alert_rule_test:
      - { alertname: ClassgateGrantExpiring, eval_time: 3m }
      - alertname: ClassgateGrantExpiring
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: warning, grant: launch }
            exp_annotations:
              summary: 4 workloads depend on the ClassGrant launch, which expires within a week.
  - name: one group reaches 90% of a limit, another stays below, and a third has an unused limit of 0
    interval: 1m
    input_series:
      - series: 'classgate_quota_used{quota="per-team",group="shop",class_kind="PriorityClass",classes="gold",resource="count"}'
        values: 17x5 18x25
      - series: 'classgate_quota_hard{quota="per-team",group="shop",class_kind="PriorityClass",classes="gold",resource="count"}'
        values: 20x30
      - series: 'classgate_quota_used{quota="per-team",group="blog",class_kind="PriorityClass",classes="gold",resource="count"}'
        values: 89x30
      - series: 'classgate_quota_hard{quota="per-team",group="blog",class_kind="PriorityClass",classes="gold",resource="count"}'
        values: 100x30
      - series: 'classgate_quota_used{quota="per-team",group="lab",class_kind="PriorityClass",classes="gold",resource="count"}'
        values: 0x30
      - series: 'classgate_quota_hard{quota="per-team",group="lab",class_kind="PriorityClass",classes="gold",resource="count"}'
        values: 0x30
    alert_rule_test:
      - { alertname: ClassgateQuotaNearlyFull, eval_time: 20m }
      - alertname: ClassgateQuotaNearlyFull
        eval_time: 22m
        exp_alerts:
          - exp_labels:
              {
                severity: warning,
                quota: per-team,
                group: shop,
                class_kind: PriorityClass,
                classes: gold,
                resource: count,
              }
            exp_annotations:
              summary: Group "shop" uses 90% or more of its count for PriorityClass gold under the ClassQuota per-team.
  - name: only Classgate's jobs count
    interval: 1m
    input_series:
      - { series: 'up{job="other"}', values: 0x30 }
      - { series: 'up{job="classgate-watcher"}', values: 1x12 0x18 }
    alert_rule_test:
      - { alertname: ClassgateReplicaDown, eval_time: 15m }
      - alertname: ClassgateReplicaDown
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: warning, job: classgate-watcher }
            exp_annotations:
              summary: A replica of classgate-watcher cannot be scraped.
  - name: a short disconnection does not alert, and a long one does
    interval: 1m
    input_series:
      - { series: 'classgate_bus_connected{job="classgate-audit"}', values: 1 0 0 1x5 0x10 }
    alert_rule_test:
      - { alertname: ClassgateBusDisconnected, eval_time: 8m }
      - alertname: ClassgateBusDisconnected
        eval_time: 16m
        exp_alerts:
          - exp_labels: { severity: warning, job: classgate-audit }
            exp_annotations:
              summary: A replica of classgate-audit cannot reach NATS.
  - name: the last week begins after twenty minutes
    interval: 1m
    input_series:
      - { series: 'classgate_certificate_expiry_timestamp_seconds{secret="classgate-nats-tls"}', values: 606000x45 }
    alert_rule_test:
      - { alertname: ClassgateCertificateExpiring, eval_time: 20m }
      - alertname: ClassgateCertificateExpiring
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: critical, secret: classgate-nats-tls }
            exp_annotations:
              summary: A certificate expires within a week, and has not been renewed.
  - name: one failure does not alert, and repeated failures do
    interval: 1m
    input_series:
      - { series: "classgate_certificate_failures_total", values: 0 1x19 2+60x25 }
    alert_rule_test:
      - { alertname: ClassgateCertificateRenewalFailing, eval_time: 18m }
      - alertname: ClassgateCertificateRenewalFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: A Secret or a webhook's caBundle cannot be updated.
  - name: a Tenant stays broken
    interval: 1m
    input_series:
      - { series: 'classgate_invalid_rules{resource="tenants"}', values: 0x11 1x15 }
    alert_rule_test:
      - { alertname: ClassgateInvalidTenants, eval_time: 11m }
      - alertname: ClassgateInvalidTenants
        eval_time: 25m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Stored Tenants have invalid rules, which are deny-all.
  - name: a policy is stored without validation
    interval: 1m
    input_series:
      - { series: 'classgate_invalid_rules{resource="tenants"}', values: 1x20 }
      - { series: 'classgate_invalid_rules{resource="classpolicies"}', values: 0x5 1x15 }
    alert_rule_test:
      - { alertname: ClassgateInvalidPolicies, eval_time: 12m }
      - alertname: ClassgateInvalidPolicies
        eval_time: 18m
        exp_alerts:
          - exp_labels: { severity: warning, resource: classpolicies }
            exp_annotations:
              summary: Stored classpolicies are invalid, and are not applied as written.
  - name: a block names a definition that does not exist
    interval: 1m
    input_series:
      - { series: 'classgate_missing_definitions{definition="schedulers"}', values: 2x10 }
    alert_rule_test:
      - { alertname: ClassgateDefinitionMissing, eval_time: 4m }
      - alertname: ClassgateDefinitionMissing
        eval_time: 6m
        exp_alerts:
          - exp_labels: { severity: warning, definition: schedulers }
            exp_annotations:
              summary: ClassDefinition schedulers does not exist, so the blocks that name it restrict nothing.
  - name: writes begin to fail
    interval: 1m
    input_series:
      - { series: 'classgate_tenancy_writes_total{resource="tenants",result="ok"}', values: 0+5x45 }
      - { series: 'classgate_tenancy_writes_total{resource="rolebindings",result="failed"}', values: 0x20 1+5x25 }
    alert_rule_test:
      - { alertname: ClassgateTenancyFailing, eval_time: 20m }
      - alertname: ClassgateTenancyFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: { severity: warning, resource: rolebindings }
            exp_annotations:
              summary: Writes of rolebindings keep failing.
  - name: a single event is lost
    interval: 1m
    input_series:
      - { series: "classgate_audit_events_dropped_total", values: 0x5 1x5 }
    alert_rule_test:
      - { alertname: ClassgateAuditEventsDropped, eval_time: 5m }
      - alertname: ClassgateAuditEventsDropped
        eval_time: 7m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Audit events were lost before NATS stored them.
  - name: one sink of two is stuck
    interval: 1m
    input_series:
      - { series: 'classgate_audit_sink_pending{sink="stdout"}', values: 5x40 }
      - { series: 'classgate_audit_sink_pending{sink="http"}', values: 0+100x40 }
    alert_rule_test:
      - { alertname: ClassgateAuditSinkBehind, eval_time: 20m }
      - alertname: ClassgateAuditSinkBehind
        eval_time: 30m
        exp_alerts:
          - exp_labels: { severity: warning, sink: http }
            exp_annotations:
              summary: The http sink has more than 1,000 pending events.
  - name: the stream fills up
    interval: 1m
    input_series:
      - { series: "classgate_audit_evicting", values: 0x6 1x10 }
    alert_rule_test:
      - { alertname: ClassgateAuditEvicting, eval_time: 6m }
      - alertname: ClassgateAuditEvicting
        eval_time: 14m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: The audit stream is full, and evicts events before their retention period ends.
  - name: preemption within a group, and then across groups
    interval: 1m
    input_series:
      - { series: 'classgate_preemptions_total{scope="within_group"}', values: 0+5x20 }
      - { series: 'classgate_preemptions_total{scope="across_groups"}', values: 0x10 1x10 }
    alert_rule_test:
      - { alertname: ClassgatePreemptionAcrossGroups, eval_time: 9m }
      - alertname: ClassgatePreemptionAcrossGroups
        eval_time: 12m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Pods of one group were preempted by another group's in the last 30 minutes.
  - name: steady denials, and then ten times as many
    interval: 1m
    input_series:
      - { series: 'classgate_decisions_total{outcome="refused"}', values: 0+10x400 4100+100x20 }
    alert_rule_test:
      - { alertname: ClassgateDenialSpike, eval_time: 390m }
      - alertname: ClassgateDenialSpike
        eval_time: 411m
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Denials in the last 10 minutes are over five times the rate of the previous six hours.
  - name: observe mode stays on across a change of leader
    interval: 5m
    input_series:
      - { series: 'classgate_webhook_configurations{mode="observe"}', values: 2x100 0 2x250 }
    alert_rule_test:
      - { alertname: ClassgateObserveModeOn, eval_time: 23h }
      - alertname: ClassgateObserveModeOn
        eval_time: 25h
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations:
              summary: Observe mode has been on for a day, so no rule is enforced.
  - name: the leader sees a configuration deleted, and a standby sees none
    interval: 1m
    input_series:
      - { series: 'classgate_webhook_configurations{instance="a",mode="enforce"}', values: 2x10 1x10 }
      - { series: 'classgate_webhook_configurations{instance="a",mode="observe"}', values: 0x21 }
      - { series: 'classgate_leader{instance="a"}', values: 1x21 }
      - { series: 'classgate_webhook_configurations{instance="b",mode="enforce"}', values: 0x21 }
      - { series: 'classgate_leader{instance="b"}', values: 0x21 }
    alert_rule_test:
      - { alertname: ClassgateWebhookConfigurationMissing, eval_time: 10m }
      - alertname: ClassgateWebhookConfigurationMissing
        eval_time: 18m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations:
              summary: A webhook configuration is missing, so rules or defaults are not applied.
