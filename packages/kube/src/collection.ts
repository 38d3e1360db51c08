import { Buffer } from "node:buffer";
import { hasStatus, type KubeClient } from "./client.ts";
import { discoverVersions } from "./discovery.ts";
import type { KubeObject } from "./models.ts";

/** A set of objects that can be listed and watched. */
export interface Collection {
  readonly group: string;
  /** The first of these that the cluster serves is used. If empty, discovery lists them. */
  readonly versions: readonly string[];
  readonly resource: string;
  readonly namespace?: string | undefined;
  readonly metadataOnly?: boolean;
  readonly labelSelector?: string | undefined;
  readonly fieldSelector?: string | undefined;
}

export interface Page<T> {
  readonly version: string;
  readonly resourceVersion: string;
  readonly items: T[];
  /** The page's size as the API server sent it. */
  readonly bytes: number;
  /** Whether another page follows. */
  readonly hasMore: boolean;
}

export interface ListOptions {
  readonly signal?: AbortSignal | undefined;
  readonly pageSize?: number | undefined;
  /** The page size grows from this value while the objects are small. */
  readonly firstPageSize?: number | undefined;
}

interface List<T> {
  readonly metadata: { resourceVersion: string; continue?: string };
  readonly items: T[] | null;
}

/**
 * The API server limits a page by object count only, and one object can take megabytes. A response that exceeds this
 * size is aborted, unless it is a single object.
 */
const MAX_PAGE_BYTES = 4 * 1024 * 1024;
const MAX_PAGE_GROWTH_FACTOR = 4;

export function getCollectionPath({ group, resource, namespace }: Collection, version: string): string {
  const scope = namespace ? `/namespaces/${encodeURIComponent(namespace)}` : "";
  return `${group ? `/apis/${group}` : "/api"}/${version}${scope}/${resource}`;
}

export function getAcceptHeader(collection: Collection, suffix: "" | "List"): string | undefined {
  if (!collection.metadataOnly) return undefined;
  return `application/json;as=PartialObjectMetadata${suffix};g=meta.k8s.io;v=v1`;
}

/**
 * Lists `collection` at the latest resource version, a page at a time, in bounded memory. An empty collection yields one
 * empty page; an API that the cluster does not serve yields none.
 */
export async function* listPages<T = KubeObject>(
  client: KubeClient,
  collection: Collection,
  { signal, pageSize = 500, firstPageSize = pageSize }: ListOptions = {},
): AsyncGenerator<Page<T>> {
  const { labelSelector, fieldSelector } = collection;
  const { group, versions } = collection;
  for (const version of versions.length > 0 ? versions : await discoverVersions(client, group, signal)) {
    let continueToken: string | undefined;
    try {
      for (let limit = firstPageSize; ;) {
        const body = await client
          .open("GET", getCollectionPath(collection, version), {
            query: { limit: String(limit), continue: continueToken, labelSelector, fieldSelector },
            accept: getAcceptHeader(collection, "List"),
            signal,
          })
          .then((response) => readWithLimit(response, limit > 1 ? MAX_PAGE_BYTES : Number.POSITIVE_INFINITY))
          .catch((err) => {
            // The previous page succeeded, so this page is probably too large to be built in time.
            if (!continueToken || limit === 1 || err.code !== "ETIMEDOUT") throw err;
          });
        if (!body) {
          limit = 1;
          continue;
        }
        const { metadata, items } = JSON.parse(body.toString()) as List<T>;
        const bytes = body.length;
        continueToken = metadata.continue;
        yield {
          version,
          resourceVersion: metadata.resourceVersion,
          items: items ?? [],
          bytes,
          hasMore: Boolean(continueToken),
        };
        if (!continueToken) return;
        // Target half of the limit, since the next objects may be larger.
        limit = Math.min(pageSize, Math.ceil(limit * Math.min(MAX_PAGE_GROWTH_FACTOR, MAX_PAGE_BYTES / 2 / bytes)));
      }
    } catch (err) {
      if (continueToken || !hasStatus(err, 404)) throw err;
    }
  }
}

async function readWithLimit(stream: AsyncIterable<Buffer>, maxBytes: number): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of stream) {
    bytes += chunk.length;
    if (bytes > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
