import { type DiscoveredResource, discoverResource, type KubeClient } from "@classgate/kube";
import {
  type ApiResource,
  type ClassKind,
  type ClassResource,
  formatGroupResource,
  type GroupResource,
  getClassApi,
  includesResource,
} from "@classgate/policy";
import type { PolicySource } from "@classgate/policy-source";
import { LRUCache } from "lru-cache";

/** A kind of class, with the API under which the cluster serves it. */
export interface ServedKind extends ApiResource {
  /** Its key in the policy. */
  readonly classResource: ClassResource;
}

const DISCOVERY_TIMEOUT_MS = 2000;
const DISCOVERY_TTL_MS = 10_000;
const MAX_CACHED_RESOURCES = 200;

/** Lists the kinds that the catalog serves. Only discovery knows the version and the kind of a custom class resource. */
export class ServedKinds {
  readonly #source: Pick<PolicySource, "policy">;
  readonly #discovered: LRUCache<string, { resource: DiscoveredResource | undefined }, GroupResource>;

  constructor(source: Pick<PolicySource, "policy">, client: KubeClient) {
    this.#source = source;
    this.#discovered = new LRUCache({
      max: MAX_CACHED_RESOURCES,
      ttl: DISCOVERY_TTL_MS,
      // While discovery fails, its last result is used.
      allowStale: true,
      fetchMethod: async (_key, stale, { context }) => ({
        resource: await discoverResource(client, context, AbortSignal.timeout(DISCOVERY_TIMEOUT_MS)).catch(
          () => stale?.resource,
        ),
      }),
    });
  }

  async list(): Promise<ServedKind[]> {
    const served = await Promise.all(this.#source.policy.classKinds.map((kind) => this.#toServedKind(kind)));
    // Of several kinds with one class resource, the first is served.
    return served
      .filter((each) => each !== undefined)
      .filter((each, index, all) => !includesResource(all.slice(0, index), each));
  }

  async find(api: GroupResource): Promise<ServedKind | undefined> {
    const kind = this.#source.policy.classKinds.find((each) => {
      const classApi = getClassApi(each);
      return classApi && includesResource([classApi], api);
    });
    return kind && (await this.#toServedKind(kind));
  }

  async #toServedKind(kind: ClassKind): Promise<ServedKind | undefined> {
    const api = getClassApi(kind);
    // A kind whose classes are only names has nothing to list, and the catalog does not serve the core group.
    if (!api?.group) return undefined;
    const common = { ...api, classResource: kind.resource };
    if (kind.versions.length > 0) return { ...common, versions: kind.versions, kind: kind.kind };
    const found = (await this.#discovered.fetch(formatGroupResource(api), { context: api }))?.resource;
    return found && { ...common, versions: [found.version], kind: found.kind };
  }
}
