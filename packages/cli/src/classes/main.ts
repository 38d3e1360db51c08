import { ignoreStatus, type KubeClient } from "@classgate/kube";
import { CLASSES_QUERY_LABEL, CLASSES_RESPONSE_PREFIX, describeNamespace, pods, quote } from "@classgate/policy";
import {
  classQuotaLedgers,
  describeNamespaceQuotas,
  type Ledger,
  type NamespaceDescriptionWithQuotas,
} from "@classgate/quota";
import { getObject, withCluster } from "../cluster/cluster.ts";
import { sendDryRun } from "../cluster/dry-run.ts";
import { loadNamespacePolicy } from "../cluster/namespace-policy.ts";
import { PROBE_POD_SPEC } from "../cluster/probe-pod.ts";
import { EXIT } from "../exit-codes.ts";
import type { ClusterFlags, InstallationFlags } from "../flags.ts";
import { type DataFormat, printData, printLines } from "../terminal/print.ts";
import { describeClasses } from "./text.ts";

export interface ClassesFlags extends ClusterFlags, InstallationFlags {
  namespace?: string;
  output: "text" | DataFormat;
}

export async function main(flags: ClassesFlags): Promise<void> {
  const description = await withCluster(flags, (client) =>
    readNamespaceDescription(client, flags.namespace ?? client.namespace, flags),
  );
  if (description.state === "tenantMissing") process.exitCode = EXIT.findings;
  else if (description.kinds.some(({ capsuleRules }) => capsuleRules)) process.exitCode = EXIT.undecided;
  if (flags.output === "text") printLines(describeClasses(description));
  else printData(description, flags.output);
}

/** Returns the classes and quotas of the namespace `name`, by whichever method the user's RBAC permissions allow. */
export async function readNamespaceDescription(
  client: KubeClient,
  name: string,
  flags: InstallationFlags,
): Promise<NamespaceDescriptionWithQuotas> {
  return (await describeFromPolicy(client, name, flags).catch(ignoreStatus(403))) ?? describeFromDryRun(client, name);
}

/** Requires RBAC permission to read the policy objects and the ledgers. Works while Classgate is not running. */
async function describeFromPolicy(
  client: KubeClient,
  name: string,
  flags: InstallationFlags,
): Promise<NamespaceDescriptionWithQuotas> {
  const { policy, namespace, installation } = await loadNamespacePolicy(client, name, flags);
  const quotas = await describeNamespaceQuotas(policy, namespace, (ledgerName) =>
    getObject<Ledger>(client, classQuotaLedgers, ledgerName),
  );
  const options = { now: Date.now(), observe: installation.observe, partial: false };
  return { ...describeNamespace(policy, namespace, options), quotas };
}

/** Requires RBAC permission to create pods: admission returns the description in its response to a dry run. */
async function describeFromDryRun(client: KubeClient, name: string): Promise<NamespaceDescriptionWithQuotas> {
  const metadata = { generateName: "classgate-classes-", labels: { [CLASSES_QUERY_LABEL]: "classes" } };
  const { outcome, detail } = await sendDryRun(client, pods, { kind: pods.kind, metadata, spec: PROBE_POD_SPEC }, name);
  const markerIndex = detail.indexOf(CLASSES_RESPONSE_PREFIX);
  if (outcome === "refused" && markerIndex >= 0)
    return JSON.parse(detail.slice(markerIndex + CLASSES_RESPONSE_PREFIX.length));
  const cause = outcome === "admitted" ? "the namespace is excluded, or Classgate is down or not installed" : detail;
  throw new Error(
    `no RBAC permission to read the rules, and Classgate did not respond to a dry run of a pod in namespace ${quote(name)}: ${cause}`,
  );
}
