// Finds the ClassQuotas under `deny` that a proposal removes or relaxes.
import {
  type ClassQuotaEntry,
  describeClassMatcher,
  getQuotaGroup,
  type NamespaceEntry,
  type PolicyStore,
  parseQuantity,
} from "@classgate/policy";
import type { PolicyComparison } from "./compare.ts";

export interface LoosenedQuota {
  name: string;
  /** Such as `is deleted`, or `PriorityClass "gold": count 20 -> 40`. */
  change: string;
  namespaces: string[];
}

/** Returns each relaxation of a quota, in the namespace `namespaceFilter` or else in all. */
export function findLoosenedQuotas(
  { live, proposed }: PolicyComparison,
  namespaceFilter: string | undefined,
): LoosenedQuota[] {
  const namespaces = live.policy.listNamespaces().filter(({ name }) => name === (namespaceFilter ?? name));
  const getGroup = (policy: PolicyStore, quota: ClassQuotaEntry, namespace: NamespaceEntry): string | undefined =>
    getQuotaGroup(quota, policy.getNamespace(namespace.name) ?? namespace, policy.excludedNamespaces);
  return live.policy.list("classquotas").flatMap((before) => {
    if (before.enforcement !== "deny") return [];
    const after = proposed.policy.get("classquotas", before.name);
    const specChanges = after ? listSpecChanges(before, after) : ["is deleted"];
    const namespacesByChange = new Map<string, string[]>();
    for (const namespace of namespaces) {
      if (getGroup(live.policy, before, namespace) === undefined) continue;
      const isDeselected = after !== undefined && getGroup(proposed.policy, after, namespace) === undefined;
      for (const change of isDeselected ? ["no longer applies"] : specChanges)
        namespacesByChange.getOrInsert(change, []).push(namespace.name);
    }
    return Array.from(namespacesByChange, ([change, names]) => ({
      name: before.name,
      change,
      namespaces: names.sort(),
    }));
  });
}

function listSpecChanges(before: ClassQuotaEntry, after: ClassQuotaEntry): string[] {
  if (after.enforcement !== "deny") return [`enforcement deny -> ${after.enforcement}`];
  const limitChanges = before.items.flatMap((item) => {
    const hard = after.items.find(({ id }) => id === item.id)?.hard ?? {};
    return Object.entries(item.hard).flatMap(([resource, limit]) => {
      const proposedLimit = hard[resource];
      if (proposedLimit !== undefined && (parseQuantity(proposedLimit) ?? 0n) <= (parseQuantity(limit) ?? 0n))
        return [];
      return `${describeClassMatcher(item)}: ${resource} ${limit} -> ${proposedLimit ?? "<none>"}`;
    });
  });
  // Each new group gets the full limits.
  const isRegrouped = after.groupBy !== undefined && after.groupBy !== before.groupBy;
  return [...(isRegrouped ? [`groupBy ${before.groupBy ?? "<none>"} -> ${after.groupBy}`] : []), ...limitChanges];
}
