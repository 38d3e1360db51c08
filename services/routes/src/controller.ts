// The routes controller. After each change it reconciles, and reports once the API server applies the result.

import { Backoff, getErrorMessage, sleep, waitForAbort } from "@classgate/async";
import type { LeaderTerm, WorkQueue } from "@classgate/controller";
import { hasStatus, type KubeClient } from "@classgate/kube";
import { listPolicyResources, namespaces } from "@classgate/policy";
import { onGrantExpiry, type PolicySource, waitForLists } from "@classgate/policy-source";
import type { Logger } from "@classgate/service-host";
import { isRetriedAtOnce } from "./errors.ts";
import { createLeadershipAssertion } from "./leadership-assertion.ts";
import type { Metrics, Progress } from "./metrics.ts";
import { Reconciler } from "./reconciler.ts";
import { createWriteBudget } from "./write-budget.ts";

export interface ControllerOptions {
  readonly client: KubeClient;
  readonly source: Pick<PolicySource, "policy" | "onChange" | "refresh">;
  readonly log: Logger;
  readonly namespace: string;
  readonly metrics: Metrics;
}

/** The shortest time between the starts of two reconciliations. Changes within it share one write. */
const MIN_INTERVAL_MS = 200;
const CONFLICT_DELAY_MS = 50;
const MAX_DELAY_MS = 10_000;
/** Routes select by label, so a change of most namespaces only saves calls. It gets a tenth of the time at most. */
const MIN_NAMESPACE_DELAY_MS = 500;
const NAMESPACE_DELAY_FACTOR = 10;
const retries = new Backoff(300, MAX_DELAY_MS);

/** One plan covers the whole policy, so the queue has a single key. */
const KEY = "routes";

/** Starts reconciling the routes, for the duration of `term`. */
export function leadRoutes(options: ControllerOptions, term: LeaderTerm): Promise<void> {
  return new Controller(options, term).start();
}

class Controller implements Progress {
  report: Progress["report"];
  readonly #options: ControllerOptions;
  readonly #term: LeaderTerm;
  readonly #assertLeading: () => void;
  readonly #reconciler: Reconciler;
  readonly #queue: WorkQueue;
  /** False until the caches are current. */
  #isStarted = false;
  /** The time of the first change: of each reconciliation that is not reported yet, and of the next one. */
  readonly #unreportedSince: number[] = [];
  #changedSince: number | undefined = performance.now();
  #reported: Promise<void> = Promise.resolve();
  /** The namespaces that changed since the last reconciliation started. */
  readonly #deferredNamespaces = new Set<string>();
  #lastDurationMs = 0;
  #failureCount = 0;
  /** The time of the first change of a failed reconciliation that is not retried yet. */
  #failedSince: number | undefined;

  constructor(options: ControllerOptions, term: LeaderTerm) {
    const { signal } = term;
    const { client, log, metrics, namespace } = options;
    const reserveBytes = createWriteBudget(signal);
    this.#options = options;
    this.#term = term;
    this.#queue = term.createQueue(KEY, {
      reconcile: async () => {
        if (!this.#isStarted) return;
        const start = performance.now();
        await this.#reconcile();
        this.#assertLeading();
        await sleep(start + MIN_INTERVAL_MS - performance.now(), signal);
      },
      // Writes complete after the reconcile returns, and `#scheduleRetry` handles their failures. This is a freeze.
      onFailure: (_key, error) => term.resign(error),
    });
    this.#assertLeading = createLeadershipAssertion(signal);
    const beforeWrite = async (bytes: number): Promise<void> => {
      await reserveBytes(bytes);
      this.#assertLeading();
    };
    const onExternalChange = (): void => this.#schedule();
    this.#reconciler = new Reconciler({ client, log, metrics, beforeWrite, onExternalChange }, namespace, signal);
  }

  get behindSince(): number | undefined {
    return this.#failedSince ?? this.#unreportedSince[0] ?? this.#changedSince;
  }

  listConfigurationNames(): string[] {
    return this.#reconciler.listConfigurationNames();
  }

  async start(): Promise<void> {
    const { source, metrics, log } = this.#options;
    const { signal } = this.#term;
    metrics.progress = this;
    this.#term.onEnd(
      source.onChange((resource, name) =>
        resource === namespaces.resource && name ? this.#onNamespaceChange(name) : this.#schedule(),
      ),
      onGrantExpiry(source, () => this.#schedule()),
      () => (metrics.progress = undefined),
    );
    await Promise.race([this.#reconciler.start(), waitForAbort(signal)]);
    // This replica's watches may be behind those of the previous leader, and routes must never go back in time.
    const lists = listPolicyResources(source.policy).flatMap(({ resource }) =>
      resource === namespaces.resource ? [] : resource,
    );
    const onError = (error: unknown): void => log.warn({ reason: getErrorMessage(error) }, "still listing the policy");
    await waitForLists(source, lists, { signal, onError });
    this.#isStarted = true;
    this.#schedule();
  }

  #onNamespaceChange(name: string): void {
    if (this.#reconciler.dependsOnNamespace(name) || this.#options.source.policy.getNamespace(name)?.closed)
      this.#schedule();
    else {
      this.#deferredNamespaces.add(name);
      this.#defer(Math.max(MIN_NAMESPACE_DELAY_MS, NAMESPACE_DELAY_FACTOR * this.#lastDurationMs));
    }
  }

  #schedule(): void {
    this.#changedSince ??= performance.now();
    this.#queue.add(KEY);
  }

  /** Starts a reconciliation within `delayMs`. A change of the rules starts one sooner. */
  #defer(delayMs: number): void {
    this.#queue.addAfter(KEY, Math.min(delayMs, MAX_DELAY_MS));
  }

  async #reconcile(): Promise<void> {
    const start = performance.now();
    const since = this.#failedSince ?? this.#changedSince ?? start;
    this.#changedSince = this.#failedSince = undefined;
    this.#deferredNamespaces.clear();
    this.#unreportedSince.push(since);
    const started = this.#reconciler.reconcile(this.#options.source.policy);
    const applied = started.then(async ({ completed }) => {
      const { report, isComplete } = await completed;
      this.#lastDurationMs = performance.now() - start;
      if (!isComplete) this.#queue.add(KEY);
      if (report.failure !== undefined) this.#defer(MAX_DELAY_MS);
      await this.#reconciler.waitUntilApplied();
      return report;
    });
    // Reports are written in the order of their plans.
    this.#reported = Promise.allSettled([applied, this.#reported]).then(async () => {
      try {
        const report = await applied;
        await this.#reconciler.writeReport(report);
        this.report = report;
        this.#failureCount = 0;
      } catch (error) {
        this.#scheduleRetry(error, since);
      }
      this.#unreportedSince.shift();
    });
    await Promise.allSettled([started]);
    // The new plan may name a namespace that changed after the plan had read it.
    if (this.#deferredNamespaces.values().some((name) => this.#reconciler.dependsOnNamespace(name))) this.#schedule();
  }

  #scheduleRetry(error: unknown, since: number): void {
    // After a conflict, the watch is about to deliver a newer object.
    if (!hasStatus(error, 409) && !this.#term.signal.aborted)
      this.#options.log.warn({ reason: getErrorMessage(error).slice(0, 1000) }, "cannot write routes");
    this.#failedSince ??= since;
    this.#defer(isRetriedAtOnce(error) ? CONFLICT_DELAY_MS : retries.getDelayMs(this.#failureCount++, error));
  }
}
