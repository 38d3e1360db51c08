import { discoverVersions, type KubeClient } from "@classgate/kube";
import {
  asString,
  formatApiVersion,
  type GroupResource,
  governedResources,
  type JsonObject,
  listReferrers,
  quote,
} from "@classgate/policy";
import { getObject, listServedResources } from "../cluster/cluster.ts";
import type { NamespacePolicy } from "../cluster/namespace-policy.ts";
import type { FileObject } from "../manifests/objects.ts";

interface ServedResource extends GroupResource {
  version: string;
  kind: string;
}

/** Returns the object that `target` names as KIND/NAME. Throws if it does not exist, or if its kind uses no class. */
export async function readStoredObject(
  client: KubeClient,
  target: string,
  { policy, namespace: { name: namespace }, installation }: NamespacePolicy,
): Promise<FileObject> {
  const [, type, name] = /^([^/]+)\/([^/]+)$/.exec(target) ?? [];
  if (type === undefined || name === undefined)
    throw new Error(`the object must be KIND/NAME, such as deployment/web, but is ${quote(target)}`);
  const candidates = [...governedResources, ...(installation.jobKinds ?? []), ...listReferrers(policy)];
  const served = await findServedResource(client, candidates, type.toLowerCase());
  if (served === undefined) throw new Error(`${client.server} serves no kind ${quote(type)} that uses a class`);
  const { group, resource, version, kind } = served;
  const object = await getObject<JsonObject>(client, { group, resource, versions: [version], namespace }, name);
  if (object === undefined) throw new Error(`${kind} ${quote(name)} does not exist in namespace ${quote(namespace)}`);
  const apiVersion = asString(object.apiVersion);
  return { apiVersion, group, kind, resource, name, namespace, object, getLocation: () => ({ file: target }) };
}

/** Matches `type` as kubectl does: a kind, a resource or a short name, with or without its group. */
async function findServedResource(
  client: KubeClient,
  candidates: readonly GroupResource[],
  type: string,
): Promise<ServedResource | undefined> {
  for (const [group, members] of Map.groupBy(candidates, (candidate) => candidate.group)) {
    if (type.includes(".") && type.slice(type.indexOf(".") + 1) !== group) continue;
    for (const version of await discoverVersions(client, group)) {
      const found = (await listServedResources(client, formatApiVersion(group, version))).find(
        ({ name, kind, shortNames = [] }) =>
          members.some(({ resource }) => resource === name) &&
          [name, kind.toLowerCase(), ...shortNames].includes(type.replace(/\..*/, "")),
      );
      if (found) return { group, resource: found.name, version, kind: found.kind };
    }
  }
  return undefined;
}
