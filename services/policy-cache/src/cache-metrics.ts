import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import type { Change } from "@classgate/bus";
import {
  type ClassPolicyEntry,
  classPolicies,
  getNamespaceStatus,
  type NamespaceEntry,
  namespaces,
  PolicyStore,
  type PolicyStoreOptions,
  type TenantEntry,
  tenants,
} from "@classgate/policy";
import { registerSampledGauge } from "@classgate/service-host";
import { Gauge, type Registry } from "prom-client";

/** How many namespaces are matched against the policies before yielding to the event loop. */
const MATCH_BATCH_SIZE = 200;

/** Registers gauges that count `entries` at each scrape. A standby has no entries. */
export function registerCacheMetrics(
  registry: Registry,
  options: PolicyStoreOptions,
  entries: () => Iterable<Change>,
): void {
  const listEntries = <T>({ resource }: { resource: string }): T[] =>
    [...entries()].flatMap((change) => (change.resource === resource ? [change.value as T] : []));
  const countUngoverned = createUngovernedCounter(options);

  new Gauge({
    name: "classgate_policy_entries",
    help: "Entries in the policy cache.",
    labelNames: ["resource"],
    registers: [registry],
    collect() {
      this.reset();
      for (const { resource } of entries()) this.inc({ resource });
    },
  });
  new Gauge({
    name: "classgate_ungoverned_namespaces",
    help: "Namespaces that are exempt or excluded, or have neither a Tenant nor a policy.",
    registers: [registry],
    async collect() {
      this.set(await countUngoverned(listEntries(namespaces), listEntries(classPolicies)));
    },
  });
  registerSampledGauge(
    registry,
    "classgate_invalid_tenants",
    "Stored Tenants that fail validation.",
    () => listEntries<TenantEntry>(tenants).filter(({ problems }) => problems.length > 0).length,
  );
}

/** Returns a function that counts ungoverned namespaces, and memoizes each result until a policy changes. */
function createUngovernedCounter(
  options: PolicyStoreOptions,
): (namespaceEntries: readonly NamespaceEntry[], policies: readonly ClassPolicyEntry[]) => Promise<number> {
  let memo = { policies: [] as readonly ClassPolicyEntry[], results: new WeakMap<NamespaceEntry, boolean>() };
  return async (namespaceEntries, policies) => {
    const isUnchanged =
      policies.length === memo.policies.length && policies.every((it, index) => it === memo.policies[index]);
    if (!isUnchanged) memo = { policies, results: new WeakMap() };
    const { results } = memo;
    // It needs no Tenants: a namespace that names one is governed whether or not that exists.
    const policy = new PolicyStore(options);
    for (const entry of policies) policy.set(classPolicies.resource, entry.name, entry);
    for (const [index, namespace] of namespaceEntries.filter((it) => !results.has(it)).entries()) {
      results.set(
        namespace,
        !["governed", "tenantMissing"].includes(getNamespaceStatus(policy, namespace, Date.now())),
      );
      if (index % MATCH_BATCH_SIZE === 0) await yieldToEventLoop();
    }
    return namespaceEntries.filter((namespace) => results.get(namespace)).length;
  };
}
