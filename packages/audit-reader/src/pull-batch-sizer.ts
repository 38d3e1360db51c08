import { sleep } from "@classgate/async";
import { DEFAULT_PULL_MESSAGES, MAX_PULL_MESSAGES, type PullSize } from "@classgate/bus";

/** Well under the 64 MiB of pending data at which NATS closes a connection. */
const BULK_PULL_SIZE: PullSize = { max_bytes: 16 * 1024 * 1024 };

/** Sizes pulls. A pull for more than the pending count receives each new event separately, which defeats batching. */
export class PullBatchSizer {
  readonly #batchDelayMs: number | undefined;
  /** The number of events pending after the last pull. Undefined if that pull was empty. */
  #pendingCount: number | undefined;
  /** The number of events to pull before the next delay. */
  #remainingCount = 0;

  constructor(batchDelayMs: number | undefined) {
    this.#batchDelayMs = batchDelayMs;
  }

  /** NATS does not count the events that await redelivery as pending, and there may be many more. */
  recordDelivery(pending: number, redelivered: boolean): void {
    this.#pendingCount = redelivered ? DEFAULT_PULL_MESSAGES : pending;
  }

  /** Waits until the next pull is due, and returns its size. */
  async waitForNextPull(signal: AbortSignal | undefined): Promise<PullSize> {
    const pendingCount = this.#pendingCount;
    this.#pendingCount = undefined;
    this.#remainingCount = Math.min(this.#remainingCount, pendingCount ?? 0);
    if (this.#batchDelayMs === undefined || (pendingCount ?? 0) >= DEFAULT_PULL_MESSAGES) return BULK_PULL_SIZE;
    if (this.#remainingCount === 0) {
      if (pendingCount !== undefined) await sleep(this.#batchDelayMs, signal);
      this.#remainingCount = pendingCount || 1;
    }
    const count = Math.min(this.#remainingCount, MAX_PULL_MESSAGES);
    this.#remainingCount -= count;
    return { max_messages: count };
  }
}
