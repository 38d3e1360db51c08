import { isDeepStrictEqual } from "node:util";
import { Backoff, getErrorMessage } from "@classgate/async";
import { FAST_RETRIES, type WorkQueue } from "@classgate/controller";
import { type ClassQuotaEntry, classQuotas, quotaLimits } from "@classgate/policy";
import {
  classQuotaLedgers,
  formatCharges,
  getLedgerName,
  getScopeDigest,
  isCounted,
  LEDGERS_PATH,
  type Ledger,
  type LedgerSpec,
  type Reservation,
} from "@classgate/quota";
import pMap from "p-map";
import type { ClusterUsage } from "./cluster-usage.ts";
import type { ControllerContext } from "./context.ts";
import type { LedgerCache } from "./ledger-cache.ts";

/** Changes within this time share a write. */
const WRITE_DELAY_MS = 200;
const RECHECK_INTERVAL_MS = 1000;
/** The API server abandons a request after 34 s. The remainder is for a write that etcd had already received. */
const RESERVATION_TTL_MS = 40_000;
/** One reconcile checks this many expired reservations, since it settles no other in the meantime. */
const MAX_EXPIRY_CHECKS = 250;
/** As many as the client keeps connections for. */
const MAX_CONCURRENT_READS = 16;

type ReservationEntry = readonly [key: string, reservation: Reservation];

/** Creates a ledger for each group, and moves reservations into `used`. */
export class LedgerWriter {
  readonly #context: ControllerContext;
  readonly #ledgers: LedgerCache;
  readonly #usage: ClusterUsage;
  readonly #queue: WorkQueue;
  /** By ledger name: the groups that had no ledger when they were enqueued. */
  readonly #newGroups = new Map<string, Pick<LedgerSpec, "quota" | "group">>();
  /** By ledger name and review ID: when this term first saw each reservation. No other process's clock is used. */
  readonly #firstSeenTimes = new Map<string, Map<string, number>>();
  /**
   * By ledger name: the reservation keys of the objects that were counted since its last write. The watch of the ledgers
   * can lag behind that of the objects, and an object that is both in `used` and reserved would count twice.
   */
  readonly #countedKeys = new Map<string, Set<string>>();

