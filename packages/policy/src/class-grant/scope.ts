// The namespaces in which a ClassGrant applies.
import { compareByName } from "../compare.ts";
import { memoizeByRevision, type PolicyStore } from "../policy-store.ts";
import { type ClassGrantEntry, isValidGrant } from "../resources/class-grant.ts";
import type { NamespaceEntry } from "../resources/namespace.ts";
import { matchesLabelSelector } from "../selector.ts";
import { toTerms } from "../selector-index.ts";

const getNamespaceIndex = memoizeByRevision(
  (policy) => ({
    all: policy.listNamespaces(),
    /** By label key and value. A key is indexed when it is first needed. */
    byLabel: new Map<string, Map<string | undefined, NamespaceEntry[]>>(),
  }),
  { includeNamespaces: true },
);

/** True if `grant` is valid, and `namespace` matches each of its `namespaces`, `tenants` and `namespaceSelector`. */
export function matchesGrantScope(grant: ClassGrantEntry, namespace: NamespaceEntry): boolean {
  return (
    isValidGrant(grant) && (grant.namespaces?.includes(namespace.name) ?? true) && matchesGrantFilters(grant, namespace)
  );
}

/** Like `matchesGrantScope`, for a valid `grant` and a `namespace` that is known to match its `namespaces`. */
export function matchesGrantFilters(
  { tenants, namespaceSelector }: ClassGrantEntry,
  { tenant, labels, closed }: Omit<NamespaceEntry, "name">,
): boolean {
  return (
    (tenants === undefined || (tenant !== null && tenants.includes(tenant))) &&
    // A namespace over a limit has lost its labels, and so would match NotIn and DoesNotExist.
    (namespaceSelector === undefined || (closed === undefined && matchesLabelSelector(namespaceSelector, labels)))
  );
}

/** Returns the existing namespaces in the scope of `grant`, sorted by name, whether or not it has expired. */
export function listGrantedNamespaces(policy: PolicyStore, grant: ClassGrantEntry): NamespaceEntry[] {
  if (!isValidGrant(grant)) return [];
  const names = grant.namespaces ?? grant.tenants?.flatMap((tenant) => [...policy.getTenantNamespaces(tenant)]);
  const candidates =
    names?.flatMap((name) => policy.getNamespace(name) ?? []) ?? findSelectorCandidates(policy, grant).flat();
  return candidates.filter((namespace) => matchesGrantFilters(grant, namespace)).sort(compareByName);
}

/** Returns the number of namespaces that `listGrantedNamespaces` examines, without examining them. */
export function countGrantCandidates(policy: PolicyStore, grant: ClassGrantEntry): number {
  const { namespaces, tenants } = grant;
  if (namespaces) return namespaces.length;
  if (tenants) return tenants.reduce((count, tenant) => count + policy.getTenantNamespaces(tenant).size, 0);
  return findSelectorCandidates(policy, grant).reduce((count, { length }) => count + length, 0);
}

/** Returns disjoint lists that together contain each namespace that the selector of `grant` matches. */
function findSelectorCandidates(policy: PolicyStore, { namespaceSelector }: ClassGrantEntry): NamespaceEntry[][] {
  const { all, byLabel } = getNamespaceIndex(policy);
  const term = toTerms(namespaceSelector).find(({ operator }) => operator === "In");
  if (term === undefined) return [all];
  const byValue = byLabel.getOrInsertComputed(term.key, (key) => Map.groupBy(all, ({ labels }) => labels[key]));
  return Array.from(new Set(term.values), (value) => byValue.get(value) ?? []);
}
