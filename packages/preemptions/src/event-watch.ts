// The API server has no watch cache for Events, so it sends no bookmarks, and a list with a field selector reads every
// Event from etcd. A quiet watch would resume from an ever older resource version, and relist after each compaction.
import { runWithAbortScope, sleep } from "@classgate/async";
import {
  type Collection,
  getCollectionPath,
  type KubeClient,
  type KubeObject,
  listPages,
  watchCollection,
} from "@classgate/kube";

/** Well under the five minutes of history that etcd keeps. */
const WATCH_SECONDS = 120;
/** When, as a fraction of a watch's duration, the current resource version is read. */
const VERSION_READ_FRACTION = 0.75;

export interface EventWatchOptions {
  readonly client: KubeClient;
  readonly collection: Collection;
  /** A namespace with few Events, from which the current resource version is read. */
  readonly namespace: string;
  readonly signal: AbortSignal;
  readonly watchSeconds?: number;
  /** The next page is requested once this resolves. */
  onPage(events: readonly KubeObject[]): Promise<void>;
  /** Called for each created or updated Event. If it throws, the watch ends. */
  onEvent(event: KubeObject): void;
  /** Called once every Event up to `resourceVersion` has been delivered. */
  onProgress(resourceVersion: bigint): void;
}

/** Lists `options.collection` once and then watches it, until that fails or `options.signal` is aborted. */
export async function listAndWatchEvents(options: EventWatchOptions): Promise<never> {
  const { client, collection, signal, onPage, onProgress } = options;
  let resourceVersion = "0";
  for await (const page of listPages(client, collection, { signal })) {
    await onPage(page.items);
    ({ resourceVersion } = page);
  }
  onProgress(BigInt(resourceVersion));
  for (;;) {
    resourceVersion = await runWithAbortScope(signal, (scope) =>
      watchOnce({ ...options, signal: scope }, resourceVersion),
    );
  }
}

/** Returns the resource version to resume from. A watch that delivered nothing has passed the one read before its end. */
async function watchOnce(options: EventWatchOptions, resourceVersion: string): Promise<string> {
  const { client, collection, namespace, signal, watchSeconds = WATCH_SECONDS, onEvent, onProgress } = options;
  const readCurrentVersion = async (): Promise<string> => {
    await sleep(watchSeconds * VERSION_READ_FRACTION * 1000, signal);
    const path = getCollectionPath({ ...collection, namespace }, "v1");
    const list = await client.call<KubeObject>("GET", path, { query: { limit: "1" }, signal });
    return list.metadata.resourceVersion ?? resourceVersion;
  };
  let idleVersion = resourceVersion;
  let eventVersion: string | undefined;
  void readCurrentVersion().then(
    (version) => (idleVersion = version),
    // The watch then resumes from its previous resource version.
    () => {},
  );
  await watchCollection(client, collection, {
    version: "v1",
    resourceVersion,
    seconds: watchSeconds,
    signal,
    onOpen() {},
    onEvent({ type, object }) {
      if (type === "BOOKMARK") return;
      if (type !== "DELETED") onEvent(object);
      eventVersion = object.metadata.resourceVersion ?? resourceVersion;
      onProgress(BigInt(eventVersion));
    },
  });
  return eventVersion ?? idleVersion;
}
