// The rules that a caller may see: those of the Tenants that they own, and a ServiceAccount's own namespace's.
import {
  type ClassKind,
  type PolicyStore,
  resolveNamespace,
  resolveTenantNamespaces,
  type TenantResolution,
} from "@classgate/policy";
import { getServiceAccountNamespace, type User } from "./auth/user.ts";

export interface Membership extends TenantResolution {
  /** The Tenant's name, or the namespace's name if it has no Tenant. */
  readonly name: string;
  /** Whether it is a ServiceAccount's own namespace, and so has one default. */
  readonly isOwnNamespace: boolean;
}

export function listMemberships(policy: PolicyStore, user: User, kind: ClassKind, now: number): Membership[] {
  const namespace = policy.getNamespace(getServiceAccountNamespace(user) ?? "");
  const owned = policy.findVisibleTenants(user).map((tenant) => ({
    name: tenant.name,
    isOwnNamespace: false,
    ...resolveTenantNamespaces(policy, tenant, kind, now),
  }));
  const general = namespace && resolveNamespace(policy, namespace, kind, now);
  if (!namespace || general?.status !== "governed") return owned;

  const name = namespace.tenant ?? namespace.name;
  const asOwner = owned.find((membership) => membership.name === namespace.tenant);
  const ownMembership = {
    name,
    isOwnNamespace: true,
    general,
    namespacesByResolution: asOwner?.namespacesByResolution ?? new Map([[general, [namespace.name]]]),
  };
  return [ownMembership, ...owned.filter((membership) => membership !== asOwner)];
}

/** Returns a string that is equal for `memberships` that produce the same view. */
export function getMembershipSignature(memberships: readonly Membership[]): string {
  return JSON.stringify(
    memberships.map(({ name, isOwnNamespace, general, namespacesByResolution }) => [
      name,
      isOwnNamespace,
      general.fingerprint,
      Array.from(namespacesByResolution, ([{ fingerprint }, namespaces]) => [
        fingerprint,
        namespacesByResolution.size > 1 && namespaces,
      ]),
    ]),
  );
}
