import { isDeepStrictEqual } from "node:util";
import {
  classDefinitions,
  classGrants,
  classPolicies,
  type NamespaceEntry,
  namespaces,
  type PolicyStore,
  type Resource,
  type TenantEntry,
  tenants,
} from "@classgate/policy";
import { onGrantExpiry } from "@classgate/policy-source";
import type { AppliedRoutes } from "@classgate/rule-status";
import type { LeaderContext } from "./leader-context.ts";
import { SetMultimap } from "./multimap.ts";
import { BindingReconciler } from "./rbac/binding-reconciler.ts";
import { buildDefinitionStatus } from "./status/definition.ts";
import { DefinitionProber } from "./status/definition-prober.ts";
import { NamespaceCounter } from "./status/namespace-counter.ts";
import { buildGrantStatus, buildPolicyStatus, countSelectedNamespaces } from "./status/shared-rules.ts";
import { buildTenantStatus } from "./status/tenant.ts";
import { RuleStatusWriter } from "./status/writer.ts";

/** Maps each change in the cluster to the RoleBindings and statuses that must be reconciled. */
export class TenancyReconciler {
  readonly #context: LeaderContext;
  readonly #policy: PolicyStore;
  readonly #bindings: BindingReconciler;
  readonly #namespaceCounter: NamespaceCounter;
  /** Beside Capsule, Capsule owns the status of Tenants. */
  readonly #tenants: RuleStatusWriter<"tenants"> | undefined;
  readonly #policies: RuleStatusWriter<"classpolicies">;
  readonly #grants: RuleStatusWriter<"classgrants">;
  readonly #definitions: RuleStatusWriter<"classdefinitions">;
  readonly #prober: DefinitionProber;
  /** The entries before their latest change. */
  readonly #knownTenants = new Map<string, TenantEntry>();
  readonly #knownNamespaces = new Map<string, NamespaceEntry>();
  /** Namespaces, by the Tenants that their ownerReferences name. */
  readonly #namespacesByOwner = new SetMultimap();

