// Turns each Tenant and ClassPolicy into blocks with a plain namespace selector.
import {
  type Block,
  type ClassKind,
  type ClassPolicyEntry,
  canSelect,
  compareByName,
  comparePolicies,
  findStoredRule,
  getApplicableBlocks,
  getCachedDigest,
  type PolicyStore,
  replacesFallbacks,
  SelectorIndex,
  type SelectorTerms,
  type TenantEntry,
  toTerms,
  validateLabelValue,
} from "@classgate/policy";
import { routeLimits } from "./limits.ts";
import type { Yield } from "./time-slice.ts";

export type ScopeOwner = TenantEntry | ClassPolicyEntry;

/** Blocks of one Tenant or ClassPolicy, and the namespaces in which they apply. */
export interface Scope {
  readonly owner: ScopeOwner;
  readonly isTenant: boolean;
  readonly terms: SelectorTerms;
  /** False if `terms` select more Tenants than the owner does, because their names exceeded a limit. */
  readonly isExact: boolean;
  readonly blocks: readonly Block[];
  /** Equal for scopes with equal blocks. */
  readonly blocksDigest: string;
}

/** The Tenants and policies of one plan. A plan yields to the event loop, during which the store can change. */
export interface RuleSnapshot {
  readonly policy: PolicyStore;
  /** The Tenants that routes name, by name. Any other value of the tenant label calls the webhook. */
  readonly tenants: readonly TenantEntry[];
  /** In the order of precedence of their defaults. */
  readonly policies: readonly ClassPolicyEntry[];
}

export function createRuleSnapshot(policy: PolicyStore): RuleSnapshot {
  const grants = policy.list("classgrants");
  const grantees = new Set([
    ...grants.flatMap(({ tenants = [] }) => tenants),
    ...grants.flatMap(({ namespaces = [] }) => namespaces.map((name) => policy.getNamespace(name)?.tenant)),
  ]);
  let remainingBytes: number = routeLimits.tenantBytes;
  // If not all names fit, the Tenants that hold a grant come first: the network add-on may be one.
  const tenants = policy
    .listTenants()
    .sort((a, b) => Number(grantees.has(b.name)) - Number(grantees.has(a.name)) || compareByName(a, b))
    .filter(({ name }) => {
      remainingBytes -= name.length + '"",'.length;
      return remainingBytes >= 0 && validateLabelValue(name, []).length === 0;
    })
    .sort(compareByName);
  return { policy, tenants, policies: policy.list("classpolicies").filter(canSelect).sort(comparePolicies) };
}

/** Returns the scopes of all Tenants, followed by those of the policies by the precedence of their defaults. */
export async function createScopes(snapshot: RuleSnapshot, yieldIfDue: Yield): Promise<Scope[]> {
  const { policy, tenants, policies } = snapshot;
  const key = policy.tenantLabel;
  const listBlocks = (owner: ScopeOwner, scope: Parameters<typeof getApplicableBlocks>[1]): Block[] =>
    policy.classKinds
      .filter(({ resource }) => findStoredRule(owner.rules, resource))
      .flatMap((kind) => getApplicableBlocks(policy, scope, kind, undefined));
  const tenantSelectors = new SelectorIndex(
    policies.flatMap((entry) => (entry.tenantSelector ? { entry, terms: toTerms(entry.tenantSelector) } : [])),
  );
  const selectedTenants = new Map<ClassPolicyEntry, string[]>();
  const overridingTenants = new Map<ClassKind, Set<string>>();
  const scopes: Scope[] = [];
  for (const tenant of tenants) {
    const blocks = listBlocks(tenant, { tenant, policies: [] });
    for (const { rule } of blocks.filter(replacesFallbacks))
      overridingTenants.getOrInsertComputed(rule.kind, () => new Set()).add(tenant.name);
    for (const { entry } of tenantSelectors.find(tenant.labels ?? {}))
      selectedTenants.getOrInsert(entry, []).push(tenant.name);
    scopes.push(createScope(tenant, true, [{ key, operator: "In", values: [tenant.name] }], blocks));
    await yieldIfDue();
  }

  const budget = { remainingBytes: routeLimits.expandedTenantBytes };
  for (const entry of policies) {
    const selected = entry.tenantSelector && (selectedTenants.get(entry) ?? []);
    const blocks = listBlocks(entry, { tenant: undefined, policies: [entry] });
    const groups = Map.groupBy(blocks, ({ rule }) => (entry.fallback ? overridingTenants.get(rule.kind) : undefined));
    for (const [overriding, group] of groups) {
      const { tenantTerms, isExact } = fitTenantTerms(snapshot, selected, overriding, budget);
      const terms = [...toTerms(entry.namespaceSelector ?? {}), ...tenantTerms];
      if (tenantTerms.every(({ values }) => values?.length !== 0))
        scopes.push({ ...createScope(entry, false, terms, group), isExact });
    }
    await yieldIfDue();
  }
  return scopes;
}

/** Returns `createTenantTerms` and charges its names to `budget`. Once that is spent, the terms select every Tenant. */
function fitTenantTerms(
  snapshot: RuleSnapshot,
  selected: readonly string[] | undefined,
  overriding: ReadonlySet<string> | undefined,
  budget: { remainingBytes: number },
): { tenantTerms: SelectorTerms; isExact: boolean } {
  if (budget.remainingBytes <= 0 && (selected || overriding))
    return { tenantTerms: selected ? [{ key: snapshot.policy.tenantLabel, operator: "Exists" }] : [], isExact: false };
  const tenantTerms = createTenantTerms(snapshot, selected, overriding);
  budget.remainingBytes -= tenantTerms.flatMap(({ values = [] }) => values).join('","').length;
  return { tenantTerms, isExact: true };
}

function createScope(owner: ScopeOwner, isTenant: boolean, terms: SelectorTerms, blocks: readonly Block[]): Scope {
  const digests = blocks.map(({ rule }) => rule.kind.key + getCachedDigest(rule.source));
  return { owner, isTenant, terms, isExact: true, blocks, blocksDigest: [isTenant, ...digests].join() };
}

/**
 * Returns the terms on the tenant label that select the `selected` Tenants, or without that list any namespace, less the
 * `overriding` Tenants. They may list the other Tenants instead, because a Tenant that is in no list calls the webhook.
 */
function createTenantTerms(
  { policy: { tenantLabel: key }, tenants }: RuleSnapshot,
  selected: readonly string[] | undefined,
  overriding: ReadonlySet<string> = new Set(),
): SelectorTerms {
  const exclude = (values: readonly string[]): SelectorTerms =>
    values.length > 0 ? [{ key, operator: "NotIn", values }] : [];
  if (!selected) return exclude([...overriding]);
  const included = new Set(selected.filter((name) => !overriding.has(name)));
  if (2 * included.size < tenants.length) return [{ key, operator: "In", values: [...included] }];
  return [{ key, operator: "Exists" }, ...exclude(tenants.flatMap(({ name }) => (included.has(name) ? [] : name)))];
}
