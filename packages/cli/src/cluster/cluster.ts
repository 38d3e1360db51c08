import {
  type Collection,
  getCollectionPath,
  hasStatus,
  ignoreStatus,
  KubeClient,
  type KubeObject,
  type k8s,
  listPages,
} from "@classgate/kube";
import type { ApiResource } from "@classgate/policy";
import { formatApiVersion } from "@classgate/policy";
import type { ClusterFlags } from "../flags.ts";
import { describeError } from "../terminal/describe-error.ts";

/** Runs `operation` with a client for the cluster that `flags` select, and then closes the client. */
export async function withCluster<T>(flags: ClusterFlags, operation: (client: KubeClient) => Promise<T>): Promise<T> {
  const client = new KubeClient({ kubeconfig: flags.kubeconfig, context: flags.context });
  try {
    return await operation(client);
  } catch (error) {
    if (hasStatus(error, 401)) throw new Error(`${client.server} rejected the kubeconfig's credentials (HTTP 401)`);
    // Only network and TLS errors have a code.
    if (!(error instanceof Error && "code" in error)) throw error;
    throw new Error(`cannot reach ${client.server}: ${describeError(error)}`);
  } finally {
    client.close();
  }
}

/** Returns the object `name`, or undefined if it does not exist. RBAC allows `get` to more users than `list`. */
export async function getObject<T = KubeObject>(
  client: KubeClient,
  api: Collection,
  name: string,
): Promise<T | undefined> {
  // URL normalization would treat these as relative path segments.
  if (name === "" || name === "." || name === "..") return undefined;
  for (const version of api.versions) {
    const path = `${getCollectionPath(api, version)}/${encodeURIComponent(name)}`;
    const object = await client.call<T>("GET", path).catch(ignoreStatus(404));
    if (object !== undefined) return object;
  }
  return undefined;
}

/** Returns every object of `api`, with `apiVersion` and `kind` set, or an empty list if the API is not served. */
export async function listObjects(
  client: KubeClient,
  api: ApiResource & Collection,
  labelSelector?: string,
): Promise<KubeObject[]> {
  const objects: KubeObject[] = [];
  for await (const { version, items } of listPages(client, { ...api, labelSelector })) {
    const type = { apiVersion: formatApiVersion(api.group, version), kind: api.kind };
    for (const item of items) objects.push({ ...item, ...type });
  }
  return objects;
}

/** Returns the resources of `apiVersion`, or an empty list if it is not served. Every user may read discovery. */
export async function listServedResources(client: KubeClient, apiVersion: string): Promise<k8s.V1APIResource[]> {
  // It may come from an owner reference, which anyone can write.
  if (!/^([a-z\d][a-z\d.-]*\/)?[a-z\d]+$/.test(apiVersion)) return [];
  const path = `${apiVersion.includes("/") ? "/apis" : "/api"}/${apiVersion}`;
  // 503 is an aggregated API whose server is down.
  const list = await client.call<Partial<k8s.V1APIResourceList>>("GET", path).catch(ignoreStatus(404, 503));
  return list?.resources ?? [];
}
