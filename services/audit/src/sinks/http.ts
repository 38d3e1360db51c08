import { readFile } from "node:fs/promises";
import { LRUCache } from "lru-cache";
import { EventRejectedError, type Sink } from "./sink.ts";

const TIMEOUT_MS = 10_000;
const TOKEN_TTL_MS = 1000;
const MAX_RETRY_AFTER_MS = 3600_000;
/** Status codes that are specific to the event. Other codes concern the receiver, its address or its credentials. */
const REJECTION_STATUS_CODES = [400, 409, 413, 415, 422];

/** Posts each event in the structured mode of CloudEvents' HTTP binding. */
export function createHttpSink(url: string, tokenFile: string | undefined): Sink {
  const tokens = new LRUCache<string, Promise<string>>({ max: 1, ttl: TOKEN_TTL_MS, memoMethod: readToken });
  const getAuthorizationHeader = async (): Promise<Record<string, string>> =>
    tokenFile === undefined ? {} : { authorization: `Bearer ${await tokens.memo(tokenFile)}` };

  return {
    concurrency: 32,
    async deliver(event) {
      const response = await fetch(url, {
        method: "POST",
        headers: { "content-type": "application/cloudevents+json; charset=utf-8", ...(await getAuthorizationHeader()) },
        body: event,
        // A followed redirect would turn into a GET, whose success is no delivery.
        redirect: "manual",
        signal: AbortSignal.timeout(TIMEOUT_MS),
      }).catch((err) => {
        // The URL may contain a secret, which must not be logged.
        throw new Error(String(err.cause?.message ?? err.message).replaceAll(new URL(url).href, "the sink's URL"));
      });
      // Reading the response body frees the connection for the next event.
      await response.body?.pipeTo(new WritableStream()).catch(() => {});
      if (response.ok) return;
      const message = `the receiver responded with status ${response.status}`;
      if (REJECTION_STATUS_CODES.includes(response.status)) throw new EventRejectedError(message);
      throw Object.assign(new Error(message), { retryAfterMs: parseRetryAfter(response.headers.get("retry-after")) });
    },
  };
}

/** Validates the token, because `fetch` would quote an invalid header value in its error. */
async function readToken(file: string): Promise<string> {
  const token = (await readFile(file, "utf8")).trim();
  if (!/^[ -~]+$/.test(token)) throw new Error(`token file ${file} must contain one line of ASCII`);
  return token;
}

/** Returns the delay in milliseconds for a Retry-After `header`, which contains seconds or a date. */
export function parseRetryAfter(header: string | null, now = Date.now()): number {
  const ms = /^\d+$/.test(header ?? "") ? Number(header) * 1000 : Date.parse(header ?? "") - now;
  return Math.min(Math.max(ms || 0, 0), MAX_RETRY_AFTER_MS);
}
