// Only the API server's own calls show whether it reaches and trusts the webhooks, so these checks go through it.

import type { KubeClient } from "@classgate/kube";
import { describeRuleSource, type NamespaceEntry, type PolicyStore, quote, tenants } from "@classgate/policy";
import { type DryRunResult, sendDryRun } from "../cluster/dry-run.ts";
import type { Installation } from "../installation.ts";
import { getCaBundleAdvice } from "./configuration.ts";
import type { Diagnosis } from "./diagnosis.ts";
import { generateProbes, INVALID_TENANT, type Probe } from "./probe-objects.ts";

export interface ProbeTarget {
  client: KubeClient;
  installation: Installation;
  /** The namespace in which Classgate runs. */
  installationNamespace: string;
}

const MAX_PROBES = 3;
const RESTORE_ADVICE =
  "Upgrade the Helm chart to restore its webhook configurations, and check that nothing else edits them.";

export async function checkConnection(target: ProbeTarget): Promise<Diagnosis> {
  const check = "connection";
  const result = await sendDryRun(target.client, tenants, INVALID_TENANT);
  const { outcome, detail } = result;
  if (outcome === "refused" || (outcome === "admitted" && detail.includes("classgate.dev/classes"))) {
    return { check, status: "ok", message: "The API server reaches admission and trusts its certificate." };
  }
  if (outcome === "unreachable") return { check, ...diagnoseUnreachable(result, target) };
  if (outcome === "other") {
    const advice =
      result.status === 403
        ? "Run doctor as a user with RBAC permission to create Tenants."
        : "Fix that error and run doctor again.";
    return {
      check,
      status: "unknown",
      message: `A dry run of a Tenant failed before it reached Classgate: ${detail}`,
      advice,
    };
  }
  const message =
    "A dry run of an invalid Tenant was admitted without a response from Classgate, so the API server does not reach or trust it.";
  return {
    check,
    status: "error",
    message,
    advice: target.installation.observe ? getConnectivityAdvice(target) : RESTORE_ADVICE,
  };
}

/** Probes up to `MAX_PROBES` of `namespaces`, since a quota, a webhook or RBAC may reject a probe before Classgate sees it. */
export async function checkDenial(
  target: ProbeTarget,
  policy: PolicyStore,
  namespaces: readonly NamespaceEntry[],
): Promise<Diagnosis> {
  const check = "probe";
  if (target.installation.observe) {
    return {
      check,
      status: "warning",
      message: "Skipped, since observe mode denies nothing.",
      advice: "Run doctor again once it is off.",
    };
  }
  let diagnosis: Diagnosis = {
    check,
    status: "warning",
    message: "Skipped, since no namespace has a rule that denies a class in a built-in resource.",
    advice: "Put a namespace under a rule with enforcement: deny, then run doctor again.",
  };
  let attemptCount = 0;
  for (const probe of generateProbes(policy, target.installation, namespaces)) {
    const result = await sendDryRun(target.client, probe.api, probe.object, probe.namespace);
    diagnosis = { check, ...diagnoseProbeResult(probe, result, target) };
    if (diagnosis.status !== "unknown" || ++attemptCount === MAX_PROBES) break;
  }
  return diagnosis;
}

function diagnoseProbeResult(
  { api, namespace, origin, requestedClass }: Probe,
  result: DryRunResult,
  target: ProbeTarget,
): Omit<Diagnosis, "check"> {
  const subject = `A dry run of ${api.kind} with ${requestedClass} in namespace ${quote(namespace)}`;
  const { outcome, status, detail } = result;
  if (outcome === "unreachable") return diagnoseUnreachable(result, target);
  if (outcome === "other") {
    const advice = `Choose another namespace with -n, or run doctor as a user with RBAC permission to create ${api.resource} there.`;
    return { status: "unknown", message: `${subject} failed before it reached Classgate: ${detail}`, advice };
  }
  if (outcome === "refused" && status === 403) {
    return { status: "ok", message: `${subject} was denied, as ${describeRuleSource(origin)} requires.` };
  }
  const { compact } = target.installation;
  const services = compact
    ? "classgate-admission is"
    : "classgate-routes, classgate-watcher, classgate-policy-cache and NATS are";
  const pipelineAdvice = `Check that ${services} running (kubectl -n ${target.installationNamespace} get pods), and the metric classgate_policy_age_seconds.`;
  if (outcome === "refused")
    return { status: "error", message: `${subject} could not be evaluated: ${detail}`, advice: pipelineAdvice };
  return {
    status: "error",
    message: `${subject} was admitted, though ${describeRuleSource(origin)} forbids it.`,
    advice: `${pipelineAdvice} ${RESTORE_ADVICE}`,
  };
}

function diagnoseUnreachable({ detail }: DryRunResult, target: ProbeTarget): Omit<Diagnosis, "check"> {
  const isUntrusted = /x509|certificate|tls:/.test(detail);
  return {
    status: "error",
    message: `The API server ${isUntrusted ? "failed the TLS handshake with admission" : "cannot reach admission"}: ${detail}`,
    advice: `${isUntrusted ? getCaBundleAdvice(target.installation) : getConnectivityAdvice(target)} To unblock tenants until then, set global.observe=true.`,
  };
}

function getConnectivityAdvice({ installationNamespace }: ProbeTarget): string {
  return `Check that admission's pods are ready (kubectl -n ${installationNamespace} get pods -l app.kubernetes.io/component=admission), and that no firewall or NetworkPolicy blocks the API server's connections to them.`;
}
