import { compileDefinition } from "./class-definition/compile.ts";
import { ClassList } from "./class-list.ts";
import { compareByName } from "./compare.ts";
import { isClassResource } from "./kinds/custom.ts";
import type { ClassKind, ClassResource } from "./kinds/kind.ts";
import { classKinds } from "./kinds/table.ts";
import { DEFAULT_TENANT_LABEL } from "./labels.ts";
import { OwnerIndex, type UserInfo } from "./owner-index.ts";
import type { ClassEntry } from "./resources/class.ts";
import type { NamespaceEntry } from "./resources/namespace.ts";
import type { Entry, EntryOf, Resource } from "./resources/table.ts";
import type { TenantEntry } from "./resources/tenant.ts";
import { CompiledRule, type RuleOwnerKind } from "./rules/compiled-rule.ts";
import type { Rule } from "./rules/rule.ts";

/** The installation's settings that determine which rules apply. */
export interface PolicyStoreOptions {
  readonly tenantLabel?: string | undefined;
  /** Never governed, in addition to kube-system. */
  readonly excludedNamespaces?: readonly string[] | undefined;
}

/** Returns `compute`, cached until an entry changes. A change of a namespace counts only with `includeNamespaces`. */
export function memoizeByRevision<T>(
  compute: (policy: PolicyStore) => T,
  { includeNamespaces = false } = {},
): (policy: PolicyStore) => T {
  const cache = new WeakMap<PolicyStore, { revision: number; value: T }>();
  return (policy) => {
    const revision = policy.revision + (includeNamespaces ? policy.namespaceRevision : 0);
    const cached = cache.get(policy);
    if (cached?.revision === revision) return cached.value;
    const value = compute(policy);
    cache.set(policy, { revision, value });
    return value;
  };
}

/** The entries that requests are evaluated against. An entry must not be mutated once it is set. */
export class PolicyStore {
  readonly tenantLabel: string;
  readonly excludedNamespaces: readonly string[];
  /** Counts changes of every resource but namespaces, so that a derived value can detect that it is stale. */
  revision = 0;
  /** Counts changes of namespaces. */
  namespaceRevision = 0;
  readonly #entries = new Map<Resource, Map<string, Entry>>();
  readonly #classes = new Map<Resource, ClassList>(classKinds.map((kind) => [kind.resource, new ClassList(kind)]));
  #classKinds: readonly ClassKind[] | undefined;
  readonly #owners = new OwnerIndex(({ owners }) => owners);
  readonly #statusOwners = new OwnerIndex(({ statusOwners = [] }) => statusOwners);
  readonly #namespacesByTenant = new Map<string, Set<string>>();
  readonly #compiled = new WeakMap<ClassKind, WeakMap<Rule, CompiledRule>>();

  constructor({ tenantLabel = DEFAULT_TENANT_LABEL, excludedNamespaces = [] }: PolicyStoreOptions = {}) {
    this.tenantLabel = tenantLabel;
    this.excludedNamespaces = [...new Set(["kube-system", ...excludedNamespaces])];
  }

  /** The built-in kinds, and then those of the ClassDefinitions by name. The array is replaced when one changes. */
  get classKinds(): readonly ClassKind[] {
    this.#classKinds ??= [...classKinds, ...this.list("classdefinitions").sort(compareByName).map(compileDefinition)];
    return this.#classKinds;
  }

  findClassKind(resource: string): ClassKind | undefined {
    return this.classKinds.find((kind) => kind.resource === resource);
  }

  /** Adds or replaces the entry `name`, or removes it if `entry` is undefined. */
  set(resource: Resource, name: string, entry: Entry | undefined): void {
    if (resource === "tenants") {
      for (const index of [this.#owners, this.#statusOwners])
        index.replace(this.getTenant(name), entry as TenantEntry | undefined);
    }
    if (resource === "namespaces") {
      this.#moveNamespace(name, (entry as NamespaceEntry | undefined)?.tenant ?? null);
      this.namespaceRevision++;
    } else this.revision++;
    if (resource === "classdefinitions") this.#classKinds = undefined;
    if (isClassResource(resource)) this.getClassList(resource).set(name, entry as ClassEntry | undefined);
    const entries = this.#entries.getOrInsertComputed(resource, () => new Map());
    if (entry) entries.set(name, entry);
    else entries.delete(name);
  }

  #moveNamespace(name: string, tenant: string | null): void {
    const index = this.#namespacesByTenant;
    const previous = this.getNamespace(name)?.tenant ?? null;
    if (previous === tenant) return;
    if (previous !== null && index.get(previous)?.delete(name) && index.get(previous)?.size === 0)
      index.delete(previous);
    if (tenant !== null) index.getOrInsertComputed(tenant, () => new Set()).add(name);
  }

  get<R extends Resource>(resource: R, name: string): EntryOf<R> | undefined {
    return this.#entries.get(resource)?.get(name) as EntryOf<R> | undefined;
  }

  list<R extends Resource>(resource: R): EntryOf<R>[] {
    return [...(this.#entries.get(resource)?.values() ?? [])] as EntryOf<R>[];
  }

  count(resource: Resource): number {
    return this.#entries.get(resource)?.size ?? 0;
  }

  /** Returns a store with the same entries, which can be changed independently. */
  copy(options: PolicyStoreOptions = this): PolicyStore {
    const copy = new PolicyStore(options);
    for (const [resource, entries] of this.#entries) {
      for (const [name, entry] of entries) copy.set(resource, name, entry);
    }
    return copy;
  }

  getTenant(name: string): TenantEntry | undefined {
    return this.get("tenants", name);
  }

  getNamespace(name: string): NamespaceEntry | undefined {
    return this.get("namespaces", name);
  }

  listTenants(): TenantEntry[] {
    return this.list("tenants");
  }

  listNamespaces(): NamespaceEntry[] {
    return this.list("namespaces");
  }

  /** Returns the names of the namespaces whose tenant label is `tenant`, whether or not that Tenant exists. */
  getTenantNamespaces(tenant: string): ReadonlySet<string> {
    return this.#namespacesByTenant.get(tenant) ?? new Set();
  }

  /** Returns the existing classes of `resource`, sorted by name. */
  listClasses(resource: ClassResource): readonly ClassEntry[] {
    return this.getClassList(resource).list();
  }

  getClassList(resource: ClassResource): ClassList {
    return this.#classes.getOrInsertComputed(resource, () => new ClassList({}));
  }

  /** Returns the Tenants whose spec names `user` or one of their groups as an owner, sorted by name. */
  findOwnedTenants(user: UserInfo): TenantEntry[] {
    return [...new Set(this.#owners.find(user))].sort(compareByName);
  }

  /** Returns the Tenants whose spec or status names `user` or one of their groups as an owner, sorted by name. */
  findVisibleTenants(user: UserInfo): TenantEntry[] {
    return [...new Set([...this.#owners.find(user), ...this.#statusOwners.find(user)])].sort(compareByName);
  }

  /** Returns the rule `source` compiled against this store's classes, and caches it. It need not be in this store. */
  compile(kind: ClassKind, source: Rule, ownerKind: RuleOwnerKind): CompiledRule {
    const compiledRules = this.#compiled.getOrInsertComputed(kind, () => new WeakMap());
    return compiledRules.getOrInsertComputed(
      source,
      () => new CompiledRule(kind, source, this.getClassList(kind.resource), ownerKind),
    );
  }
}
