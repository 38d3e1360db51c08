import { ignoreStatus, type KubeClient } from "./client.ts";

export interface DiscoveredResource {
  readonly version: string;
  readonly kind: string;
  readonly namespaced: boolean;
}

/** Returns the response to a GET of the discovery document at `path`, or undefined if it is not served. */
function getDocument<T>(client: KubeClient, path: string, signal: AbortSignal | undefined): Promise<T | undefined> {
  return client.call<T>("GET", path, { signal }).catch(ignoreStatus(404));
}

/** Returns the versions of `group` that the cluster serves, the preferred one first. */
export async function discoverVersions(client: KubeClient, group: string, signal?: AbortSignal): Promise<string[]> {
  if (group === "") return ["v1"];
  const document = await getDocument<{ versions: { version: string }[] }>(client, `/apis/${group}`, signal);
  return document?.versions.map(({ version }) => version) ?? [];
}

/** Returns `resource` at the first version of `group` that has it, or undefined if the cluster does not serve it. */
export async function discoverResource(
  client: KubeClient,
  { group, resource }: { readonly group: string; readonly resource: string },
  signal?: AbortSignal,
): Promise<DiscoveredResource | undefined> {
  type ResourceList = { resources: { name: string; kind: string; namespaced: boolean }[] };
  for (const version of await discoverVersions(client, group, signal)) {
    const list = await getDocument<ResourceList>(client, `${group ? `/apis/${group}` : "/api"}/${version}`, signal);
    const found = list?.resources.find(({ name }) => name === resource);
    if (found) return { version, kind: found.kind, namespaced: found.namespaced };
  }
  return undefined;
}
