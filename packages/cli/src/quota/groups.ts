import { type KubeClient, listPages } from "@classgate/kube";
import { type ClassQuotaEntry, compareStrings, getQuotaGroup, type PolicyStore } from "@classgate/policy";
import {
  classQuotaLedgers,
  describeLedger,
  type GroupDescription,
  getLedgerName,
  type Ledger,
  type LimitDescription,
} from "@classgate/quota";

/** Returns the groups of `quota` that have a namespace in `policy`. */
export function listGroupNames(policy: PolicyStore, quota: ClassQuotaEntry): Set<string> {
  return new Set(
    policy.listNamespaces().flatMap((namespace) => getQuotaGroup(quota, namespace, policy.excludedNamespaces) ?? []),
  );
}

/** Returns every ledger, by name. */
export async function listLedgers(client: KubeClient): Promise<Map<string, Ledger>> {
  const ledgers = new Map<string, Ledger>();
  for await (const { items } of listPages<Ledger>(client, classQuotaLedgers))
    for (const ledger of items) ledgers.set(ledger.metadata.name, ledger);
  return ledgers;
}

/** Returns every group of every quota in `policy`, with the usage in its ledger. */
export async function readGroups(client: KubeClient, policy: PolicyStore): Promise<GroupDescription[]> {
  if (policy.count("classquotas") === 0) return [];
  const ledgers = await listLedgers(client);
  return policy
    .list("classquotas")
    .flatMap((quota) =>
      Array.from(listGroupNames(policy, quota), (group) =>
        describeLedger(quota, group, ledgers.get(getLedgerName(quota, group))),
      ),
    );
}

/** Returns the highest percentage among `limits`. A limit of zero that is in use ranks above all others. */
export function getHighestPercent(limits: readonly LimitDescription[]): number {
  return Math.max(
    0,
    ...limits.map(({ percentUsed, isExceeded }) => percentUsed ?? (isExceeded ? Number.MAX_VALUE : 0)),
  );
}

/** Returns `groups` with the fullest first, then by quota and group. */
export function sortGroups<T extends GroupDescription>(groups: readonly T[]): T[] {
  const getKey = ({ quota, group }: T): string => `${quota} ${group}`;
  return groups.toSorted(
    (a, b) => getHighestPercent(b.limits) - getHighestPercent(a.limits) || compareStrings(getKey(a), getKey(b)),
  );
}
