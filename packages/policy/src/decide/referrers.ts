import { formatGroupResource } from "../class-definition/api-resources.ts";
import { compareStrings } from "../compare.ts";
import { type GroupResource, governedResources } from "../governed.ts";
import type { ClassKind } from "../kinds/kind.ts";
import type { PolicyStore } from "../policy-store.ts";

/** The built-in resources whose creates can skip the webhook. Workloads and updates keep the chart's entries. */
export const routedResources = governedResources.filter(({ template }) => !template);

const referrersByKinds = new WeakMap<readonly ClassKind[], readonly GroupResource[]>();

/** Returns each resource that a reference of a ClassDefinition names. */
export function listReferrers(policy: PolicyStore): readonly GroupResource[] {
  return referrersByKinds.getOrInsertComputed(policy.classKinds, () => {
    const references = policy.list("classdefinitions").flatMap((definition) => definition.references);
    const byName = new Map(references.map(({ resource }) => [formatGroupResource(resource), resource]));
    return [...byName].sort(([a], [b]) => compareStrings(a, b)).map(([, resource]) => resource);
  });
}
