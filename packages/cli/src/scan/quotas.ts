// Usage against the limits of each ClassQuota. It comes from the ledgers, which also count unscanned namespaces.
import { hasStatus, type KubeClient } from "@classgate/kube";
import {
  type ClassMatcher,
  describeClassMatcher,
  getQuotaGroup,
  matchesClasses,
  type NamespaceEntry,
  type PolicyStore,
  QUOTA_KEYS,
  type QuotaKey,
  quotaKinds,
  quote,
} from "@classgate/policy";
import { classQuotaLedgers, describeLedger, type GroupDescription, getLedgerName, type Ledger } from "@classgate/quota";
import { listLedgers } from "../quota/groups.ts";
import { printWarning } from "../terminal/print.ts";
import { compareNames, getGroupName, type ScanContext } from "./context.ts";
import type { QuotaUsage } from "./report.ts";
import { compareValues } from "./totals.ts";

/** Returns each limit that is in use in a quota group of `namespaces`, the fullest first. */
export async function readQuotaUsage(
  client: KubeClient,
  scanContext: ScanContext,
  namespaces: readonly NamespaceEntry[],
): Promise<QuotaUsage[]> {
  const { policy } = scanContext;
  const quotas = [...policy.list("classquotas")].sort((a, b) => compareNames(a.name, b.name));
  const ledgers = quotas.length > 0 ? await readLedgers(client) : undefined;
  if (ledgers === undefined) return [];
  const rows = quotas.flatMap((quota) => {
    const groups = Map.groupBy(namespaces, (namespace) => getQuotaGroup(quota, namespace, policy.excludedNamespaces));
    let uncountedCount = 0;
    const quotaRows = [...groups].flatMap(([group, members]) => {
      if (group === undefined) return [];
      const description = describeLedger(quota, group, ledgers.get(getLedgerName(quota, group)));
      if (description.state === "uncounted") uncountedCount++;
      return listRows(scanContext, description, members);
    });
    if (uncountedCount > 0) {
      printWarning(`ClassQuota ${quote(quota.name)} has not counted ${uncountedCount} of its groups yet`);
    }
    return quotaRows;
  });
  // A limit of zero that is in use has no percentage, and is the fullest.
  const getRank = ({ percentUsed }: QuotaUsage) => percentUsed ?? Number.MAX_VALUE;
  return rows.sort((a, b) => compareValues(getRank(a), getRank(b)) || compareNames(a.quotaGroup, b.quotaGroup));
}

/** Returns the ledgers by name, or undefined if the user may not list them. */
function readLedgers(client: KubeClient): Promise<Map<string, Ledger> | undefined> {
  return listLedgers(client).catch((error) => {
    if (!hasStatus(error, 403)) throw error;
    printWarning(`quota usage is omitted, because you may not list ${classQuotaLedgers.resource}`);
    return undefined;
  });
}

function listRows(
  scanContext: ScanContext,
  { quota, groupBy, group, limits }: GroupDescription,
  members: readonly NamespaceEntry[],
): QuotaUsage[] {
  const groups = [...new Set(members.map((namespace) => getGroupName(scanContext, namespace)))].sort(compareNames);
  return limits.flatMap(({ classKind, names, minValue, resource, used, hard, percentUsed }) => {
    if (used === null || used === "0") return [];
    const key = QUOTA_KEYS.find((each) => quotaKinds[each].kind.kind === classKind) as QuotaKey;
    const matcher = { key, ...(names && { names }), ...(minValue !== undefined && { minValue }) };
    const classes = {
      classNames: listClassNames(scanContext.policy, matcher),
      description: describeClassMatcher(matcher),
    };
    return { quota, groupBy, quotaGroup: group, groups, classKind, ...classes, resource, used, hard, percentUsed };
  });
}

function listClassNames(policy: PolicyStore, item: ClassMatcher): readonly string[] {
  const classes = policy.listClasses(quotaKinds[item.key].kind.resource);
  return item.names ?? classes.flatMap(({ name, value }) => (matchesClasses(item, [name], value) ? name : []));
}
