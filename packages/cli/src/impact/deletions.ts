import {
  classGrants,
  classPolicies,
  classQuotas,
  listPolicyResources,
  namespaces,
  type PolicyStore,
  quote,
  type WatchedResource,
} from "@classgate/policy";
import type { PolicyObject } from "../manifests/policy-objects.ts";

export interface Deletion {
  api: WatchedResource;
  name: string;
}

/** An argument of `--delete`. Its type is resolved later, because a ClassDefinition in the cluster can add one. */
export interface DeletionArgument {
  type: string;
  name: string;
}

const PRUNED_RESOURCES = [classPolicies, classGrants, classQuotas];

export function parseDeletion(text: string): DeletionArgument {
  const [, type, name] = /^([^/]+)\/(.+)$/.exec(text) ?? [];
  if (type && name) return { type, name };
  throw new Error(`--delete must be KIND/NAME, but is ${quote(text)}`);
}

/** Resolves `type` as kubectl does: the kind or its resource in any case, with or without its group. */
export function resolveDeletion(live: PolicyStore, { type, name }: DeletionArgument): Deletion {
  const deletable = listPolicyResources(live).filter((api) => api !== namespaces);
  const api = deletable.find(({ kind, resource, apiResource = resource, group }) =>
    [kind.toLowerCase(), apiResource].some((alias) => [alias, `${alias}.${group}`].includes(type.toLowerCase())),
  );
  if (api) return { api, name };
  throw new Error(
    `--delete has the unknown kind ${quote(type)}. The kinds are ${deletable.map(({ kind }) => kind).join(", ")}`,
  );
}

export function applyDeletions(policy: PolicyStore, live: PolicyStore, deletions: readonly Deletion[]): void {
  for (const { api, name } of deletions) {
    if (!live.get(api.resource, name)) throw new Error(`${api.kind} ${quote(name)} does not exist in the cluster`);
    policy.set(api.resource, name, undefined);
  }
}

/** Returns a deletion for each ClassPolicy, ClassGrant and ClassQuota in `live` that is not among `objects`. */
export function listPrunedObjects(live: PolicyStore, objects: readonly PolicyObject[]): Deletion[] {
  const keys = new Set(objects.map(({ resource, name }) => `${resource}/${name}`));
  return PRUNED_RESOURCES.flatMap((api) =>
    live.list(api.resource).flatMap(({ name }) => (keys.has(`${api.resource}/${name}`) ? [] : { api, name })),
  );
}
