import { LRUCache } from "lru-cache";

const INTERVAL_MS = 5;
/** After an idle period, the denials for this much time are sent without delay. */
const BURST_MS = 250;
/** The API server keeps a seat for each request that waits. */
const MAX_DELAY_MS = 500;
/** A key affects delays for less than a second after its last denial, so only idle keys are evicted in practice. */
const MAX_KEYS = 10_000;

/** Rate-limits denials by key, so that a client that retries immediately cannot starve other reviews. */
export class DenialRateLimiter {
  readonly #nextSendTimes = new LRUCache<string, number>({ max: MAX_KEYS });

  /** Returns how long to delay a denial for `key` at the time `now`. */
  getDelayMs(key: string, now: number): number {
    const sendTime = Math.min(Math.max(this.#nextSendTimes.get(key) ?? -Infinity, now - BURST_MS), now + MAX_DELAY_MS);
    this.#nextSendTimes.set(key, sendTime + INTERVAL_MS);
    return Math.max(0, sendTime - now);
  }
}
