// Warnings and denials for the deletion of a class or a Tenant.

import type { ClassKind } from "./kinds/kind.ts";
import type { PolicyStore } from "./policy-store.ts";
import { describeBlockOwners } from "./rules/owners.ts";
import { listDefaultNames } from "./rules/rule.ts";
import { formatTruncatedList, quote } from "./text.ts";

const MAX_LISTED_NAMES = 5;

/** Returns a warning for the deletion of the class `name`, if it is a default or a retired class's successor. */
export function getClassDeletionWarning(policy: PolicyStore, kind: ClassKind, name: string): string | undefined {
  const owners = describeBlockOwners(policy, kind.resource, (rule) => listDefaultNames(rule).includes(name));
  const retired = policy
    .listClasses(kind.resource)
    .flatMap((entry) => (entry.replacedBy === name ? quote(entry.name) : []));
  const successor =
    retired.length > 0 ? [`${kind.kind} ${quote(name)} is the successor of ${formatNames(retired)}.`] : [];
  if (owners === "") return successor[0];
  const effect = kind.derivedFields ? "Pods that need it are denied" : "Objects that name no class still get its name";
  return [
    `${kind.kind} ${quote(name)} is the default of ${owners}. ${effect} until that is changed.`,
    ...successor,
  ].join(" ");
}

/** Returns the namespaces that Kubernetes would garbage-collect with `tenant`, since their ownerReferences name it. */
export function listOwnedNamespaces(policy: PolicyStore, tenant: string): string[] {
  return policy
    .listNamespaces()
    .flatMap(({ name, ownedBy }) => (ownedBy?.includes(tenant) ? [name] : []))
    .sort();
}

export function formatTenantDeletionDenial(tenant: string, owned: readonly string[]): string {
  const cause = `Deleting Tenant ${quote(tenant)} would delete the namespaces that it owns: ${formatNames(owned.map(quote))}.`;
  return `${cause} Remove it from their metadata.ownerReferences first, or delete them.`;
}

function formatNames(items: readonly string[]): string {
  return formatTruncatedList(items, MAX_LISTED_NAMES);
}
