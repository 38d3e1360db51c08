// Finds the Tenant, policies and grants that apply to a namespace, for every class kind.

import * as z from "zod/mini";
import { matchesGrantFilters } from "../class-grant/scope.ts";
import { compareByName } from "../compare.ts";
import { EXEMPT_LABEL } from "../labels.ts";
import { memoizeByRevision, type PolicyStore } from "../policy-store.ts";
import { type ClassGrantEntry, isValidGrant } from "../resources/class-grant.ts";
import type { ClassPolicyEntry } from "../resources/class-policy.ts";
import type { NamespaceEntry } from "../resources/namespace.ts";
import type { TenantEntry } from "../resources/tenant.ts";
import { getCanonicalSelectorSchema } from "../selector.ts";
import { SelectorIndex, type SelectorTerms, toTerms } from "../selector-index.ts";
import { createPolicyFinder } from "./policy-index.ts";
import type { NamespaceStatus } from "./resolution.ts";

export interface RuleScope {
  readonly status: NamespaceStatus;
  readonly tenant: TenantEntry | undefined;
  /** By highest weight, then by name. */
  readonly policies: readonly ClassPolicyEntry[];
  /** Expired ones included, the longest-lived first. */
  readonly grants: readonly ClassGrantEntry[];
}

const getGrantIndex = memoizeByRevision((policy) => {
  const byNamespace = new Map<string, ClassGrantEntry[]>();
  const byTenant = new Map<string, ClassGrantEntry[]>();
  const selecting: { grant: ClassGrantEntry; terms: SelectorTerms }[] = [];
  for (const grant of policy.list("classgrants").filter(isValidGrant)) {
    const { namespaces, tenants, namespaceSelector } = grant;
    const index = namespaces ? byNamespace : byTenant;
    for (const name of namespaces ?? tenants ?? []) index.getOrInsert(name, []).push(grant);
    if (!namespaces && !tenants && namespaceSelector) selecting.push({ grant, terms: toTerms(namespaceSelector) });
  }
  return { byNamespace, byTenant, bySelector: new SelectorIndex(selecting) };
});

/** An index of the usable policies and grants, for lookup by namespace. */
export class ScopeIndex {
  readonly #policy: PolicyStore;
  readonly #policies: readonly ClassPolicyEntry[];
  readonly #findPolicies: ReturnType<typeof createPolicyFinder>;
  readonly #grantIndex: ReturnType<typeof getGrantIndex>;

  /** `candidate` replaces the stored ClassPolicy of its name, if there is one. */
  constructor(policy: PolicyStore, candidate?: ClassPolicyEntry) {
    this.#policy = policy;
    this.#policies = policy
      .list("classpolicies")
      .filter(({ name }) => name !== candidate?.name)
      .concat(candidate ?? [])
      .filter(canSelect)
      .sort(comparePolicies);
    this.#findPolicies = createPolicyFinder(this.#policies);
    this.#grantIndex = getGrantIndex(policy);
  }

  getNamespaceScope(namespace: NamespaceEntry): RuleScope {
    const { labels, closed, tenant: tenantName } = namespace;
    const exclusion = getExclusion(this.#policy, namespace);
    if (exclusion) return createEmptyScope(exclusion);
    const tenant = tenantName === null ? undefined : this.#policy.getTenant(tenantName);
    if (tenantName !== null && tenant === undefined) return createEmptyScope("tenantMissing");
    // The labels that a deny-all namespace lacks could have matched any selector.
    const policies = closed ? this.#policies : this.#findPolicies(labels, tenant);
    if (tenant === undefined && policies.length === 0) return createEmptyScope("unselected");
    return { status: "governed", tenant, policies, grants: this.#findGrants(namespace) };
  }

  /** Returns the scope of a namespace that has only the label of `tenant`, and that no grant names. */
  getTenantScope(tenant: TenantEntry): RuleScope {
    const labels = { [this.#policy.tenantLabel]: tenant.name };
    const policies = this.#findPolicies(labels, tenant);
    return {
      status: "governed",
      tenant,
      policies,
      grants: this.#findGrants({ name: "", tenant: tenant.name, labels }),
    };
  }

  #findGrants(namespace: NamespaceEntry): ClassGrantEntry[] {
    const { byNamespace, byTenant, bySelector } = this.#grantIndex;
    const getExpiry = ({ expires }: ClassGrantEntry): number => expires ?? Number.MAX_SAFE_INTEGER;
    return [
      ...(byNamespace.get(namespace.name) ?? []),
      ...(byTenant.get(namespace.tenant ?? "") ?? []),
      ...bySelector.find(namespace.labels).map(({ grant }) => grant),
    ]
      .filter((grant) => matchesGrantFilters(grant, namespace))
      .sort((a, b) => getExpiry(b) - getExpiry(a) || compareByName(a, b));
  }
}

/** Returns why no rule can apply in a namespace, whatever the rules are. */
export function getExclusion(policy: PolicyStore, { name, labels }: NamespaceEntry): "excluded" | "exempt" | undefined {
  if (policy.excludedNamespaces.includes(name)) return "excluded";
  return Object.hasOwn(labels, EXEMPT_LABEL) ? "exempt" : undefined;
}

/** Orders policies by the precedence of their defaults: by highest weight, and then by name. */
export function comparePolicies(a: ClassPolicyEntry, b: ClassPolicyEntry): number {
  return b.weight - a.weight || compareByName(a, b);
}

const selectable = new WeakMap<ClassPolicyEntry, boolean>();

/** False only for an entry that another release parsed, with a selector that is null or in an unknown form. */
export function canSelect(entry: ClassPolicyEntry): boolean {
  return selectable.getOrInsertComputed(entry, ({ namespaceSelector, tenantSelector = {} }) =>
    [namespaceSelector, tenantSelector].every(
      (selector) => z.safeParse(getCanonicalSelectorSchema(), selector).success,
    ),
  );
}

function createEmptyScope(status: NamespaceStatus): RuleScope {
  return { status, tenant: undefined, policies: [], grants: [] };
}
