import { X509Certificate } from "node:crypto";
import type { KubeClient } from "@classgate/kube";
import { listGuardedLabels } from "@classgate/policy";
import { GUARD_NAMES, isDisabled, type Stage } from "@classgate/routes";
import { getObject } from "../cluster/cluster.ts";
import { ADMISSION_API, type WebhookConfiguration } from "../cluster/webhooks.ts";
import { getDeploymentName, type Installation } from "../installation.ts";
import { formatNames } from "../terminal/print.ts";
import { type ClusterState, type Diagnosis, defaultToOk } from "./diagnosis.ts";

export interface Configurations {
  mutating: WebhookConfiguration | undefined;
  validating: WebhookConfiguration | undefined;
}

const EXPIRY_WARNING_MS = 14 * 24 * 3600 * 1000;
const LABEL_GUARD_NAME = "classgate-labels";

export function getCaBundleAdvice(installation: Installation): string {
  return `Set caBundle to the CA that signed admission's certificate: read the log of ${getDeploymentName("certificates", installation)}, the status of cert-manager's Certificate, or global.certificates.caBundle, whichever is in use.`;
}

export function checkWebhooks(configurations: Configurations, installation: Installation, now: number): Diagnosis[] {
  const check = "webhooks";
  const diagnoses: Diagnosis[] = [];
  for (const type of ["mutating", "validating"] as const) {
    if (configurations[type]?.webhooks?.length) continue;
    const effect = type === "mutating" ? "no default is applied" : "nothing is denied";
    const message = `The ${type} webhook configuration "classgate" is missing or empty, so ${effect}.`;
    diagnoses.push({
      check,
      status: "error",
      message,
      advice: "Install or upgrade the Helm chart, or choose another --context.",
    });
  }
  const webhooks = [configurations.mutating, configurations.validating].flatMap((each) => each?.webhooks ?? []);
  const expiries = webhooks.map(({ name, clientConfig }) => ({
    name,
    expiry: getLatestExpiry(clientConfig.caBundle ?? ""),
  }));
  const listExpiring = (from: number, to: number): string[] =>
    expiries.filter(({ expiry }) => expiry >= from && expiry < to).map(({ name }) => name);
  for (const [status, names, problem] of [
    ["error", listExpiring(0, now), "contains no valid certificate"],
    ["warning", listExpiring(now, now + EXPIRY_WARNING_MS), "expires within 14 days"],
  ] as const) {
    const message = `The caBundle of ${formatNames([...new Set(names)])} ${problem}.`;
    if (names.length > 0) diagnoses.push({ check, status, message, advice: getCaBundleAdvice(installation), names });
  }
  if (installation.observe) {
    const message = "Observe mode is on: nothing is denied or defaulted.";
    diagnoses.push({
      check,
      status: "warning",
      message,
      advice: "To enforce, upgrade the chart with global.observe=false.",
    });
  }
  return defaultToOk(diagnoses, check, `${webhooks.length} webhooks are registered, each with a valid CA.`);
}

/** A change of `global.observe` renames the configurations, and a sync without pruning leaves the old ones in place. */
export function checkStaleConfiguration(
  stage: Stage,
  active: WebhookConfiguration | undefined,
  stale: WebhookConfiguration | undefined,
): Diagnosis[] {
  if (active === undefined || stale === undefined) return [];
  const [activeName, staleName] = [active.metadata.name, stale.metadata.name];
  const state = isDisabled(stale) ? "is disabled" : "is still enabled, so the API server calls both";
  return [
    {
      check: "webhooks",
      status: "error",
      message: `Both ${stage} webhook configurations exist: "${activeName}" is active, and "${staleName}" ${state}.`,
      advice: `Sync with pruning, or run kubectl delete ${stage}webhookconfiguration NAME, where NAME is classgate to observe, or classgate-observe to enforce.`,
      names: [activeName, staleName],
    },
  ];
}

/** Returns the latest expiry in `caBundle`, in epoch milliseconds, or 0 if it has no certificate. */
function getLatestExpiry(caBundle: string): number {
  const blocks = Buffer.from(caBundle, "base64")
    .toString()
    .match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g);
  const expiries = (blocks ?? []).map((block) => {
    try {
      return Date.parse(new X509Certificate(block).validTo);
    } catch {
      return 0;
    }
  });
  return Math.max(0, ...expiries);
}

export async function checkLabelGuard(client: KubeClient, { policy, installation }: ClusterState): Promise<Diagnosis> {
  const check = "label-guard";
  const isPolicyBound = async (name: string): Promise<boolean> => {
    const resources = ["validatingadmissionpolicies", "validatingadmissionpolicybindings"];
    const parts = resources.map((resource) => getObject(client, { ...ADMISSION_API, resource }, name));
    return (await Promise.all(parts)).every(Boolean);
  };
  const createMissingDiagnosis = (name: string, effect: string, advice: string): Diagnosis => ({
    check,
    status: "error",
    message: `The ValidatingAdmissionPolicy ${name} or its binding is missing, so any user who may update a namespace can ${effect}.`,
    advice,
  });
  if (!(await isPolicyBound(LABEL_GUARD_NAME)))
    return createMissingDiagnosis(LABEL_GUARD_NAME, "exempt it", "Install or upgrade the Helm chart.");
  if (
    listGuardedLabels(policy).some(({ enforcement }) => enforcement === "deny") &&
    !(await isPolicyBound(GUARD_NAMES.deny))
  ) {
    const advice = `Read the log of ${getDeploymentName("routes", installation)}, which writes it.`;
    return createMissingDiagnosis(GUARD_NAMES.deny, "choose its ClassPolicies", advice);
  }
  return { check, status: "ok", message: "The labels that decide a namespace's rules are guarded." };
}
