import { getErrorMessage, Latch, repeatUntilAborted, sleep } from "@classgate/async";
import type { LeaderTerm, WorkQueue } from "@classgate/controller";
import type { KubeClient } from "@classgate/kube";
import type { Logger } from "@classgate/service-host";
import { listAndWatchEvents } from "./event-watch.ts";
import { type EventReason, getEventCollection, type PreemptionReport, parseReport } from "./report.ts";
import type { PreemptionResolver, ResolvedPreemption } from "./resolver.ts";
import { getEventKey } from "./store.ts";

const WORKER_COUNT = 16;
/** Beyond this many, Events wait in the API server and are listed later. */
const MAX_PENDING_REPORTS = 50_000;
/** The delays before each further attempt to verify a report. The kubelet first waits for the pod's grace period. */
const RECHECK_DELAYS_MS = { scheduler: [200, 800, 2000], kubelet: [1000, 2000, 4000, 8000, 20_000, 30_000], kueue: [] };
/** After this many failed reads, a report is recorded with what its Event says, as unverified. */
const MAX_FAILED_READS = 20;
const COMMIT_INTERVAL_MS = 1000;
const MAX_RELIST_DELAY_MS = 30_000;

export interface ProcessorOptions {
  readonly reason: EventReason;
  readonly term: LeaderTerm;
  readonly client: KubeClient;
  /** Classgate's own. */
  readonly namespace: string;
  readonly log: Logger;
  readonly resolver: PreemptionResolver;
  /** Makes `isRecorded` correct for the Events created since `time`. */
  load(time: number): Promise<void>;
  isRecorded(report: PreemptionReport): boolean;
  record(report: PreemptionReport, resolved: ResolvedPreemption): void;
  readonly commit: ((resourceVersion: bigint) => Promise<void>) | undefined;
}

/** Watches the Events of one reason, and resolves and records their reports. */
export class ReportProcessor {
  readonly #options: ProcessorOptions;
  readonly #queue: WorkQueue;
  readonly #pending = new Map<string, { readonly report: PreemptionReport; recheckCount: number }>();
  readonly #dequeued = new Latch();
  readonly #recorded = new Latch();
  /** Every Event up to this resource version is recorded or pending. */
  #deliveredVersion = 0n;
  #hasUncommittedRecords = false;

  constructor(options: ProcessorOptions) {
    this.#options = options;
    this.#queue = options.term.createQueue(options.reason, {
      workers: WORKER_COUNT,
      reconcile: (key, failureCount) => this.#processReport(key, failureCount),
      onFailure: (key, err, failureCount) => {
        if (failureCount > 1) return;
        options.log.warn(
          { eventUid: key, reason: getErrorMessage(err) },
          "cannot read the objects of a preemption; retrying",
        );
      },
    });
  }

  /** Resolves when the term ends. */
  async run(): Promise<void> {
    const { term, log } = this.#options;
    const onError = (err: unknown): void =>
      log.warn({ resource: "events", reason: getErrorMessage(err) }, "list or watch failed; relisting");
    const repeatOptions = { signal: term.signal, maxDelayMs: MAX_RELIST_DELAY_MS, onError };
    await Promise.all([repeatUntilAborted(() => this.#watchEvents(), repeatOptions), this.#commitPeriodically()]);
  }

  #watchEvents(): Promise<never> {
    const { reason, client, namespace, term, load } = this.#options;
    const { signal } = term;
    return listAndWatchEvents({
      ...{ client, collection: getEventCollection(reason), namespace, signal },
      onPage: async (events) => {
        const reports = events.flatMap((event) => parseReport(event) ?? []);
        if (reports.length > 0) await load(Math.min(...reports.map(({ time }) => time)));
        while (this.#pending.size >= MAX_PENDING_REPORTS / 2 && !signal.aborted) await this.#dequeued.wait(signal);
        for (const report of reports) this.#enqueue(report);
      },
      onEvent: (event) => {
        if (this.#pending.size >= MAX_PENDING_REPORTS) throw new Error(`${this.#pending.size} Events are pending`);
        const report = parseReport(event);
        if (report) this.#enqueue(report);
      },
      onProgress: (resourceVersion) => {
        this.#deliveredVersion = resourceVersion;
      },
    });
  }

  #enqueue(report: PreemptionReport): void {
    const key = getEventKey(report);
    if (this.#pending.has(key) || this.#options.isRecorded(report)) return;
    this.#pending.set(key, { report, recheckCount: 0 });
    this.#queue.add(key);
  }

  async #processReport(key: string, failureCount: number): Promise<void> {
    const { resolver, record } = this.#options;
    const item = this.#pending.get(key);
    if (item === undefined) return;
    const { report } = item;
    const resolved =
      failureCount < MAX_FAILED_READS ? await resolver.resolve(report) : resolver.resolveWithoutReads(report);
    const delayMs = resolved.isPending ? RECHECK_DELAYS_MS[report.reporter][item.recheckCount++] : undefined;
    if (delayMs !== undefined) return this.#queue.addAfter(key, delayMs);
    record(report, resolved);
    this.#pending.delete(key);
    this.#hasUncommittedRecords = true;
    this.#dequeued.open();
    this.#recorded.open();
  }

  /** Commits at most once per interval, only after new records, and a last time when the term ends. */
  async #commitPeriodically(): Promise<void> {
    const { term, log, commit } = this.#options;
    while (commit && !term.signal.aborted) {
      if (!this.#hasUncommittedRecords) await this.#recorded.wait(term.signal);
      await sleep(COMMIT_INTERVAL_MS, term.signal);
      if (!this.#hasUncommittedRecords || this.#deliveredVersion === 0n) continue;
      this.#hasUncommittedRecords = false;
      const version = this.#pending
        .values()
        .reduce(
          (lowest, { report }) => (report.resourceVersion <= lowest ? report.resourceVersion - 1n : lowest),
          this.#deliveredVersion,
        );
      await commit(version).catch((err) => {
        this.#hasUncommittedRecords = true;
        log.warn({ reason: getErrorMessage(err) }, "cannot save the checkpoint of preemptions; retrying");
      });
    }
  }
}
