import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { Backoff } from "@classgate/async";

export interface QueueOptions {
  /** The maximum number of concurrent reconciles. The default is 1. */
  readonly workers?: number;
  /** How many of `workers` may reconcile keys that are not urgent. The default is all. */
  readonly bulkWorkers?: number;
  /** The delay before a failed key is retried. */
  readonly backoff?: Backoff;
  /** `failureCount` is the number of consecutive failures of `key`. If this rejects, `key` is retried. */
  reconcile(key: string, failureCount: number): Promise<void>;
  /** `failureCount` includes this failure. It is not called for a reconcile that fails after the term has ended. */
  onFailure(key: string, error: unknown, failureCount: number): void;
}

/** The first retry is fast: the API server's caches are often a few milliseconds behind this process's. */
const DEFAULT_BACKOFF = new Backoff(8, 30_000);
/** After this many failures, the retries of an urgent key are no longer urgent. */
export const FAST_RETRIES = 6;

/**
 * A deduplicating queue of keys, each reconciled by one worker at a time. Urgent keys go first, and have reserved
 * workers. A key that is added during its reconcile is reconciled again afterwards.
 */
export class WorkQueue {
  readonly #signal: AbortSignal;
  readonly #options: QueueOptions;
  readonly #urgent = new Set<string>();
  readonly #bulk = new Set<string>();
  readonly #active = new Map<string, Promise<void>>();
  readonly #delayed = new Map<string, { dueAt: number; timer: NodeJS.Timeout }>();
  readonly #failureCounts = new Map<string, number>();
  #activeBulkCount = 0;

  constructor(signal: AbortSignal, options: QueueOptions) {
    this.#signal = signal;
    this.#options = options;
    signal.addEventListener("abort", () => {
      for (const key of this.#delayed.keys()) this.#cancelDelay(key);
    });
  }

  /** The number of keys that wait for a worker or a delay. */
  get size(): number {
    return this.#urgent.size + this.#bulk.size + this.#delayed.size;
  }

  /** Reconciles `key` as soon as a worker is free, even if it is waiting for a retry or another delay. */
  add(key: string, isUrgent = true): void {
    this.#cancelDelay(key);
    if (isUrgent) {
      this.#bulk.delete(key);
      this.#urgent.add(key);
    } else if (!this.#urgent.has(key)) this.#bulk.add(key);
    this.#dispatch();
  }

  /** Adds `key` after `delayMs`, unless it is added sooner. */
  addAfter(key: string, delayMs: number, isUrgent = true): void {
    const dueAt = performance.now() + delayMs;
    const isDueSooner = (this.#delayed.get(key)?.dueAt ?? Number.POSITIVE_INFINITY) <= dueAt;
    if (this.#signal.aborted || isDueSooner || this.#urgent.has(key) || this.#bulk.has(key)) return;
    this.#cancelDelay(key);
    this.#delayed.set(key, { dueAt, timer: setTimeout(() => this.add(key, isUrgent), Math.max(0, delayMs)) });
  }

  async waitForActiveReconciles(): Promise<void> {
    await Promise.all(this.#active.values());
  }

  #cancelDelay(key: string): void {
    clearTimeout(this.#delayed.get(key)?.timer);
    this.#delayed.delete(key);
  }

  #dispatch(): void {
    const { workers = 1, bulkWorkers = workers } = this.#options;
    while (!this.#signal.aborted && this.#active.size < workers) {
      const urgentKey = this.#takeKey(this.#urgent);
      const key = urgentKey ?? (this.#activeBulkCount < bulkWorkers ? this.#takeKey(this.#bulk) : undefined);
      if (key === undefined) return;
      this.#active.set(key, this.#processKey(key, urgentKey !== undefined));
    }
  }

  #takeKey(waiting: Set<string>): string | undefined {
    for (const key of waiting) if (!this.#active.has(key) && waiting.delete(key)) return key;
    return undefined;
  }

  async #processKey(key: string, isUrgent: boolean): Promise<void> {
    const { reconcile, onFailure, backoff = DEFAULT_BACKOFF } = this.#options;
    const failureCount = this.#failureCounts.get(key) ?? 0;
    if (!isUrgent) this.#activeBulkCount++;
    try {
      // Lets a whole list be applied before it is reconciled, and keeps a long run of no-op keys from blocking I/O.
      await yieldToEventLoop();
      this.#signal.throwIfAborted();
      // This reconcile also covers any additions during the yield.
      this.#urgent.delete(key);
      this.#bulk.delete(key);
      await reconcile(key, failureCount);
      this.#failureCounts.delete(key);
    } catch (error) {
      if (this.#signal.aborted) return;
      this.#failureCounts.set(key, failureCount + 1);
      this.addAfter(key, backoff.getDelayMs(failureCount, error), isUrgent && failureCount < FAST_RETRIES);
      onFailure(key, error, failureCount + 1);
    }
    this.#active.delete(key);
    if (!isUrgent) this.#activeBulkCount--;
    this.#dispatch();
  }
}
