import { Backoff, getRetryAfterMs, sleep } from "@classgate/async";

const backoff = new Backoff(100, 5000);

/**
 * Delays deliveries while all of them fail. A failure among successes is specific to its event, and delays no other.
 * The delay stays short because a single bad event during low traffic is indistinguishable from a sink outage.
 */
export class CircuitBreaker {
  #openUntil = 0;
  #openCount = 0;
  /** Incremented by each success and each delay, so that concurrent failures count once. */
  #epoch = 0;

  /** Waits until a delivery may be attempted. Returns the epoch to pass to `recordFailure`. */
  async waitUntilClosed(signal: AbortSignal): Promise<number> {
    while (performance.now() < this.#openUntil && !signal.aborted)
      await sleep(this.#openUntil - performance.now(), signal);
    return this.#epoch;
  }

  recordSuccess(): void {
    this.#openCount = 0;
    this.#epoch++;
  }

  recordFailure(epoch: number, err: unknown): void {
    const isFirst = epoch === this.#epoch;
    const delayMs = isFirst ? backoff.getDelayMs(this.#openCount++, err) : getRetryAfterMs(err);
    if (isFirst) this.#epoch++;
    this.#openUntil = Math.max(this.#openUntil, performance.now() + delayMs);
  }
}
