import { setMaxListeners } from "node:events";
import { waitForAbort } from "@classgate/async";
import { type QueueOptions, WorkQueue } from "./work-queue.ts";

/** One period of leadership. It owns the work queues and subscriptions that must not outlive the Lease. */
export class LeaderTerm {
  /** Aborted when the Lease is lost, the process stops, or `resign` is called. */
  readonly signal: AbortSignal;
  readonly #resignation = new AbortController();
  readonly #queues = new Map<string, WorkQueue>();
  readonly #cleanups: (() => unknown)[] = [];

  constructor(leadership: AbortSignal) {
    this.signal = AbortSignal.any([leadership, this.#resignation.signal]);
    // Every in-flight request listens to it.
    setMaxListeners(0, this.signal);
  }

  /** Returns a work queue that runs until the term ends. `name` must be unique within the term. */
  createQueue(name: string, options: QueueOptions): WorkQueue {
    const queue = new WorkQueue(this.signal, options);
    this.#queues.set(name, queue);
    return queue;
  }

  getQueueSize(name: string): number {
    return this.#queues.get(name)?.size ?? 0;
  }

  /** Registers `cleanups` to run at the end of the term, after the last reconcile has settled. */
  onEnd(...cleanups: (() => unknown)[]): void {
    this.#cleanups.push(...cleanups);
  }

  /** Ends the term with `reason`. The replica then competes for the Lease again. */
  resign(reason: unknown): void {
    this.#resignation.abort(reason);
  }

  /**
   * Calls `lead`, which may return after its setup or run until `signal` is aborted. If it throws, the term ends.
   * Rejects with the reason for the end, once `lead` and every reconcile have settled, so the Lease can be released.
   */
  async run(lead: (term: LeaderTerm) => void | Promise<void>): Promise<never> {
    await Promise.try(lead, this).catch((error) => this.resign(error));
    await waitForAbort(this.signal);
    await Promise.all(this.#queues.values().map((queue) => queue.waitForActiveReconciles()));
    for (const cleanup of this.#cleanups) cleanup();
    throw this.signal.reason;
  }
}