  constructor(context: LeaderContext) {
    const { policy } = context.cluster.source;
    this.#context = context;
    this.#policy = policy;
    this.#bindings = new BindingReconciler(context, (tenant) => this.#tenants?.queue.add(tenant, true));
    this.#namespaceCounter = new NamespaceCounter(policy);
    this.#grants = new RuleStatusWriter(context, classGrants, (entry, input) =>
      buildGrantStatus(input, entry, countSelectedNamespaces(policy, entry)),
    );
    this.#policies = new RuleStatusWriter(context, classPolicies, (entry, input) => {
      const size = this.#namespaceCounter.getCount(entry);
      return size === undefined ? undefined : buildPolicyStatus(input, policy, entry, size);
    });
    this.#prober = new DefinitionProber(context.client, policy);
    this.#definitions = new RuleStatusWriter(context, classDefinitions, (entry, input) => {
      const result = this.#prober.getResult(entry);
      return result && buildDefinitionStatus(input, policy, entry, result);
    });
    if (context.config.besideCapsule) return;
    this.#tenants = new RuleStatusWriter(context, tenants, (tenant, input) => {
      // Status is written after the RoleBindings, so a client that reads it already has its permissions.
      if (!this.#bindings.isSettled(tenant.name)) return undefined;
      const withheldRoles = this.#bindings.getRoleAssignments(tenant.name).withheld;
      return buildTenantStatus({
        ...input,
        policy,
        tenant,
        withheldRoles,
        owned: this.#namespacesByOwner.get(tenant.name),
      });
    });
  }

  /** Runs until the term ends. */
  async run(): Promise<void> {
    const { cluster, term } = this.#context;
    const { source } = cluster;
    for (const entry of this.#policy.listTenants()) this.#knownTenants.set(entry.name, entry);
    for (const { name } of this.#policy.listNamespaces()) this.#indexNamespace(name);
    term.onEnd(
      source.onChange((resource, name) => void (resource && name && this.#onPolicyChange(resource, name))),
      source.onDetails((resource, name) => this.#onDetailsChange(resource, name)),
      source.onList(() => this.#onRelist()),
      onGrantExpiry(source, () => this.#enqueueAllStatus()),
      () => cluster.removeAllListeners(),
    );
    cluster
      .on("binding", (namespace, name) => this.#bindings.onBindingChange(namespace, name))
      .on("relist", () => this.#onRelist())
      .on("routes", (current, previous) => this.#onRoutesChange(current, previous));
    this.#onRelist();
    this.#namespaceCounter.recount(this.#knownNamespaces.keys());
    await Promise.all([
      this.#namespaceCounter.run(() => this.#onNamespacesCounted(), term.signal),
      this.#prober.run((name) => this.#definitions.queue.add(name, true), term.signal),
    ]);
  }

  #onNamespacesCounted(): void {
    this.#policies.enqueueAll();
    for (const { name, namespaceSelector } of this.#policy.list("classgrants"))
      if (namespaceSelector) this.#grants.queue.add(name, false);
  }

  #onRelist(): void {
    this.#bindings.enqueueAll();
    this.#enqueueAllStatus();
  }

  #onRoutesChange(current: AppliedRoutes | undefined, previous: AppliedRoutes | undefined): void {
    const isIncremental =
      current?.applied.size && previous?.applied.size && isDeepStrictEqual(current.errors, previous.errors);
    if (isIncremental) for (const writer of this.#writers) writer.gate.release(current.applied);
    else this.#enqueueAllStatus();
  }

  get #writers(): Pick<RuleStatusWriter<never>, "gate" | "enqueueAll">[] {
    return [this.#policies, this.#grants, this.#definitions, ...(this.#tenants ? [this.#tenants] : [])];
  }

  #getWriter(resource: string): Pick<RuleStatusWriter<never>, "queue"> | undefined {
    if (resource === classPolicies.resource) return this.#policies;
    if (resource === classGrants.resource) return this.#grants;
    if (resource === classDefinitions.resource) return this.#definitions;
    return resource === tenants.resource ? this.#tenants : undefined;
  }

  #enqueueAllStatus(): void {
    for (const writer of this.#writers) writer.enqueueAll();
  }

  #onPolicyChange(resource: Resource, name: string): void {
    this.#getWriter(resource)?.queue.add(name, true);
    if (resource === namespaces.resource) this.#onNamespaceChange(name);
    else if (resource === tenants.resource) this.#onTenantChange(name);
    else this.#onSharedObjectChange(resource);
  }

  /** A class, a policy or a grant may affect any Tenant. */
  #onSharedObjectChange(resource: Resource): void {
    this.#tenants?.enqueueAll();
    this.#definitions.enqueueAll();
    if (resource === classPolicies.resource) this.#namespaceCounter.recount(this.#knownNamespaces.keys());
    else if (resource !== classGrants.resource) this.#policies.enqueueAll();
  }

  #onDetailsChange(resource: Resource, name: string): void {
    if (resource === namespaces.resource) this.#bindings.onNamespaceChange(name, undefined);
    // This is most likely the watch event of this controller's own write.
    else this.#getWriter(resource)?.queue.add(name, false);
  }

  #onTenantChange(name: string): void {
    const current = this.#policy.getTenant(name);
    if (!isDeepStrictEqual(current?.owners, this.#knownTenants.get(name)?.owners)) this.#bindings.onOwnersChange(name);
    if (current) this.#knownTenants.set(name, current);
    else this.#knownTenants.delete(name);
    this.#namespaceCounter.recount(this.#policy.getTenantNamespaces(name));
  }

  #onNamespaceChange(name: string): void {
    const previous = this.#knownNamespaces.get(name);
    const current = this.#indexNamespace(name);
    this.#bindings.onNamespaceChange(name, previous?.tenant);
    this.#namespaceCounter.recount([name]);
    const affectedTenants = [previous, current].flatMap((entry) => [entry?.tenant, ...(entry?.ownedBy ?? [])]);
    for (const tenant of affectedTenants) if (tenant) this.#tenants?.queue.add(tenant, true);
  }

  #indexNamespace(name: string): NamespaceEntry | undefined {
    const current = this.#policy.getNamespace(name);
    for (const owner of this.#knownNamespaces.get(name)?.ownedBy ?? []) this.#namespacesByOwner.delete(owner, name);
    for (const owner of current?.ownedBy ?? []) this.#namespacesByOwner.add(owner, name);
    if (current) this.#knownNamespaces.set(name, current);
    else this.#knownNamespaces.delete(name);
    return current;
  }
}
