import {
  describeResolution,
  getQuotaGroup,
  type NamespaceEntry,
  type PolicyStore,
  resolveNamespace,
} from "@classgate/policy";

/** Returns a string that differs between two policies if their rules, defaults, grants or quotas for `namespace` differ. */
export function getRuleSignature(policy: PolicyStore, namespace: NamespaceEntry, now: number): string {
  const kinds = policy.classKinds.flatMap((kind) => {
    const resolution = resolveNamespace(policy, namespace, kind, now);
    if (!resolution.governed) return [];
    const { classes, default: defaultClass } = describeResolution(resolution);
    return {
      blocks: resolution.blocks.map(({ origin, rule }) => [origin, rule.source]),
      grants: resolution.grants.map(({ name, classes, expires, serviceAccounts }) => [
        name,
        classes,
        expires,
        serviceAccounts,
      ]),
      allowed: classes.filter(({ allowed }) => allowed).map(({ name }) => name),
      defaultClass,
    };
  });
  const quotas = policy
    .list("classquotas")
    .filter((quota) => getQuotaGroup(quota, namespace, policy.excludedNamespaces) !== undefined)
    .map(({ name, groupBy, enforcement, failurePolicy, items }) =>
      JSON.stringify([name, groupBy, enforcement, failurePolicy, items]),
    );
  const tenant = namespace.tenant === null ? undefined : policy.getTenant(namespace.tenant);
  return JSON.stringify([tenant?.uid, tenant?.generation, kinds, quotas.sort()]);
}
