import { asList, asObject, asString, type JsonObject } from "./json.ts";
import { getApiGroup } from "./kinds/api-resources.ts";
import { NAME_LABEL } from "./labels.ts";
import { PolicyStore, type PolicyStoreOptions } from "./policy-store.ts";
import { classDefinitions } from "./resources/class-definition.ts";
import { namespaces } from "./resources/namespace.ts";
import { listPolicyResources, toEntry, type WatchedResource } from "./resources/table.ts";

/** Returns the policy that a cluster would have with only `manifests` applied. */
export function buildPolicyFromManifests(manifests: Iterable<unknown>, options: PolicyStoreOptions = {}): PolicyStore {
  const policy = new PolicyStore(options);
  applyManifests(policy, manifests);
  return policy;
}

/** Updates `policy` as applying `manifests` would. Objects of other kinds are ignored. */
export function applyManifests(policy: PolicyStore, manifests: Iterable<unknown>): void {
  const objects = Array.from(manifests, asObject).flatMap(expandList);
  applyObjects(policy, objects, [classDefinitions]);
  // The definitions determine which other objects are classes.
  applyObjects(
    policy,
    objects,
    listPolicyResources(policy).filter((row) => row !== classDefinitions),
  );
}

function applyObjects(policy: PolicyStore, objects: readonly JsonObject[], rows: readonly WatchedResource[]): void {
  for (const object of objects) {
    for (const { resource } of rows.filter((row) => matchesManifest(row, object))) {
      const applied = resource === namespaces.resource ? mergeNamespaceLabels(policy, object) : object;
      const entry = toEntry(resource, applied, policy.tenantLabel);
      policy.set(resource, entry.name, entry);
    }
  }
}

/** A definition names only the plural of its class resource, which is compared with the plural of the kind. */
export function matchesManifest({ group, kind, apiResource }: WatchedResource, object: JsonObject): boolean {
  if (group !== getApiGroup(asString(object.apiVersion))) return false;
  return kind === object.kind || (apiResource !== undefined && apiResource === guessPlural(asString(object.kind)));
}

/** Returns the resource name that English plurals give for `kind`. */
export function guessPlural(kind: string): string {
  return `${kind
    .toLowerCase()
    .replace(/(?<=[^aeiou])y$/, "ie")
    .replace(/(s|x|z|ch|sh)$/, "$1e")}s`;
}

function expandList(object: JsonObject): JsonObject[] {
  return object.kind === "List" ? asList(object.items).map(asObject) : [object];
}

/** Applying a namespace keeps the labels that its manifest lacks, and the API server adds one with its name. */
function mergeNamespaceLabels(policy: PolicyStore, namespace: JsonObject): JsonObject {
  const metadata = asObject(namespace.metadata);
  const name = asString(metadata.name);
  const labels = { ...policy.getNamespace(name)?.labels, ...asObject(metadata.labels), [NAME_LABEL]: name };
  return { metadata: { ...metadata, labels } };
}
