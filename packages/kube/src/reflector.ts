import { getErrorMessage, repeatUntilAborted, runWithAbortScope, sleep } from "@classgate/async";
import type { Logger } from "@classgate/service-host";
import { hasStatus, type KubeClient } from "./client.ts";
import { type Collection, type ListOptions, listPages, type Page } from "./collection.ts";
import type { KubeObject } from "./models.ts";
import { OrderedStore } from "./ordered-store.ts";
import { type WatchEvent, watchCollection } from "./watch.ts";

export interface ReflectorOptions<O, T> {
  readonly client: KubeClient;
  readonly collection: Collection;
  readonly log?: Logger | undefined;
  /** Returns the part of `object` to cache. Changes to other fields are not reported. */
  project(object: O): T;
  /** The key is `name`, or `namespace/name`. */
  onChange(key: string, value: T | undefined, previous: T | undefined): void;
  onList?(): void;
  /** Called when a list starts, and when a list or a watch fails. `unlisted` is then set. */
  onUnlisted?(): void;
  /** If set, a collection that the client may not list is empty, as if it were not served, and this is called. */
  onForbidden?(): void;
}

/** A list's API version, resource version and size. */
interface ListResult {
  readonly version: string;
  readonly resourceVersion: string;
  readonly bytes: number;
}

interface ReadHooks {
  onPage?(): void;
  onVersionReset?(): void;
}

const ABSENT_API_RETRY_MS = 10_000;
/** On a quiet resource the watch never catches up with reads by name, so a relist clears their versions. */
const MAX_READS_AHEAD = 10_000;
/** The API server builds a complete page before it sends any of it, and 500 objects can take gigabytes. */
const SMALL_PAGE_SIZE = 16;
const LARGE_OBJECT_BYTES = 64 * 1024;
const LONG_WATCH_SECONDS = 45;
const JITTER_SECONDS = 15;
/** With a heartbeat on each hop of the bus, this keeps a healthy policy's age under the minimum `maxStaleness`, 5 s. */
const SHORT_WATCH_SECONDS = 2;

/** Caches a collection by listing and watching it. An API that the cluster does not serve is an empty collection. */
export class Reflector<O extends KubeObject, T> {
  /** Resolves after the first list. */
  readonly synced: Promise<void>;
  /** Set while a relist is pending. Holds the error of the last attempt, or the time of its last page. */
  unlisted: { readonly reason?: string; readonly pageAt?: number } | undefined = {};
  /** The start time of the latest completed list, by `performance.now()`. The items are no older. */
  listedAt = Number.NEGATIVE_INFINITY;
  readonly #options: ReflectorOptions<O, T>;
  readonly #store: OrderedStore<T>;
  readonly #synced = Promise.withResolvers<void>();
  #relist: (reason: Error) => void = () => {};
  #restartWatch: () => void = () => {};
  /** Counts the times that resource versions stopped being comparable. */
  #resetCount = 0;
  #version: string | undefined;
  /** True while the items are assumed current, because a watch is open or the API is not served. */
  #isAssumedCurrent = false;
  #currentAt = Number.NEGATIVE_INFINITY;
  #verifyUntil = 0;
  /** Whether large objects were seen since the last list began, or a list timed out. Undefined until either is known. */
  #hasLargeObjects: boolean | undefined;

  constructor(options: ReflectorOptions<O, T>) {
    this.#options = options;
    this.#store = new OrderedStore(options.onChange);
    this.synced = this.#synced.promise;
  }

  get items(): ReadonlyMap<string, T> {
    return this.#store.items;
  }

  /** The API version in use, if the cluster serves one. */
  get version(): string | undefined {
    return this.#version;
  }

  /** The time since the items were last current. Infinite before the first list. */
  get ageMs(): number {
    return this.#isAssumedCurrent ? 0 : performance.now() - this.#currentAt;
  }

