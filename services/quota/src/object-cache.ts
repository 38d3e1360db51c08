import { sleep } from "@classgate/async";
import { getCollectionPath, hasStatus, type KubeObject, Reflector } from "@classgate/kube";
import type { QuotaConsumer } from "@classgate/policy";
import {
  formatAmounts,
  getObjectUsage,
  getReleaseTime,
  getReservationKey,
  type ObjectUsage,
  type ReservedObject,
  type UsageCounter,
} from "@classgate/quota";
import { LRUCache } from "lru-cache";
import type { ControllerContext } from "./context.ts";

interface CachedObject {
  readonly uid: string;
  readonly resourceVersion: string;
  readonly usage: ObjectUsage | undefined;
  /** Set for a pod that is being deleted. */
  readonly releaseTime: number | undefined;
}

/** The pods of one workload share one `ObjectUsage`. */
const MAX_SHARED_USAGES = 10_000;
/** A reservation for an object that is deleted before it is reconciled, and is then forgotten here, expires instead. */
const MAX_DELETED_UIDS = 20_000;
const RELEASE_INTERVAL_MS = 500;
const UNFINISHED_PODS = "status.phase!=Succeeded,status.phase!=Failed";

/** Watches all pods or all claims, and keeps their usage in a `UsageCounter`. */
export class ObjectCache {
  readonly #context: ControllerContext;
  readonly #consumer: QuotaConsumer;
  readonly #counter: UsageCounter;
  readonly #reflector: Reflector<KubeObject, CachedObject>;
  readonly #sharedUsages = new LRUCache<string, ObjectUsage>({ max: MAX_SHARED_USAGES });
  readonly #deletedUids = new LRUCache<string, true>({ max: MAX_DELETED_UIDS });
  /** By key: the objects that have a release time and are still counted. */
  readonly #terminating = new Map<string, CachedObject>();

  constructor(context: ControllerContext, consumer: QuotaConsumer, counter: UsageCounter) {
    const { client, log, term } = context;
    this.#context = context;
    this.#consumer = consumer;
    this.#counter = counter;
    this.#reflector = new Reflector({
      client,
      log,
      collection: {
        group: "",
        versions: ["v1"],
        resource: consumer,
        fieldSelector: consumer === "pods" ? UNFINISHED_PODS : undefined,
      },
      project: (object) => this.#projectObject(object),
      onChange: (key, current, previous) => this.#handleChange(key, current, previous),
    });
    void this.#reflector.run(term.signal);
    void this.#releaseTerminatingObjects(term.signal);
  }

  /** Resolves after the first list. */
  get synced(): Promise<void> {
    return this.#reflector.synced;
  }

  /** True if the watch has seen the object end. */
  hasEnded({ uid }: ReservedObject): boolean {
    return this.#deletedUids.has(uid);
  }

  /** True if the counter includes the result of the request for `target`, or that request can no longer be stored. */
  hasObserved({ namespace, name, uid, baseVersion = "0" }: ReservedObject): boolean {
    const cached = this.#reflector.items.get(`${namespace}/${name}`);
    return cached?.uid === uid && BigInt(cached.resourceVersion) > BigInt(baseVersion);
  }

  /** True if an uncached read shows that the request for `target` may have been stored, and that the object still counts. */
  async isStored({ namespace, name, uid, baseVersion }: ReservedObject): Promise<boolean> {
    const { client, term } = this.#context;
    const collection = getCollectionPath({ group: "", versions: ["v1"], resource: this.#consumer, namespace }, "v1");
    try {
      const object = await client.call<KubeObject>("GET", `${collection}/${encodeURIComponent(name)}`, {
        signal: term.signal,
      });
      const isChanged = object.metadata.uid === uid && object.metadata.resourceVersion !== baseVersion;
      return isChanged && getObjectUsage(this.#consumer, object) !== undefined;
    } catch (error) {
      if (hasStatus(error, 404)) return false;
      throw error;
    }
  }

  #projectObject(object: KubeObject): CachedObject {
    const { uid = "", resourceVersion = "0" } = object.metadata;
    const usage = getObjectUsage(this.#consumer, object);
    const releaseTime = this.#consumer === "pods" ? getReleaseTime(object) : undefined;
    return { uid, resourceVersion, usage: usage && this.#shareUsage(usage), releaseTime };
  }

  #shareUsage(usage: ObjectUsage): ObjectUsage {
    const key = JSON.stringify({ ...usage, amounts: formatAmounts(usage.amounts) });
    const shared = this.#sharedUsages.get(key) ?? usage;
    this.#sharedUsages.set(key, shared);
    return shared;
  }

  #handleChange(key: string, current: CachedObject | undefined, previous: CachedObject | undefined): void {
    if (previous && previous.uid !== current?.uid) this.#deletedUids.set(previous.uid, true);
    const wasCounted = previous?.releaseTime === undefined || this.#terminating.delete(key);
    const previousUsage = wasCounted ? previous?.usage : undefined;
    if (current?.releaseTime !== undefined) this.#terminating.set(key, current);
    if (previousUsage === current?.usage) return;
    this.#addUsage(key, previousUsage, -1);
    if (!current) return;
    const baseVersion = previous?.uid === current.uid ? previous.resourceVersion : undefined;
    this.#addUsage(key, current.usage, 1, getReservationKey({ uid: current.uid, baseVersion }));
  }

  #addUsage(key: string, usage: ObjectUsage | undefined, count: number, reservationKey?: string): void {
    if (usage) this.#counter.addObjects(key.slice(0, key.indexOf("/")), usage, count, reservationKey);
  }

  /** No watch event marks the end of a grace period. */
  async #releaseTerminatingObjects(signal: AbortSignal): Promise<void> {
    for (; !signal.aborted; await sleep(RELEASE_INTERVAL_MS, signal)) {
      for (const [key, { usage, releaseTime = 0 }] of this.#terminating)
        if (Date.now() > releaseTime && this.#terminating.delete(key)) this.#addUsage(key, usage, -1);
    }
  }
}
