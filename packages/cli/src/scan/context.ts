// Shared by `scan` and `draft`: loads the policy, groups the namespaces, and iterates over the objects once.

import { setFlagsFromString } from "node:v8";
import type { KubeClient } from "@classgate/kube";
import {
  compareStrings,
  describeFieldError,
  getInjectedName,
  getNamespaceGroup,
  type NamespaceEntry,
  type PolicyStore,
  quote,
  type Resolution,
  validateQualifiedName,
} from "@classgate/policy";
import { loadPolicy } from "@classgate/policy-source";
import type { ScannedObject } from "@classgate/scanner";
import { scanCluster } from "../cluster/scan-cluster.ts";
import { readInstallation } from "../cluster/webhooks.ts";
import { EXIT } from "../exit-codes.ts";
import type { ClusterFlags, InstallationFlags } from "../flags.ts";
import { getGroupLabel, type Installation } from "../installation.ts";
import { printWarning } from "../terminal/print.ts";
import { ProgressLine } from "../terminal/progress.ts";

export interface ScanContextFlags extends ClusterFlags, InstallationFlags {
  groupBy?: string;
}

/** A value of the label, or null for the namespaces in which it is absent or empty. */
export type GroupName = string | null;

export interface ScanContext {
  readonly policy: PolicyStore;
  /** The namespace label whose values are the groups. */
  readonly label: string;
  /** One time for the whole run, so that no grant expires in the middle of it. */
  readonly now: number;
}

export interface ClusterScanContext extends ScanContext {
  readonly installation: Installation;
}

const PAGE_SIZE = 250;

export async function loadScanContext(
  client: KubeClient,
  flags: ScanContextFlags,
  getDefaultLabel = getGroupLabel,
): Promise<ClusterScanContext> {
  const [error] = flags.groupBy === undefined ? [] : validateQualifiedName(flags.groupBy, ["--group-by"]);
  if (error) throw new Error(describeFieldError(error));
  const installation = await readInstallation(client, flags);
  const policy = await loadPolicy(client, {
    ...installation,
    onForbidden: (resource) => reportUnreadable(resource, "forbidden"),
  });
  const scanContext = { installation, policy, label: flags.groupBy ?? getDefaultLabel(installation), now: Date.now() };
  if (policy.listNamespaces().every((namespace) => getGroupName(scanContext, namespace) === null)) {
    printWarning(`no namespace has the label ${quote(scanContext.label)}; --group-by chooses another`);
  }
  return scanContext;
}

export function getGroupName({ label }: ScanContext, { labels }: NamespaceEntry): GroupName {
  return getNamespaceGroup(labels, label) ?? null;
}

/** Returns the class of an object that sets none. Kueue ranks a stored job by the cluster's default alone. */
export function getDefaultClassName(resolution: Resolution, ranksJob: boolean | undefined): string | null {
  return (ranksJob ? undefined : resolution.default?.name) ?? getInjectedName(resolution) ?? null;
}

/** Only the kinds of ClassDefinitions can be unreadable. The output is then incomplete, which the exit code reports. */
function reportUnreadable(resource: string, reason: string): void {
  printWarning(`${resource} is omitted, because it cannot be listed: ${reason}`);
  process.exitCode = EXIT.undecided;
}

/** Calls `visit` for each object in `namespaces`, with one page in memory at a time. */
export async function visitObjects(
  client: KubeClient,
  { policy, installation: { jobKinds } }: ClusterScanContext,
  namespaces: readonly NamespaceEntry[],
  visit: (object: ScannedObject) => void,
): Promise<void> {
  // Each page is garbage once it is read, and V8 would let the heap reach four times the live size before collecting it.
  setFlagsFromString("--heap-growing-percent=60");
  const progress = new ProgressLine();
  const names = new Set(namespaces.map(({ name }) => name));
  const options = { namespaces: names, jobKinds, onUnreadable: reportUnreadable, pageSize: PAGE_SIZE };
  try {
    for await (const object of scanCluster(client, policy, options, progress)) visit(object);
  } finally {
    progress.clear();
  }
}

/** Compares `a` and `b` independently of the locale, with null last. */
export function compareNames(a: string | null, b: string | null): number {
  if (a === null || b === null) return Number(a === null) - Number(b === null);
  return compareStrings(a, b);
}
