import { isDeepStrictEqual } from "node:util";
import type { KubeClient } from "@classgate/kube";
import { classDefinitions, getCustomClassResource, type PolicyStore, toEntry } from "@classgate/policy";
import { listCustomClasses } from "../cluster/custom-classes.ts";
import { listDefinitions, type PolicyObject } from "../manifests/policy-objects.ts";

/** Returns a copy of `live` with the cluster's classes of each definition in `objects` whose class resource is new. */
export async function loadProposedClasses(
  client: KubeClient,
  live: PolicyStore,
  objects: readonly PolicyObject[],
): Promise<PolicyStore> {
  const policy = live.copy();
  for (const definition of listDefinitions(objects)) {
    const row = getCustomClassResource(definition);
    const current = live.get(classDefinitions.resource, definition.name);
    if (!row || isDeepStrictEqual(current?.classResource, definition.classResource)) continue;
    policy.set(classDefinitions.resource, definition.name, definition);
    for (const { name } of policy.list(row.resource)) policy.set(row.resource, name, undefined);
    for (const object of await listCustomClasses(client, row))
      policy.set(row.resource, object.metadata.name, toEntry(row.resource, object, policy.tenantLabel));
  }
  return policy;
}
