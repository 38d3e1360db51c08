import { getErrorMessage, Latch, sleep } from "@classgate/async";
import type { Logger } from "@classgate/service-host";
import type { BufferedEvent, EventBuffer } from "./event-buffer.ts";

/** Events accumulate for at least this long, so that a busy replica writes to its socket once per batch. */
export const BATCH_DELAY_MS = 20;
/** The minimum time between batches that are not full. Waking NATS and its readers costs more than storing an event. */
const BATCH_INTERVAL_MS = 200;
const RETRY_DELAY_MS = 200;
/** NATS syncs each event before it replies, and the last of a batch must be acknowledged within the client's timeout. */
const MAX_BATCH = { eventCount: 256, bytes: 1024 * 1024 };

export interface Destination {
  /**
   * Calls `settle` for each event once it is stored, or with `isStored` false if it never can be, since it would block all
   * later events. If it rejects, it is called again with the unsettled events.
   */
  deliver(events: readonly BufferedEvent[], settle: (event: BufferedEvent, isStored: boolean) => void): Promise<void>;
  /** True if the destination is known not to exist, so that shutdown need not wait for it. */
  readonly absent: boolean;
  /** Called once when the process stops, with the events that were not delivered, if any. */
  close(undelivered: readonly BufferedEvent[]): Promise<void>;
}

export interface BatchPublisherOptions {
  readonly destination: Destination;
  readonly outbox: EventBuffer;
  readonly log: Logger;
  /** Called after each batch that was delivered, and before the publisher becomes idle. */
  onSpaceAvailable(): void;
  onLoss(event: BufferedEvent): void;
}

/** Drains an event buffer into a destination, one batch at a time. */
export class BatchPublisher {
  readonly #options: BatchPublisherOptions;
  readonly #fullLatch = new Latch();
  #lastBatchAt = Number.NEGATIVE_INFINITY;
  #running = false;
  #stopped = false;
  /** After a failure, one event at a time is sent until one is delivered. */
  #failing = false;

  constructor(options: BatchPublisherOptions) {
    this.#options = options;
  }

  wake(): void {
    if (!this.#running && !this.#stopped) void this.#run();
    else if (this.#isBatchFull) this.#fullLatch.open();
  }

  stop(): void {
    this.#stopped = true;
  }

  /** Events in flight cannot be dropped, so they must leave space for other tenants. */
  get #maxBatchBytes(): number {
    return Math.min(MAX_BATCH.bytes, this.#options.outbox.capacity / 4);
  }

  get #isBatchFull(): boolean {
    const { outbox } = this.#options;
    return outbox.size >= MAX_BATCH.eventCount || outbox.bytes >= this.#maxBatchBytes;
  }

  async #waitForBatch(): Promise<void> {
    await sleep(BATCH_DELAY_MS);
    const getRemainingMs = (): number => Math.floor(this.#lastBatchAt + BATCH_INTERVAL_MS - performance.now());
    // The latch may still be open from the previous batch.
    while (!this.#isBatchFull && getRemainingMs() > 1) await this.#fullLatch.wait(undefined, getRemainingMs());
  }

  async #run(): Promise<void> {
    const { outbox, onSpaceAvailable } = this.#options;
    this.#running = true;
    do {
      if (this.#failing) await sleep(RETRY_DELAY_MS);
      else if (outbox.size < MAX_BATCH.eventCount) await this.#waitForBatch();
      this.#lastBatchAt = performance.now();
      await this.#sendBatch();
      if (!this.#failing || outbox.size === 0) onSpaceAvailable();
    } while (outbox.size > 0 && !this.#stopped);
    this.#running = false;
  }

  /** Each event needs its own acknowledgement: the last one's implies nothing about events sent while a stream had no leader. */
  async #sendBatch(): Promise<void> {
    const { destination, outbox, log, onLoss } = this.#options;
    const maxEventCount = this.#failing ? 1 : MAX_BATCH.eventCount;
    const events: BufferedEvent[] = [];
    while (events.length < maxEventCount && outbox.bytesInFlight < this.#maxBatchBytes) {
      const event = outbox.take();
      if (event === undefined) break;
      events.push(event);
    }
    if (events.length === 0) return;
    const failure = await destination
      .deliver(events, (event, isStored) => outbox.acknowledge(event.id) && !isStored && onLoss(event))
      .then(() => undefined, getErrorMessage);
    outbox.requeueInFlight();
    if (failure && !this.#failing) {
      log.warn({ reason: failure }, "cannot publish audit events; buffering them");
    } else if (!failure && this.#failing) log.info({ buffered: outbox.size }, "publishing audit events again");
    this.#failing = failure !== undefined;
  }
}
