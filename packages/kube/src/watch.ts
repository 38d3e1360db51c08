import { pipeline } from "node:stream/promises";
import split from "split2";
import { ApiError, type KubeClient } from "./client.ts";
import { type Collection, getAcceptHeader, getCollectionPath } from "./collection.ts";
import type { KubeObject } from "./models.ts";

export interface WatchEvent<T> {
  readonly type: "ADDED" | "MODIFIED" | "DELETED" | "BOOKMARK";
  readonly object: T;
}

interface WatchFailure {
  readonly type: "ERROR";
  readonly object: { code: number; message: string };
}

export interface WatchOptions<T> {
  readonly version: string;
  readonly resourceVersion: string;
  /** The watch's `timeoutSeconds`. A watch that sends no data for longer has lost its connection. */
  readonly seconds: number;
  readonly signal: AbortSignal;
  onOpen(): void;
  /** `bytes` is the event's size as the API server sent it. */
  onEvent(event: WatchEvent<T>, bytes: number): void;
}

const GRACE_SECONDS = 10;

/**
 * Watches `collection` from `options.resourceVersion`, and resolves when the watch reaches its timeout. It throws on any
 * other end: the server may have restarted on a restored etcd, which only a new list can detect.
 */
export async function watchCollection<T extends KubeObject>(
  client: KubeClient,
  collection: Collection,
  options: WatchOptions<T>,
): Promise<void> {
  const { labelSelector, fieldSelector } = collection;
  const { resourceVersion, seconds, signal } = options;
  const start = performance.now();
  const response = await client.open("GET", getCollectionPath(collection, options.version), {
    query: {
      watch: "true",
      allowWatchBookmarks: "true",
      timeoutSeconds: String(seconds),
      resourceVersion,
      labelSelector,
      fieldSelector,
    },
    accept: getAcceptHeader(collection, ""),
    signal,
    timeoutMs: (seconds + GRACE_SECONDS) * 1000,
  });
  options.onOpen();
  await pipeline(response, split(), async (lines) => {
    for await (const line of lines as AsyncIterable<string>) {
      signal.throwIfAborted();
      const event = JSON.parse(line) as WatchEvent<T> | WatchFailure;
      if (event.type === "ERROR") throw new ApiError(event.object.code, `${event.object.code} ${event.object.message}`);
      options.onEvent(event, line.length);
    }
  });
  // The two clocks may run at slightly different rates.
  if (performance.now() - start < seconds * 980) throw new Error("the watch ended early");
}
