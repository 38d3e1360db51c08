// A member's new namespace gets its Tenant's namespace labels, and may have no other value for them.
import { formatFieldPath, type JsonObject, quote, type TenantEntry } from "@classgate/policy";
import type { NamespaceViolation } from "./membership.ts";

/** Returns `labels` without those that `tenant` sets to the same value, which therefore are not the member's choice. */
export function omitTenantLabels(tenant: TenantEntry | undefined, labels: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(labels).filter(([key, value]) => tenant?.namespaceLabels?.[key] !== value));
}

/** Returns a violation if `labels` lack a namespace label of `tenant`, or if those are invalid. */
export function checkTenantLabels(
  { name, namespaceLabels }: TenantEntry,
  labels: JsonObject,
): NamespaceViolation | undefined {
  if (namespaceLabels === null) {
    const message = `Tenant ${quote(name)} has invalid spec.namespaceOptions.additionalMetadata.labels. Ask an administrator to correct them.`;
    return { rule: "tenantLabels", field: "metadata.labels", message };
  }
  const [key, value] = Object.entries(namespaceLabels ?? {}).find((entry) => labels[entry[0]] !== entry[1]) ?? [];
  if (key === undefined) return undefined;
  const message = `Namespaces of tenant ${quote(name)} must have the label ${key}=${value}.`;
  return { rule: "tenantLabels", field: formatFieldPath(["metadata", "labels", key]), message };
}
