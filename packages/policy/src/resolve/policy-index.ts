import type { ClassPolicyEntry } from "../resources/class-policy.ts";
import type { TenantEntry } from "../resources/tenant.ts";
import { type Labels, matchesLabelSelector } from "../selector.ts";
import { requiresLabel, SelectorIndex, toTerms } from "../selector-index.ts";

/** Returns a function that lists the `policies` which select a namespace with `labels` of `tenant`, in their order. */
export function createPolicyFinder(
  policies: readonly ClassPolicyEntry[],
): (labels: Labels, tenant: TenantEntry | undefined) => ClassPolicyEntry[] {
  const items = policies.map((entry, index) => ({ entry, index, terms: toTerms(entry.namespaceSelector ?? {}) }));
  const { byTenant = [], byNamespace = [] } = Object.groupBy(items, ({ entry, terms }) =>
    entry.tenantSelector && !terms.some(requiresLabel) ? "byTenant" : "byNamespace",
  );
  const namespaceIndex = new SelectorIndex(byNamespace);
  const tenantIndex = new SelectorIndex(
    byTenant.map((item) => ({ ...item, terms: toTerms(item.entry.tenantSelector) })),
  );
  return (labels, tenant) => {
    const selectsTenant = ({ entry: { tenantSelector } }: (typeof items)[number]): boolean =>
      tenantSelector === undefined ||
      (tenant !== undefined && matchesLabelSelector(tenantSelector, tenant.labels ?? {}));
    const selectsLabels = ({ entry }: (typeof items)[number]): boolean =>
      matchesLabelSelector(entry.namespaceSelector ?? {}, labels);
    return [
      ...namespaceIndex.find(labels).filter(selectsTenant),
      ...(tenant ? tenantIndex.find(tenant.labels ?? {}).filter(selectsLabels) : []),
    ]
      .sort((a, b) => a.index - b.index)
      .map(({ entry }) => entry);
  };
}
