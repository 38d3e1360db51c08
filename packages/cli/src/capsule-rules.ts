// Messages about class rules under a Tenant's `spec.rules`, which Capsule enforces and Classgate does not.
import { findCapsuleRules, type NamespaceEntry, type PolicyStore, quote } from "@classgate/policy";
import { formatCount, formatNames } from "./terminal/print.ts";

/** Returns the sorted names of the Tenants that have a class rule under `spec.rules` for one of `namespaces`. */
export function findTenantsWithCapsuleRules(policy: PolicyStore, namespaces: readonly NamespaceEntry[]): string[] {
  const selected = namespaces.filter((namespace) => findCapsuleRules(policy, namespace).length > 0);
  return [...new Set(selected.map(({ tenant }) => tenant as string))].sort();
}

export function describeTenantsWithCapsuleRules(names: readonly string[]): string {
  const subject = `Classgate does not evaluate the class rules under spec.rules of ${formatCount(names.length, "Tenant")}`;
  return `${subject}, so Capsule may deny or replace classes that pass here: ${formatNames(names)}.`;
}

/** `fields` are the rules of `tenant` that cover `classKind`, such as `spec.rules[0]`. */
export function describeCapsuleRules(tenant: string, classKind: string, fields: readonly string[]): string {
  const subject = `Tenant ${quote(tenant)} has ${classKind} rules in ${formatNames(fields)}`;
  return `${subject}, which Classgate does not evaluate, so Capsule may deny or replace the class`;
}
