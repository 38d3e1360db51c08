import { EventEmitter } from "node:events";
import { Backoff, getErrorMessage, runWithAbortScope, sleep, withTimeout } from "@classgate/async";
import type { Lookup } from "@classgate/bus";
import type { PolicyStore } from "@classgate/policy";
import { listPolicyResources } from "@classgate/policy";
import type { Logger } from "@classgate/service-host";
import type { ChangeListener, PolicySource } from "../policy-source.ts";
import { createStaticSource } from "../static-source.ts";
import { ChangeTracker } from "./change-tracker.ts";

export interface FailoverOptions {
  readonly bus: PolicySource;
  /** Starts direct watches of the API server, which run until `signal` is aborted. */
  watch(signal: AbortSignal): PolicySource;
  /** The maximum age of the policy from the bus. */
  readonly afterMs: number;
  readonly log: Pick<Logger, "info" | "warn">;
  /** Called on each failover to the watches. */
  onFailover(): void;
  readonly checkMs?: number;
}

const CHECK_INTERVAL_MS = 100;
/** A heartbeat can report a greater age than was assumed, so a fresh bus is still checked after this many intervals. */
const MAX_SKIPPED_CHECKS = 20;
const LIST_TIMEOUT_MS = 3000;
/** The maximum time for which the policy is frozen and refreshes wait. */
const FREEZE_TIMEOUT_MS = 1000;
const MAX_RETRY_DELAY_MS = 10_000;

/**
 * Serves the policy from the bus while that is fresh, and otherwise from direct watches of the API server.
 *
 * The two sources' versions and clocks are never compared. A source becomes active only once it includes a read of each
 * object that started after that object last changed in the active source. So no entry ever regresses.
 */
export class FailoverSource implements PolicySource {
  readonly #options: FailoverOptions;
  readonly #events = new EventEmitter<{ change: Parameters<ChangeListener> }>().setMaxListeners(0);
  readonly #startedAt = performance.now();
  #active: PolicySource;
  #stopListening: () => void;
  #onWatches = false;

  constructor(options: FailoverOptions) {
    this.#options = options;
    this.#active = options.bus;
    this.#stopListening = this.#listenTo(options.bus);
  }

  get policy(): PolicyStore {
    return this.#active.policy;
  }

  get ready(): boolean {
    return this.#active.ready;
  }

  get ageMs(): number {
    return this.#active.ageMs;
  }

  get onWatches(): boolean {
    return this.#onWatches;
  }

  onChange(listener: ChangeListener): () => void {
    this.#events.on("change", listener);
    return () => void this.#events.off("change", listener);
  }

  async refresh(lookup: Lookup, timeoutMs: number): Promise<void> {
    const deadline = performance.now() + timeoutMs;
    // A refresh applies only to the source that performed it.
    for (let source: PolicySource | undefined; source !== this.#active;) {
      source = this.#active;
      await source.refresh(lookup, deadline - performance.now()).catch((err) => {
        if (source === this.#active || performance.now() >= deadline) throw err;
      });
    }
  }

  async run(signal: AbortSignal): Promise<void> {
    for (; !signal.aborted; await sleep(this.#getFreshnessCheckDelayMs(), signal)) {
      if (!this.#isBusFresh && performance.now() - this.#startedAt > this.#options.afterMs) {
        await runWithAbortScope(signal, (inner) => this.#runOnWatches(inner));
      }
    }
  }

  /** Returns the time until the bus would be stale without another heartbeat, within the limits of the check interval. */
  #getFreshnessCheckDelayMs(): number {
    const { bus, afterMs, checkMs = CHECK_INTERVAL_MS } = this.#options;
    return Math.max(checkMs, Math.min(afterMs - bus.ageMs, MAX_SKIPPED_CHECKS * checkMs));
  }

  get #isBusFresh(): boolean {
    const { bus, afterMs } = this.#options;
    return bus.ready && bus.ageMs <= afterMs;
  }

  /** Watches until the bus is in use and fresh. */
  async #runOnWatches(signal: AbortSignal): Promise<void> {
    const { bus, watch, log, onFailover } = this.#options;
    log.warn("the policy from NATS is stale; listing it from the API server");
    const isBusFresh = (): boolean => this.#isBusFresh;
    if (!(await this.#switchTo(() => watch(signal), isBusFresh, signal))) return;
    this.#onWatches = true;
    onFailover();
    log.warn("failed over to direct watches of the API server");

    do {
      while (!signal.aborted && !isBusFresh()) await this.#waitForNextCheck(signal);
      if (signal.aborted) return;
    } while (
      !(await this.#switchTo(
        () => bus,
        () => !isBusFresh(),
        signal,
      ))
    );
    this.#onWatches = false;
    log.info("failed back to the policy from NATS");
  }

  /** Retries until the target is active, and returns true, or until `isCancelled`. The active source keeps updating. */
  async #switchTo(open: () => PolicySource, isCancelled: () => boolean, signal: AbortSignal): Promise<boolean> {
    const { log, checkMs = CHECK_INTERVAL_MS } = this.#options;
    const backoff = new Backoff(5 * checkMs, MAX_RETRY_DELAY_MS);
    const origin = this.#active;
    let since = performance.now();
    let changes = new ChangeTracker();
    const stopTracking = origin.onChange((resource, name) => changes.add(resource, name));
    const target = open();
    try {
      for (let failureCount = 0; !signal.aborted && !isCancelled();) {
        try {
          if (!target.ready) {
            await this.#waitForNextCheck(signal);
            continue;
          }
          // If this call times out, the next one reuses its list.
          const lists = listPolicyResources(origin.policy).map(({ resource }) => resource);
          await target.refresh({ lists, withinMs: performance.now() - since }, LIST_TIMEOUT_MS);
          const lookups = changes.getLookups();
          [since, changes] = [performance.now(), new ChangeTracker()];
          await this.#refreshAndActivate(lookups, target);
          return true;
        } catch (err) {
          log.warn({ reason: getErrorMessage(err) }, "cannot switch the policy source; retrying");
          await sleep(backoff.getDelayMs(failureCount++), signal);
        }
      }
      return false;
    } finally {
      stopTracking();
    }
  }

  /** Freezes the policy while `target` reads the last changes. Under constant change it would otherwise never catch up. */
  async #refreshAndActivate(lookups: readonly Lookup[], target: PolicySource): Promise<void> {
    if (lookups.length === 0 || !this.ready) return this.#activate(target);
    const origin = this.#active;
    const done = Promise.all(lookups.map((lookup) => target.refresh(lookup, FREEZE_TIMEOUT_MS))).then(
      () => this.#activate(target),
      (err) => {
        this.#activate(origin);
        throw err;
      },
    );
    const settled = done.catch(() => {});
    this.#activate({
      ...createStaticSource(origin.policy.copy()),
      ageMs: origin.ageMs,
      refresh: (_lookup, timeoutMs) => withTimeout(settled, timeoutMs, "uncached read"),
    });
    await done;
  }

  #activate(source: PolicySource): void {
    this.#stopListening();
    this.#active = source;
    this.#stopListening = this.#listenTo(source);
    this.#events.emit("change");
  }

  #listenTo(source: PolicySource): () => void {
    return source.onChange((resource, name) => this.#events.emit("change", resource, name));
  }

  #waitForNextCheck(signal: AbortSignal): Promise<void> {
    return sleep(this.#options.checkMs ?? CHECK_INTERVAL_MS, signal);
  }
}
