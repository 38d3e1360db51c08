// Which roles a Tenant's owners get in its namespaces. An owner with no clusterRoles gets the default two, and a role
// that the operator has not listed is never granted.
import type { k8s } from "@classgate/kube";
import { type Owner, validateDnsSubdomain } from "@classgate/policy";

const RBAC_GROUP = "rbac.authorization.k8s.io";
const NAMESPACE_OWNER = "classgate-namespace-owner";
/** Capsule's role for the same purpose, which its CRD writes into every owner. */
const CAPSULE_DELETER = "capsule-namespace-deleter";

export const DEFAULT_ROLES: readonly string[] = ["admin", NAMESPACE_OWNER];

/** As the API server stores it, so that the two can be compared. */
export type RbacSubject = k8s.RbacV1Subject;

export interface RoleAssignments {
  /** Subjects by ClusterRole. */
  readonly granted: ReadonlyMap<string, readonly RbacSubject[]>;
  /** The roles that owners name and cannot have. */
  readonly withheld: readonly string[];
}

export function assignRoles(owners: readonly Owner[], allowedRoles: readonly string[]): RoleAssignments {
  const subjectsByRole = new Map<string, Map<string, RbacSubject>>();
  const withheld = new Set<string>();
  for (const owner of owners) {
    for (const requestedRole of owner.clusterRoles ?? DEFAULT_ROLES) {
      const role =
        requestedRole === CAPSULE_DELETER && !allowedRoles.includes(requestedRole) ? NAMESPACE_OWNER : requestedRole;
      if (allowedRoles.includes(role)) {
        subjectsByRole.getOrInsert(role, new Map()).set(`${owner.kind}:${owner.name}`, toRbacSubject(owner));
      } else if (owner.clusterRoles && requestedRole !== CAPSULE_DELETER) withheld.add(role);
    }
  }
  const granted = new Map([...subjectsByRole].map(([role, subjects]) => [role, [...subjects.values()]]));
  return { granted, withheld: [...withheld] };
}

function toRbacSubject({ kind, name }: Owner): RbacSubject {
  if (kind !== "ServiceAccount") return { kind, apiGroup: RBAC_GROUP, name };
  const [, , namespace = "", account = ""] = name.split(":");
  // The API server would reject the whole binding for one invalid account name, and every other owner with it.
  if (validateDnsSubdomain(account, []).length > 0) return { kind: "User", apiGroup: RBAC_GROUP, name };
  return { kind, name: account, namespace };
}
