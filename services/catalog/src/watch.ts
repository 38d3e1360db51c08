import { once, setMaxListeners } from "node:events";
import type { ServerResponse } from "node:http";
import { runWithAbortScope } from "@classgate/async";
import type { Catalog, CatalogQuery } from "./catalog.ts";
import { encodeRow, type ResponseFormat } from "./encode.ts";
import { StatusError } from "./status.ts";
import { type CatalogView, getViewDigest, toResourceVersion } from "./view.ts";
import { diffViews } from "./watch-events.ts";

export interface WatchRequest {
  readonly query: CatalogQuery;
  readonly format: ResponseFormat;
  /** The request's query parameters. */
  readonly parameters: Readonly<Record<string, string | undefined>>;
}

const MAX_WATCHES = 2000;
const MAX_WATCHES_PER_USER = 100;
/** A watch is authenticated once, so its duration must be bounded. */
const MAX_TIMEOUT_SECONDS = 30 * 60;
const EMPTY_VIEW: CatalogView = new Map();

/** Serves watch requests, and limits their number. */
export class WatchServer {
  readonly #catalog: Catalog;
  readonly #draining: AbortSignal;
  readonly #countByUser = new Map<string, number>();
  #openCount = 0;

  /** Once `draining` is aborted, watches end, and their clients reconnect to another replica. */
  constructor(catalog: Catalog, draining: AbortSignal) {
    this.#catalog = catalog;
    this.#draining = draining;
    setMaxListeners(2 * MAX_WATCHES, draining);
  }

  get openCount(): number {
    return this.#openCount;
  }

  /** Streams events until the client disconnects or the watch times out. It throws only before it has written anything. */
  async serve(request: WatchRequest, response: ServerResponse): Promise<void> {
    const { username } = request.query.user;
    const { timeoutSeconds = "0" } = request.parameters;
    if (!/^\d+$/.test(timeoutSeconds)) throw new StatusError(400, "timeoutSeconds must be a non-negative integer");
    if (this.#draining.aborted) throw new StatusError(503, "this replica is stopping");
    if (this.#openCount >= MAX_WATCHES || (this.#countByUser.get(username) ?? 0) >= MAX_WATCHES_PER_USER) {
      throw new StatusError(
        429,
        `a replica serves ${MAX_WATCHES} watches at most, and ${MAX_WATCHES_PER_USER} to one user`,
      );
    }
    if (response.socket?.destroyed !== false) return;

    this.#updateCount(username, 1);
    await runWithAbortScope(this.#draining, async (signal, end) => {
      const timer = setTimeout(
        end,
        Math.min(Number(timeoutSeconds) || MAX_TIMEOUT_SECONDS, MAX_TIMEOUT_SECONDS) * 1000,
      );
      response.on("close", end).writeHead(200, { "content-type": "application/json" }).flushHeaders();
      try {
        for await (const event of this.#generateEvents(request, signal)) {
          if (!response.write(`${JSON.stringify(event)}\n`)) await once(response, "drain", { signal });
        }
        response.end();
      } catch {
        response.destroy();
      } finally {
        clearTimeout(timer);
        this.#updateCount(username, -1);
      }
    });
  }

  async *#generateEvents({ query, format, parameters }: WatchRequest, signal: AbortSignal): AsyncGenerator<object> {
    const { resourceVersion: version = "", sendInitialEvents } = parameters;
    let shouldSendBookmark = sendInitialEvents === "true";
    const isAnyVersion = version === "" || version === "0";
    let lastSentView = shouldSendBookmark || isAnyVersion ? EMPTY_VIEW : this.#catalog.getViewAtVersion(query, version);
    if (isAnyVersion && sendInitialEvents === "false") lastSentView = this.#catalog.getView(query);
    if (!lastSentView) {
      yield { type: "ERROR", object: new StatusError(410, "the resource version is too old: list again") };
      return;
    }
    for await (const view of this.#catalog.watchViews(query, signal)) {
      for (const { type, row, version } of diffViews(lastSentView, view)) {
        yield { type, object: encodeRow(format, row, version) };
      }
      if (shouldSendBookmark) yield createInitialEventsBookmark(format, view);
      shouldSendBookmark = false;
      lastSentView = view;
    }
  }

  #updateCount(username: string, change: 1 | -1): void {
    const count = (this.#countByUser.get(username) ?? 0) + change;
    if (count === 0) this.#countByUser.delete(username);
    else this.#countByUser.set(username, count);
    this.#openCount += change;
  }
}

/** Returns the bookmark that ends the initial events of a watch with `sendInitialEvents`. */
function createInitialEventsBookmark({ apiVersion, kind }: ResponseFormat, view: CatalogView): object {
  const annotations = { "k8s.io/initial-events-end": "true" };
  const metadata = { resourceVersion: toResourceVersion(getViewDigest(view)), annotations };
  return { type: "BOOKMARK", object: { apiVersion, kind: kind.kind, metadata } };
}
