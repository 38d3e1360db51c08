// Builds a small policy store and requests, for this package's tests.
import type { ClassRequest } from "../decide/result.ts";
import { governedResources } from "../governed.ts";
import type { JsonObject } from "../json.ts";
import { PolicyStore } from "../policy-store.ts";
import type { Resource } from "../resources/table.ts";
import { type Entry, toEntry } from "../resources/table.ts";

const paid = { tier: "paid" };

export const CLASSES: readonly (readonly [Resource, string, JsonObject, JsonObject?])[] = [
  ["priorityclasses", "gold", { value: 10_000 }, paid],
  ["priorityclasses", "silver", { value: 1000 }, paid],
  ["priorityclasses", "polite", { value: 5000, preemptionPolicy: "Never" }],
  ["priorityclasses", "platinum", { value: 900_000 }],
  ["runtimeclasses", "gvisor", {}, paid],
  ["runtimeclasses", "kata", {}],
  ["storageclasses", "fast", {}, paid],
  ["storageclasses", "vault", {}],
  ["ingressclasses", "public", {}, paid],
  ["ingressclasses", "private", {}],
  ["gatewayclasses", "edge", {}, paid],
  ["gatewayclasses", "core", {}],
  ["deviceclasses", "small", {}, paid],
  ["deviceclasses", "large", {}],
  ["workloadpriorityclasses", "nightly", { value: 10 }, paid],
  ["workloadpriorityclasses", "urgent", { value: 9000 }],
];

/** Stores `object` as NATS would deliver it, and returns its entry. */
export function putObject(policy: PolicyStore, resource: Resource, object: JsonObject): Entry {
  const entry: Entry = JSON.parse(JSON.stringify(toEntry(resource, object, "team")));
  policy.set(resource, entry.name, entry);
  return entry;
}

/** Returns a store with `CLASSES`, the Tenant "oil" with `spec`, and its namespace "oil-dev". */
export function createTestCluster(spec: unknown, annotations: JsonObject = {}): PolicyStore {
  const policy = new PolicyStore({ tenantLabel: "team" });
  for (const [resource, name, body, labels] of CLASSES)
    putObject(policy, resource, { metadata: { name, labels }, ...body });
  putObject(policy, "tenants", { metadata: { name: "oil", annotations }, spec });
  putObject(policy, "namespaces", { metadata: { name: "oil-dev", labels: { team: "oil", environment: "dev" } } });
  return policy;
}

/** Returns a create in "oil-dev", or an update if `oldObject` is set. An ungoverned `kind` counts as a custom job. */
export function createClassRequest(kind: string, object: unknown, oldObject?: unknown): ClassRequest {
  const api = governedResources.find((governed) => governed.kind === kind);
  const { group, resource } = api ?? { group: "example.com", resource: `${kind.toLowerCase()}s` };
  return { operation: oldObject ? "UPDATE" : "CREATE", group, resource, namespace: "oil-dev", object, oldObject };
}

/** Stores a ClassPolicy, which selects every namespace unless `spec` has a selector. */
export function putPolicy(policy: PolicyStore, name: string, spec: JsonObject): Entry {
  return putObject(policy, "classpolicies", { metadata: { name }, spec: { namespaceSelector: {}, ...spec } });
}

/** Stores a ClassGrant, which names "oil-dev" unless `spec` has `namespaces`. */
export function putGrant(policy: PolicyStore, name: string, spec: JsonObject): Entry {
  return putObject(policy, "classgrants", {
    metadata: { name },
    spec: { namespaces: ["oil-dev"], reason: "a test", ...spec },
  });
}
