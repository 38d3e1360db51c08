import {
  type ClassKind,
  classPolicies,
  compareByName,
  compareStrings,
  describeResolution,
  getNamespaceScope,
  type NamespaceEntry,
  type PolicyStore,
  type Resolution,
  resolveNamespace,
  resolveTenant,
  type TenantEntry,
} from "@classgate/policy";
import { getNamespaceFingerprint } from "@classgate/scanner";

export interface PastPolicyFilter {
  tenant?: string | undefined;
  namespace?: string | undefined;
  /** Only where this class could be used. */
  class?: string | undefined;
}

interface NamespaceGroup {
  readonly tenant: TenantEntry | undefined;
  /** A representative namespace. If undefined, the rules are resolved for the Tenant. */
  readonly sample: NamespaceEntry | undefined;
  readonly namespaces: string[];
}

/** Returns one record for each Tenant, or for each set of namespaces that policies and grants treat alike. */
export function listPastRecords(policy: PolicyStore, now: number, filter: PastPolicyFilter) {
  return groupNamespaces(policy, now, filter)
    .sort((a, b) => compareStrings(a.tenant?.name ?? "", b.tenant?.name ?? ""))
    .map(({ tenant, sample, namespaces }) => {
      const resolveKind = (kind: ClassKind): Resolution =>
        sample ? resolveNamespace(policy, sample, kind, now) : resolveTenant(policy, tenant as TenantEntry, kind, now);
      const classes = policy.classKinds
        .flatMap((kind) => summarizeResolution(resolveKind(kind)))
        .filter(({ allowed }) => filter.class === undefined || allowed.includes(filter.class));
      const { name = null, generation = null, owners = [] } = tenant ?? {};
      return { tenant: name, generation, owners, namespaces, classes };
    })
    .filter(({ classes }) => filter.class === undefined || classes.length > 0);
}

function groupNamespaces(policy: PolicyStore, now: number, filter: PastPolicyFilter): NamespaceGroup[] {
  const matchesTenant = (tenant: TenantEntry | undefined): boolean => (filter.tenant ?? tenant?.name) === tenant?.name;
  const hasPolicies = policy.count(classPolicies.resource) > 0;
  const groups = new Map<string, NamespaceGroup>();
  for (const namespace of policy.listNamespaces().sort(compareByName)) {
    if ((filter.namespace ?? namespace.name) !== namespace.name) continue;
    const { status: namespaceStatus, tenant, grants } = getNamespaceScope(policy, namespace, now);
    if (namespaceStatus !== "governed" || !matchesTenant(tenant)) continue;
    const needsOwnResolution = filter.namespace !== undefined || namespace.closed || hasPolicies || grants.length > 0;
    const key = JSON.stringify([tenant?.name, needsOwnResolution && getNamespaceFingerprint(policy, namespace, now)]);
    const sample = needsOwnResolution ? namespace : undefined;
    groups.getOrInsert(key, { tenant, sample, namespaces: [] }).namespaces.push(namespace.name);
  }
  const seen = new Set([...groups.values()].map(({ tenant }) => tenant));
  const empty =
    filter.namespace === undefined ? policy.listTenants().filter((it) => matchesTenant(it) && !seen.has(it)) : [];
  return [...groups.values(), ...empty.map((tenant) => ({ tenant, sample: undefined, namespaces: [] }))];
}

function summarizeResolution(resolution: Resolution) {
  const { classes, default: defaultClass, appliedDefault, enforcement } = describeResolution(resolution);
  if (classes.length === 0 && enforcement === null) return [];
  return {
    kind: resolution.kind.kind,
    default: defaultClass,
    appliedDefault,
    enforcement,
    allowed: classes.filter(({ allowed }) => allowed).map(({ name }) => name),
    policies: resolution.blocks.flatMap(({ origin }) => (origin.kind === "ClassPolicy" ? origin.name : [])),
    grants: resolution.grants.map(({ name }) => name),
  };
}
