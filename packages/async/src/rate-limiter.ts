import { sleep } from "./timing.ts";

/** Spaces calls evenly, in FIFO order, and rejects a call that would wait longer than `maxWaitMs`. */
export class RateLimiter {
  readonly #intervalMs: number;
  readonly #maxWaitMs: number;
  #nextPermitTime = Number.NEGATIVE_INFINITY;

  constructor(perSecond: number, maxWaitMs = Number.POSITIVE_INFINITY) {
    this.#intervalMs = 1000 / perSecond;
    this.#maxWaitMs = maxWaitMs;
  }

  /** Waits for a permit. After an idle period, a burst of 100 ms worth of permits is granted immediately. */
  async acquire(signal?: AbortSignal): Promise<void> {
    const now = performance.now();
    const permitTime = Math.max(this.#nextPermitTime, now - 100);
    if (permitTime - now > this.#maxWaitMs) throw new Error(`over the limit of ${1000 / this.#intervalMs} a second`);
    this.#nextPermitTime = permitTime + this.#intervalMs;
    if (permitTime > now) await sleep(permitTime - now, signal);
  }
}
