import type { KubeClient } from "@classgate/kube";
import {
  classGrants,
  escapeUnprintable,
  formatTruncatedList,
  type LabelRequirement,
  listGrantedNamespaces,
  matchesGrantScope,
  quote,
  toTerms,
} from "@classgate/policy";
import { loadPolicy } from "@classgate/policy-source";
import { listObjects, withCluster } from "../cluster/cluster.ts";
import { warnForbiddenClasses } from "../cluster/custom-classes.ts";
import { scanCluster } from "../cluster/scan-cluster.ts";
import { readInstallation } from "../cluster/webhooks.ts";
import type { ClusterFlags, InstallationFlags } from "../flags.ts";
import { type DataFormat, printData, printLines } from "../terminal/print.ts";
import { formatTable } from "../terminal/table.ts";
import { findGrantedWorkloads, type GrantSummary, summarizeGrant } from "./summary.ts";

export interface GrantsFlags extends ClusterFlags, InstallationFlags {
  namespace?: string;
  output: "text" | DataFormat;
}

const MAX_NAMES_PER_CELL = 3;

export async function main(flags: GrantsFlags): Promise<void> {
  const grants = await withCluster(flags, (client) => listGrants(client, flags));
  if (flags.output === "text")
    printLines([grants.length > 0 ? formatTable(grants.map(createRow)) : "No grants found."]);
  else printData({ grants }, flags.output);
}

async function listGrants(client: KubeClient, flags: GrantsFlags): Promise<GrantSummary[]> {
  const installation = await readInstallation(client, flags);
  const [policy, objects] = await Promise.all([
    loadPolicy(client, { ...installation, onForbidden: warnForbiddenClasses }),
    listObjects(client, classGrants),
  ]);
  const selected = flags.namespace === undefined ? undefined : policy.getNamespace(flags.namespace);
  if (flags.namespace !== undefined && !selected)
    throw new Error(`namespace ${quote(flags.namespace)} does not exist in ${client.server}`);
  const stored = objects.flatMap((object) => {
    const grant = policy.get("classgrants", object.metadata.name);
    return grant && (!selected || matchesGrantScope(grant, selected)) ? { grant, object } : [];
  });
  const namespaces = new Set<string>();
  for (const { grant } of stored)
    for (const { name } of selected ? [selected] : listGrantedNamespaces(policy, grant)) namespaces.add(name);

  const now = Date.now();
  const scan = scanCluster(client, policy, { namespaces, jobKinds: installation.jobKinds });
  const workloadsByGrant = await findGrantedWorkloads(policy, scan, now);
  return stored.map(({ grant, object }) =>
    summarizeGrant(policy, grant, { object, workloads: [...(workloadsByGrant.get(grant.name)?.values() ?? [])], now }),
  );
}

function createRow(grant: GrantSummary): Record<string, string> {
  const { name, state, namespaces, tenants, namespaceSelector, serviceAccounts, expires, createdBy, fieldManager } =
    grant;
  const formatList = (names: readonly string[] = []): string => formatTruncatedList(names, MAX_NAMES_PER_CELL);
  const scopes = [
    namespaces && formatList(namespaces),
    tenants && `tenant ${formatList(tenants)}`,
    namespaceSelector && toTerms(namespaceSelector).map(formatRequirement).join(","),
    serviceAccounts && `service account ${formatList(serviceAccounts)}`,
  ];
  const row = {
    name,
    state,
    where: scopes.filter(Boolean).join("; "),
    classes: Object.entries(grant.classes)
      .map(([kind, names]) => `${kind} ${formatList(names)}`)
      .join("; "),
    expires: expires ?? (state === "invalid" ? "" : "never"),
    "created by": createdBy ?? (fieldManager ? `(${fieldManager})` : ""),
    workloads: String(grant.workloads.length),
    reason: grant.reason,
  };
  return Object.fromEntries(Object.entries(row).map(([header, cell]) => [header, escapeUnprintable(cell) || "-"]));
}

/** Returns `requirement` in the syntax of kubectl's --selector. */
function formatRequirement({ key, operator, values = [] }: LabelRequirement): string {
  if (values.length === 0) return operator === "Exists" ? key : `!${key}`;
  return operator === "In" && values.length === 1
    ? `${key}=${values[0]}`
    : `${key} ${operator.toLowerCase()} (${values})`;
}
