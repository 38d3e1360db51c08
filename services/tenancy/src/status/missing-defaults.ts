import { OUTAGES, type PolicyStore, quote, type TenantEntry } from "@classgate/policy";

/** Returns a message for each default in `rules` whose class does not exist. */
export function listMissingDefaults(
  policy: PolicyStore,
  rules: TenantEntry["rules"],
  owner: "Tenant" | "ClassPolicy",
): string[] {
  return policy.classKinds.flatMap((kind) => {
    const rule = rules[kind.resource];
    if (rule === undefined || kind.nameOnly || policy.get(OUTAGES, kind.resource)) return [];
    return [...policy.compile(kind, rule, owner).listDefaults()]
      .filter(({ name }) => policy.get(kind.resource, name) === undefined)
      .map(({ name }) => `the default ${kind.kind} ${quote(name)} does not exist`);
  });
}
