import { isDeepStrictEqual } from "node:util";
import { getErrorMessage } from "@classgate/async";
import { FAST_RETRIES, type WorkQueue } from "@classgate/controller";
import { namespaces, type TenantEntry } from "@classgate/policy";
import type { LeaderContext } from "../leader-context.ts";
import { SetMultimap } from "../multimap.ts";
import { assignRoles, type RoleAssignments } from "./role-assignments.ts";
import { type Binding, type BindingChange, getBindingName, planOperation, writeBinding } from "./role-binding.ts";

/** A change of owners that affects more namespaces than this has lower priority than new namespaces. */
const MAX_URGENT_NAMESPACES = 20;
const NO_ROLES: RoleAssignments = { granted: new Map(), withheld: [] };

/** Writes the owners' RoleBindings. It has its own queue, so that permissions never wait for status writes. */
export class BindingReconciler {
  /** Namespaces whose RoleBindings may be out of date. */
  readonly queue: WorkQueue;
  readonly #context: LeaderContext;
  readonly #onSettled: (tenant: string) => void;
  /** The namespaces that are not reconciled yet, by Tenant. */
  readonly #pendingByTenant = new SetMultimap();
  readonly #assignmentCache = new WeakMap<TenantEntry, RoleAssignments>();

  constructor(context: LeaderContext, onSettled: (tenant: string) => void) {
    this.#context = context;
    this.#onSettled = onSettled;
    this.queue = context.term.createQueue("rolebindings", {
      workers: 12,
      bulkWorkers: 4,
      reconcile: (namespace, failureCount) => this.#reconcileNamespace(namespace, failureCount),
      onFailure: (namespace, err, failureCount) => {
        if (failureCount < FAST_RETRIES) return;
        context.log.warn({ namespace, reason: getErrorMessage(err) }, "cannot write the owners' RoleBindings");
        this.#markSettled(namespace);
      },
    });
  }

  /** True if each namespace of `tenant` has its RoleBindings, or has exhausted its fast retries. */
  isSettled(tenant: string): boolean {
    return this.#pendingByTenant.get(tenant).size === 0;
  }

  getRoleAssignments(tenant: string | null | undefined): RoleAssignments {
    const { cluster, config } = this.#context;
    const entry = tenant ? cluster.source.policy.getTenant(tenant) : undefined;
    if (!entry || !config.selfService) return NO_ROLES;
    return this.#assignmentCache.getOrInsertComputed(entry, () => assignRoles(entry.owners, config.ownerRoles));
  }

  onOwnersChange(tenant: string): void {
    const names = this.#context.cluster.source.policy.getTenantNamespaces(tenant);
    for (const name of names) this.#enqueue(name, names.size <= MAX_URGENT_NAMESPACES);
  }

  onNamespaceChange(name: string, previousTenant: string | null | undefined): void {
    if (previousTenant) this.#pendingByTenant.delete(previousTenant, name);
    this.#enqueue(name, true);
  }

  onBindingChange(namespace: string, name: string): void {
    if (this.#listChanges(namespace).some((change) => change.name === name)) this.queue.add(namespace, true);
  }

  enqueueAll(): void {
    for (const { name } of this.#context.cluster.source.policy.listNamespaces()) {
      if (this.#listChanges(name).length > 0) this.#enqueue(name, false);
    }
  }

  #getTenantName(namespace: string): string | null | undefined {
    return this.#context.cluster.source.policy.getNamespace(namespace)?.tenant;
  }

  #enqueue(namespace: string, urgent: boolean): void {
    if (!this.#context.config.selfService) return;
    const tenant = this.#getTenantName(namespace);
    if (tenant) this.#pendingByTenant.add(tenant, namespace);
    this.queue.add(namespace, urgent);
  }

  #markSettled(namespace: string): void {
    const tenant = this.#getTenantName(namespace);
    if (!tenant || !this.#pendingByTenant.get(tenant).has(namespace)) return;
    this.#pendingByTenant.delete(tenant, namespace);
    this.#onSettled(tenant);
  }

  #listChanges(namespace: string): BindingChange[] {
    const { cluster } = this.#context;
    const details = cluster.source.getDetails(namespaces.resource, namespace);
    // Either the namespace was deleted with its bindings, or its watch event is still to come.
    if (!details) return [];
    const isExcluded = cluster.source.policy.excludedNamespaces.includes(namespace);
    const { granted } = isExcluded ? NO_ROLES : this.#getNamespaceAssignments(namespace);
    const desired = new Map<string, Binding>();
    for (const [role, subjects] of granted) desired.set(getBindingName(role), { role, subjects });
    return [...new Set([...desired.keys(), ...cluster.bindingsByNamespace.get(namespace)])]
      .map((name) => ({ namespace, name, desired: desired.get(name), stored: cluster.getBinding(namespace, name) }))
      .filter(({ desired, stored }) => planOperation(desired, stored) && (stored || !details.terminating));
  }

  async #reconcileNamespace(namespace: string, failureCount: number): Promise<void> {
    const { cluster, client, term, countWrite } = this.#context;
    // If the watch has stalled, the name may by now be another tenant's.
    if (failureCount > 0) await cluster.source.refreshObject(namespaces.resource, namespace, term.signal);
    const assignmentsBefore = this.#getNamespaceAssignments(namespace);
    const writes = this.#listChanges(namespace).map((change) =>
      countWrite("rolebindings", writeBinding(client, change, term.signal)),
    );
    await Promise.allSettled(writes);
    await Promise.all(writes);
    if (isDeepStrictEqual(assignmentsBefore, this.#getNamespaceAssignments(namespace))) this.#markSettled(namespace);
  }

  #getNamespaceAssignments(namespace: string): RoleAssignments {
    return this.getRoleAssignments(this.#getTenantName(namespace));
  }
}