  constructor(context: ControllerContext, ledgers: LedgerCache, usage: ClusterUsage) {
    this.#context = context;
    this.#ledgers = ledgers;
    this.#usage = usage;
    this.#queue = context.term.createQueue(classQuotaLedgers.resource, {
      workers: 16,
      bulkWorkers: 8,
      backoff: new Backoff(8, 2000),
      reconcile: (name) => this.#reconcileLedger(name),
      onFailure: (name, error, failureCount) => {
        if (failureCount >= FAST_RETRIES)
          context.log.warn({ name, reason: getErrorMessage(error) }, "cannot write the ledger");
      },
    });
  }

  enqueue(name: string): void {
    this.#queue.addAfter(name, WRITE_DELAY_MS, false);
  }

  enqueueGroup(quotaName: string, group: string, reservationKey?: string): void {
    const quota = this.#usage.counter.getQuota(quotaName);
    if (!quota) return;
    const name = getLedgerName(quota, group);
    const ledger = this.#ledgers.items.get(name);
    if (!ledger) this.#newGroups.set(name, { quota: quotaName, group });
    else if (reservationKey !== undefined)
      this.#countedKeys.getOrInsertComputed(name, () => new Set()).add(reservationKey);
    // Admission may be waiting for a ledger that is not counted.
    if (ledger && isCounted(quota, ledger.spec)) this.enqueue(name);
    else this.#queue.add(name);
  }

  async #reconcileLedger(name: string): Promise<void> {
    const ledger = this.#ledgers.items.get(name);
    const owner = ledger?.spec ?? this.#newGroups.get(name);
    const quota = owner && this.#usage.counter.getQuota(owner.quota);
    // The garbage collector deletes the ledgers of a deleted quota.
    const isCurrent = owner && quota && getLedgerName(quota, owner.group) === name;
    if (!isCurrent || !ledger) {
      this.#firstSeenTimes.delete(name);
      this.#countedKeys.delete(name);
    }
    if (isCurrent && ledger) await this.#updateLedger(quota, ledger);
    else if (isCurrent) await this.#createLedger(quota, owner.group);
    if (ledger || !isCurrent) this.#newGroups.delete(name);
  }

  async #createLedger(quota: ClassQuotaEntry, group: string): Promise<void> {
    const name = getLedgerName(quota, group);
    const groups = this.#usage.counter.getGroups(quota.name);
    if (!groups.has(group) || groups.size > quotaLimits.groups) return void this.#newGroups.delete(name);
    const apiVersion = `${classQuotas.group}/${classQuotas.versions[0]}`;
    await this.#write("POST", LEDGERS_PATH, {
      apiVersion,
      kind: classQuotaLedgers.kind,
      metadata: { name, ownerReferences: [{ apiVersion, kind: classQuotas.kind, name: quota.name, uid: quota.uid }] },
      spec: {
        quota: quota.name,
        group,
        ...this.#getCount(quota, group),
        fencingToken: this.#ledgers.createToken(),
        reservationToken: this.#ledgers.createToken(),
        reservations: {},
      },
    });
  }

  async #updateLedger(quota: ClassQuotaEntry, ledger: Ledger): Promise<void> {
    const { name, resourceVersion } = ledger.metadata;
    const { group, scope, used, fencingToken } = ledger.spec;
    if (this.#ledgers.isWrittenByOther(ledger))
      return this.#context.term.resign(new Error(`another leader has written the ledger ${name}`));
    const path = `${LEDGERS_PATH}/${name}`;
    const reservations = Object.entries(ledger.spec.reservations);
    if (reservations.length === 0 && !this.#usage.counter.getGroups(quota.name).has(group))
      return this.#write("DELETE", path, { preconditions: { resourceVersion } });

    const abandoned = await this.#findAbandoned(quota, ledger, reservations);
    if (this.#usage.counter.getQuota(quota.name) !== quota) return this.#queue.add(name);
    // There is no `await` from here to the write, so that `count` includes the object of each settled reservation.
    const count = this.#getCount(quota, group);
    const removed = reservations.filter(
      ([key, reservation]) => abandoned.has(key) || this.#isSettled(quota, group, reservation),
    );
    if (removed.length < reservations.length) this.#queue.addAfter(name, RECHECK_INTERVAL_MS, false);
    const countedKeys = [...(this.#countedKeys.get(name) ?? [])];
    const unseenKeys = countedKeys.filter((key) => !Object.hasOwn(ledger.spec.reservations, key));
    // It does not depend on the resource version, so that admission's writes cannot starve it.
    const patch = [
      { op: "test", path: "/spec/fencingToken", value: fencingToken },
      // Without managed fields, the API server skips field tracking in each later write.
      { op: "add", path: "/metadata/managedFields", value: [{}] },
      { op: "replace", path: "/spec/fencingToken", value: this.#ledgers.createToken() },
      { op: "replace", path: "/spec/scope", value: count.scope },
      { op: "replace", path: "/spec/used", value: count.used },
      ...removed.flatMap(([key, { reviewId }]) => [
        { op: "test", path: `/spec/reservations/${key}/reviewId`, value: reviewId },
        { op: "remove", path: `/spec/reservations/${key}` },
      ]),
      // `remove` alone fails for an absent key. The API server accepts at most 10,000 operations.
      ...unseenKeys.slice(-quotaLimits.reservations).flatMap((key) => [
        { op: "add", path: `/spec/reservations/${key}`, value: {} },
        { op: "remove", path: `/spec/reservations/${key}` },
      ]),
    ];
    if (removed.length > 0 || !isDeepStrictEqual(count, { scope, used })) await this.#write("PATCH", path, patch);
    const remainingKeys = this.#countedKeys.get(name);
    for (const key of countedKeys) remainingKeys?.delete(key);
    if (remainingKeys?.size === 0) this.#countedKeys.delete(name);
  }

  #getCount(quota: ClassQuotaEntry, group: string): Pick<LedgerSpec, "scope" | "used"> {
    const used = this.#usage.counter.getGroups(quota.name).get(group)?.used ?? new Map();
    return { scope: getScopeDigest(quota), used: formatCharges(used) };
  }

  /** True if the counter includes the object of `reservation` in `group`, or the object has ended. */
  #isSettled(quota: ClassQuotaEntry, group: string, reservation: Reservation): boolean {
    const objects = this.#usage.objects.get(reservation.consumer);
    if (objects?.hasEnded(reservation)) return true;
    return (
      objects?.hasObserved(reservation) === true &&
      this.#usage.counter.getGroupOf(quota, reservation.namespace) === group
    );
  }

  /** Returns the keys of the expired reservations for which uncached reads show that no object joins the group. */
  async #findAbandoned(
    quota: ClassQuotaEntry,
    { metadata, spec: { group } }: Ledger,
    reservations: readonly ReservationEntry[],
  ): Promise<Set<string>> {
    const now = performance.now();
    const known = this.#firstSeenTimes.get(metadata.name);
    const times = new Map(reservations.map(([, { reviewId }]) => [reviewId, known?.get(reviewId) ?? now]));
    this.#firstSeenTimes.set(metadata.name, times);
    const expired = reservations.filter(([, { reviewId }]) => now - (times.get(reviewId) ?? now) > RESERVATION_TTL_MS);
    const isAbandoned = async (reservation: Reservation): Promise<boolean> => {
      if (!(await this.#usage.objects.get(reservation.consumer)?.isStored(reservation))) return true;
      await this.#usage.refreshNamespace(reservation.namespace);
      return this.#usage.counter.getGroupOf(quota, reservation.namespace) !== group;
    };
    const keys = await pMap(
      expired.slice(0, MAX_EXPIRY_CHECKS),
      async ([key, reservation]) => ((await isAbandoned(reservation)) ? [key] : []),
      { concurrency: MAX_CONCURRENT_READS },
    );
    return new Set(keys.flat());
  }

  async #write(method: string, path: string, body: object): Promise<void> {
    const { client, metrics, term } = this.#context;
    const contentType = method === "PATCH" ? "application/json-patch+json" : "application/json";
    await metrics.countWrite(
      classQuotaLedgers.resource,
      client.call(method, path, { body, contentType, signal: term.signal }),
    );
  }
}
