import { RequestCoalescer } from "@classgate/async";
import { hasStatus, type KubeClient, type KubeObject, listPages } from "@classgate/kube";
import { asObject, asStringMap, type JsonObject } from "@classgate/policy";
import { LRUCache } from "lru-cache";
import { KUEUE_GROUP, type ObjectReference } from "./report.ts";

/** The result of a read that RBAC denies. */
export const FORBIDDEN: unique symbol = Symbol("forbidden");
export type ReadResult = JsonObject | undefined | typeof FORBIDDEN;

const NAMESPACE_TTL_MS = 5000;
const MAX_CACHED_NAMESPACES = 1000;
/** The minimum time between two lists of all Workloads. */
const WORKLOAD_LIST_DELAY_MS = 1000;
const OBJECT_NAME = /^[a-z\d][a-z\d.-]*$/;
const API_VERSION = /^(?<group>[a-z\d.-]+)\/v[a-z\d]+$/;
const GROUPS_BY_KIND = new Map([
  ["Workload", KUEUE_GROUP],
  ["PodGroup", "scheduling.k8s.io"],
  ["CompositePodGroup", "scheduling.k8s.io"],
]);

/** Reads the objects that Events name, on demand, so that nothing has to watch pods. */
export class ObjectReader {
  readonly #client: KubeClient;
  readonly #signal: AbortSignal | undefined;
  readonly #reads = new RequestCoalescer<ReadResult>(0);
  readonly #workloadLists = new RequestCoalescer<Map<string, KubeObject["metadata"]>>(WORKLOAD_LIST_DELAY_MS);
  readonly #namespaceLabels = new LRUCache<string, Record<string, string>>({
    max: MAX_CACHED_NAMESPACES,
    ttl: NAMESPACE_TTL_MS,
    ignoreFetchAbort: true,
    fetchMethod: async (name) => {
      const namespace = await this.#read(`/api/v1/namespaces/${name}`);
      return asStringMap(asObject(asObject(namespace).metadata).labels);
    },
  });

  constructor(client: KubeClient, signal?: AbortSignal) {
    this.#client = client;
    this.#signal = signal;
  }

  /** Returns the object that `reference` names, or undefined unless it exists with that UID. */
  async getObject(reference: ObjectReference): Promise<ReadResult> {
    const path = getObjectPath(reference);
    const object = path === undefined ? undefined : await this.#reads.read(path, () => this.#read(path));
    return object === FORBIDDEN || asObject(object?.metadata).uid === reference.uid ? object : undefined;
  }

  /** Returns no labels for a namespace that cannot be read. */
  async getNamespaceLabels(name: string): Promise<Record<string, string>> {
    return OBJECT_NAME.test(name) ? this.#namespaceLabels.forceFetch(name) : {};
  }

  /** Returns a reference to the Kueue Workload with `uid`, or undefined if none can be listed. */
  async findWorkload(
    apiVersion: string,
    uid: string,
    jobUid: string | undefined,
  ): Promise<ObjectReference | undefined> {
    if (!API_VERSION.test(apiVersion)) return undefined;
    const versions = apiVersion.split("/").slice(1);
    const labelSelector = jobUid && `${KUEUE_GROUP}/job-uid=${jobUid}`;
    const collection = { group: KUEUE_GROUP, versions, resource: "workloads", metadataOnly: true, labelSelector };
    const workloads = await this.#workloadLists.read(`${apiVersion}?${labelSelector}`, async () => {
      const metadataByUid = new Map<string, KubeObject["metadata"]>();
      try {
        for await (const { items } of listPages(this.#client, collection, { signal: this.#signal })) {
          for (const { metadata } of items) metadataByUid.set(metadata.uid ?? "", metadata);
        }
      } catch (err) {
        if (!hasStatus(err, 403)) throw err;
      }
      return metadataByUid;
    });
    const metadata = workloads.get(uid);
    return metadata && { apiVersion, kind: "Workload", namespace: metadata.namespace ?? "", name: metadata.name, uid };
  }

  async #read(path: string): Promise<ReadResult> {
    try {
      return await this.#client.call<JsonObject>("GET", path, { signal: this.#signal });
    } catch (err) {
      if (!hasStatus(err, 403, 404)) throw err;
      return hasStatus(err, 403) ? FORBIDDEN : undefined;
    }
  }
}

/** Returns the path of `reference`, or undefined if it cannot name a victim or a preemptor. */
export function getObjectPath({ apiVersion, kind, namespace, name }: ObjectReference): string | undefined {
  if (!OBJECT_NAME.test(namespace) || !OBJECT_NAME.test(name)) return undefined;
  const suffix = `namespaces/${namespace}/${kind.toLowerCase()}s/${name}`;
  if (kind === "Pod") return `/api/v1/${suffix}`;
  const group = GROUPS_BY_KIND.get(kind);
  return group && API_VERSION.exec(apiVersion)?.groups?.group === group ? `/apis/${apiVersion}/${suffix}` : undefined;
}