  /**
   * For the next `ms`, `ageMs` counts only verified freshness. An idle watch differs from a dead one only by ending on time,
   * and bookmarks come once a minute, so short watches are used. Each costs the API server a request.
   */
  verifyFreshnessFor(ms: number): void {
    this.#verifyUntil = performance.now() + ms;
    if (this.#isAssumedCurrent) this.#restartWatch();
  }

  run(signal: AbortSignal): Promise<void> {
    const { log, collection } = this.#options;
    return repeatUntilAborted(() => runWithAbortScope(signal, (inner, abort) => this.#listAndWatch(inner, abort)), {
      signal,
      maxDelayMs: 3000,
      onError: (err) => {
        const reason = getErrorMessage(err);
        if (this.unlisted && (err as NodeJS.ErrnoException).code === "ETIMEDOUT") this.#hasLargeObjects = true;
        this.unlisted = this.unlisted ? { reason } : {};
        this.#options.onUnlisted?.();
        log?.warn({ resource: collection.resource, reason }, "list or watch failed; relisting");
      },
    });
  }

  /**
   * Reads the cluster-scoped object `name`, or all objects, from the API server, ahead of the watch. Returns the number of
   * bytes read.
   */
  async refresh(name?: string, signal?: AbortSignal): Promise<number> {
    const read = await this.#read(name, signal, {
      onVersionReset: () => this.#relist(new Error("the resource version decreased, or the API was removed")),
    });
    if (this.unlisted) return read?.bytes ?? 0;
    if (read && !this.#version) this.#relist(new Error("the API is now served"));
    else if (name && this.#store.aheadCount > MAX_READS_AHEAD)
      this.#relist(new Error("too many reads are ahead of the watch"));
    return read?.bytes ?? 0;
  }

  async #listAndWatch(signal: AbortSignal, abort: (reason: Error) => void): Promise<void> {
    this.#relist = abort;
    this.unlisted ??= {};
    this.#options.onUnlisted?.();
    const list = await this.#read(undefined, signal, {
      onPage: () => {
        this.unlisted = { pageAt: performance.now() };
      },
    });
    this.#version = list?.version;
    this.#currentAt = this.listedAt;
    this.unlisted = undefined;
    this.#synced.resolve();
    try {
      if (!list) {
        this.#isAssumedCurrent = true;
        return await sleep(ABSENT_API_RETRY_MS, signal);
      }
      this.#options.onList?.();
      for (let { resourceVersion } = list; ;) resourceVersion = await this.#watch({ ...list, resourceVersion }, signal);
    } finally {
      this.#stopAssumingCurrent();
    }
  }

  /** Runs one watch, and returns the resource version to resume from. */
  #watch(from: ListResult, parent: AbortSignal): Promise<string> {
    const { client, collection, project } = this.#options;
    const start = performance.now();
    const isVerifying = (): boolean => performance.now() < this.#verifyUntil;
    const seconds = isVerifying()
      ? SHORT_WATCH_SECONDS
      : LONG_WATCH_SECONDS + Math.floor(Math.random() * JITTER_SECONDS);
    let { resourceVersion } = from;
    const onEvent = ({ type, object }: WatchEvent<O>, bytes: number): void => {
      if (bytes > LARGE_OBJECT_BYTES) this.#hasLargeObjects = true;
      resourceVersion = object.metadata.resourceVersion ?? resourceVersion;
      if (type === "BOOKMARK") return;
      this.#store.applyWatchEvent(
        BigInt(resourceVersion),
        getObjectKey(object),
        type === "DELETED" ? undefined : project(object),
      );
    };
    const onOpen = (): void => {
      this.#isAssumedCurrent = seconds !== SHORT_WATCH_SECONDS;
    };
    return runWithAbortScope(parent, async (signal, abort) => {
      const restartReason = new Error("restarting the watch with a shorter timeout to verify freshness");
      this.#restartWatch = () => {
        if (signal.aborted) return;
        this.#stopAssumingCurrent();
        abort(restartReason);
      };
      try {
        await watchCollection(client, collection, { ...from, seconds, signal, onOpen, onEvent });
        this.#currentAt = Math.max(this.#currentAt, start + seconds * 1000);
      } catch (err) {
        if (signal.reason !== restartReason) throw err;
      }
      return resourceVersion;
    });
  }

  async *#listPages(collection: Collection, signal: AbortSignal | undefined): AsyncGenerator<Page<O>> {
    const { client, onForbidden } = this.#options;
    try {
      yield* listPages<O>(client, collection, { signal, ...this.#pageSizes });
    } catch (err) {
      if (!onForbidden || !hasStatus(err, 403)) throw err;
      onForbidden();
    }
  }

  get #pageSizes(): ListOptions {
    if (this.#hasLargeObjects) return { pageSize: SMALL_PAGE_SIZE, firstPageSize: 1 };
    return this.#hasLargeObjects === undefined ? { firstPageSize: SMALL_PAGE_SIZE } : {};
  }

  #stopAssumingCurrent(): void {
    if (this.#isAssumedCurrent) this.#currentAt = performance.now();
    this.#isAssumedCurrent = false;
  }

  /**
   * Each page is applied as it arrives, so that a list is never buffered completely. A read by name is a list too: unlike a 404,
   * an empty list reports the resource version at which the object is absent.
   */
  async #read(
    name: string | undefined,
    signal: AbortSignal | undefined,
    hooks: ReadHooks,
  ): Promise<ListResult | undefined> {
    const { collection, project } = this.#options;
    const store = this.#store;
    const selected = name === undefined ? collection : { ...collection, fieldSelector: `metadata.name=${name}` };
    const { newestVersion: newest } = store;
    const start = performance.now();
    const keys = new Set<string>();
    let resetCount = this.#resetCount;
    let read: ListResult | undefined;
    const resetVersions = (): void => {
      resetCount = ++this.#resetCount;
      store.resetVersions();
      hooks.onVersionReset?.();
    };

    let hasLargeObjects = false;
    for await (const { version, resourceVersion, items, bytes } of this.#listPages(selected, signal)) {
      hooks.onPage?.();
      hasLargeObjects ||= bytes > Math.max(1, items.length) * LARGE_OBJECT_BYTES;
      if (resetCount !== this.#resetCount) break;
      if (!read && BigInt(resourceVersion) < newest) resetVersions();
      for (const object of items) {
        keys.add(getObjectKey(object));
        store.applyRead(BigInt(resourceVersion), getObjectKey(object), project(object));
      }
      read = { version, resourceVersion, bytes: bytes + (read?.bytes ?? 0) };
    }
    const isSuperseded = !read && newest !== store.newestVersion;
    if (resetCount !== this.#resetCount || isSuperseded) return this.#read(name, signal, hooks);

    if (!read && newest > 0n) resetVersions();
    const version = BigInt(read?.resourceVersion ?? 0);
    if (name === undefined || !read) store.completeList(version, keys);
    else if (!keys.has(name)) store.applyRead(version, name, undefined);
    if (name !== undefined) return read;
    this.listedAt = Math.max(this.listedAt, start);
    this.#hasLargeObjects = hasLargeObjects;
    return read;
  }
}

function getObjectKey({ metadata }: KubeObject): string {
  return metadata.namespace ? `${metadata.namespace}/${metadata.name}` : metadata.name;
}
