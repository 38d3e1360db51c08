// A permanent grant lets a pod start while Classgate is down. A quota that fails closed takes that away again.
import { listGrantedNamespaces } from "../class-grant/scope.ts";
import type { PolicyStore } from "../policy-store.ts";
import { type ClassGrantEntry, isValidGrant } from "../resources/class-grant.ts";
import { type ClassQuotaEntry, failsClosed } from "../resources/class-quota.ts";
import type { NamespaceEntry } from "../resources/namespace.ts";
import type { ValidationWarning } from "../rules/validation.ts";
import { quote } from "../text.ts";
import { quotaKinds } from "./kinds.ts";
import { getQuotaGroup, matchesClasses } from "./match.ts";

/** Returns a warning for each of `quotas` that fails closed for a class and a namespace of a permanent one of `grants`. */
export function getCoveredGrantWarnings(
  policy: PolicyStore,
  quotas: readonly ClassQuotaEntry[],
  grants: readonly ClassGrantEntry[],
): ValidationWarning[] {
  const permanentGrants = grants.filter((grant) => isValidGrant(grant) && grant.expires === undefined);
  return quotas.filter(failsClosed).flatMap((quota) =>
    permanentGrants.flatMap((grant) => {
      const coveredClass = findCoveredClass(policy, quota, grant);
      const isSelected = (namespace: NamespaceEntry): boolean =>
        getQuotaGroup(quota, namespace, policy.excludedNamespaces) !== undefined;
      const namespace = coveredClass && listGrantedNamespaces(policy, grant).find(isSelected);
      if (!namespace) return [];
      const subject = `ClassQuota ${quote(quota.name)} covers ${coveredClass} in namespace ${quote(namespace.name)}`;
      const effect = `so the permanent ClassGrant ${quote(grant.name)} does not work there while Classgate is down`;
      return { text: `${subject}, ${effect}. Set failurePolicy: Ignore, or do not select that namespace` };
    }),
  );
}

function findCoveredClass(policy: PolicyStore, quota: ClassQuotaEntry, grant: ClassGrantEntry): string | undefined {
  for (const item of quota.items) {
    const { kind, resource } = quotaKinds[item.key].kind;
    const isCovered = (name: string): boolean => matchesClasses(item, [name], policy.get(resource, name)?.value);
    const name = grant.classes[resource]?.find(isCovered);
    if (name !== undefined) return `${kind} ${quote(name)}`;
  }
  return undefined;
}
