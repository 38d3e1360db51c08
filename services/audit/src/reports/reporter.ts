import { Backoff, getErrorMessage, Latch } from "@classgate/async";
import type { LeaderTerm } from "@classgate/controller";
import type { KubeClient } from "@classgate/kube";
import { getNamespaceScope, getNextGrantExpiry, listReferrers, type PolicyStore } from "@classgate/policy";
import { onGrantExpiry, type PolicySource } from "@classgate/policy-source";
import { scanObjects } from "@classgate/scanner";
import type { Service } from "@classgate/service-host";
import { Counter } from "prom-client";
import type { settings } from "../settings.ts";
import { expiresSoon, ScanGauges } from "./gauges.ts";
import { ScanResults } from "./scan-results.ts";
import { StaleNamespaceTracker } from "./stale-namespace-tracker.ts";
import { writeReports } from "./write.ts";

const MIN_SCAN_DELAY_MS = 1000;
/** Small enough that a page is garbage before V8 moves it to the old generation. */
const PAGE_SIZE = 100;
const RETRY_BACKOFF = new Backoff(100, 60_000);
/** One scan covers all stale namespaces, so the queue has a single key. */
const KEY = "reports";
/** However often rules change, scans read no more than 1,000 objects a second on average. */
const DELAY_MS_PER_OBJECT = 1;
/** Namespaces with an expiring grant are rescanned at this interval, limited to 100 objects a second on average. */
const EXPIRING_GRANT_SCAN = { intervalMs: 30_000, delayMsPerObject: 10 };

/** Reports existing objects that violate a rule. Scans all namespaces periodically, and a namespace after its rules change. */
export class Reporter {
  readonly #service: Service<typeof settings>;
  readonly #client: KubeClient;
  readonly #source: PolicySource;
  readonly #scans: Counter<"result">;
  readonly #gauges: ScanGauges;

  constructor(service: Service<typeof settings>, client: KubeClient, source: PolicySource) {
    this.#service = service;
    this.#client = client;
    this.#source = source;
    const registers = [service.registry];
    const help = "Scans of existing objects.";
    this.#scans = new Counter({ name: "classgate_audit_scans_total", help, labelNames: ["result"], registers });
    this.#gauges = new ScanGauges(service.registry, () => source.policy.classKinds);
  }

  /** Scans for the duration of `term`. */
  start(term: LeaderTerm): void {
    const source = this.#source;
    const tracker = new StaleNamespaceTracker();
    const dueAt = { full: 0, expiringGrants: 0 };
    const changed = new Latch();
    term.onEnd(
      source.onChange((...change) => {
        tracker.recordChange(source.policy, Date.now(), ...change);
        changed.open();
      }),
      onGrantExpiry(source, () => changed.open()),
      () => this.#gauges.clear(),
    );
    const queue = term.createQueue(KEY, {
      backoff: RETRY_BACKOFF,
      reconcile: async () => {
        await changed.wait(term.signal, Math.max(0, Math.min(dueAt.full, dueAt.expiringGrants) - performance.now()));
        const delayMs = source.ready ? await this.#runDueScan(tracker, dueAt, term.signal) : 0;
        queue.addAfter(KEY, delayMs + MIN_SCAN_DELAY_MS);
      },
      onFailure: (_key, error) => {
        // The tracker no longer has the stale namespaces of the failed scan.
        dueAt.full = 0;
        this.#scans.inc({ result: "failed" });
        this.#service.log.warn({ reason: getErrorMessage(error) }, "a scan failed; retrying");
      },
    });
    queue.add(KEY);
  }

  /** Scans the namespaces that are stale or due, and updates `dueAt`. Returns the minimum delay before the next scan. */
  async #runDueScan(
    tracker: StaleNamespaceTracker,
    dueAt: { full: number; expiringGrants: number },
    signal: AbortSignal,
  ): Promise<number> {
    const { policy } = this.#source;
    const isFullScanDue = performance.now() >= dueAt.full;
    const isGrantScanDue = performance.now() >= dueAt.expiringGrants;
    const stale = tracker.takeStale(policy, Date.now());
    if (isGrantScanDue) for (const name of listNamespacesWithExpiringGrants(policy, Date.now())) stale.add(name);
    const scope = isFullScanDue ? undefined : stale;
    const objectCount = scope?.size === 0 ? 0 : await this.#scan(scope, tracker.filterRestricted(scope), signal);
    const now = performance.now();
    const { intervalMs, delayMsPerObject } = EXPIRING_GRANT_SCAN;
    if (isFullScanDue) dueAt.full = now + this.#service.config.scanInterval * 1000;
    if (isGrantScanDue) dueAt.expiringGrants = now + Math.max(intervalMs, objectCount * delayMsPerObject);
    return Math.max(0, Math.min(objectCount * DELAY_MS_PER_OBJECT, dueAt.full - now));
  }

  /**
   * Replaces the results for `scope` (all namespaces if undefined) by scanning `namespaces`, the subset that has
   * restrictions. Returns the number of objects read.
   */
  async #scan(scope: Set<string> | undefined, namespaces: Set<string>, signal: AbortSignal): Promise<number> {
    const { config, log } = this.#service;
    const start = performance.now();
    const results = new ScanResults();
    let objectCount = 0;
    const onProgress = (_resource: string, objects: number): void => {
      objectCount = objects;
    };
    const objects = scanObjects(this.#client, {
      namespaces,
      jobKinds: config.jobKinds,
      referrers: listReferrers(this.#source.policy),
      pageSize: PAGE_SIZE,
      signal,
      onProgress,
      onUnreadable: (resource, reason) =>
        log.warn({ resource, reason }, "a list failed; the reports omit this resource"),
    });
    for await (const item of objects) results.evaluate(this.#source.policy, item, Date.now());

    this.#gauges.update(results, scope);
    await writeReports(results.namespaces, { client: this.#client, log, signal, scope });
    this.#scans.inc({ result: "done" });
    const seconds = Math.round(performance.now() - start) / 1000;
    log.info(
      { namespaces: namespaces.size, objects: objectCount, withFindings: results.namespaces.size, seconds },
      "scanned",
    );
    return objectCount;
  }
}

function listNamespacesWithExpiringGrants(policy: PolicyStore, now: number): string[] {
  if (!expiresSoon(getNextGrantExpiry(policy, now), now)) return [];
  return policy
    .listNamespaces()
    .filter((namespace) =>
      getNamespaceScope(policy, namespace, now).grants.some(({ expires }) => expiresSoon(expires, now)),
    )
    .map(({ name }) => name);
}
