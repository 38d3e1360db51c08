import { getErrorMessage, RateLimiter, sleep } from "@classgate/async";
import { eventTypes, parseEvent } from "@classgate/audit-events";
import { hasStatus, type KubeClient, type KubeObject, type k8s } from "@classgate/kube";
import { EventCorrelator, type Series } from "./series.ts";
import { EventRejectedError, type Sink } from "./sink.ts";

/** Kubernetes keeps an Event for an hour, so an older decision would already have expired. */
const MAX_EVENT_AGE_MS = 3600_000;
const FLUSH_INTERVAL_MS = 500;
const WRITES_PER_SECOND = 100;
const MAX_CONFLICT_ATTEMPTS = 5;

interface PendingSeries {
  readonly series: Series;
  count: number;
  first: string;
  last: string;
  readonly written: PromiseWithResolvers<void>;
}

type StoredEvent = KubeObject<k8s.CoreV1Event>;

/** Writes Kubernetes Events in the tenant's namespace. Decisions are aggregated, and each series is written once per flush. */
export class EventsSink implements Sink {
  readonly concurrency = 10_000;
  readonly filter = { category: "decision", since: new Date(Date.now() - MAX_EVENT_AGE_MS) } as const;
  readonly #client: KubeClient;
  readonly #correlator = new EventCorrelator();
  readonly #rateLimiter = new RateLimiter(WRITES_PER_SECOND);
  readonly #pendingByKey = new Map<string, PendingSeries>();
  #isFlushing = false;

  constructor(client: KubeClient) {
    this.#client = client;
  }

  async deliver(text: string): Promise<void> {
    let event: ReturnType<typeof parseEvent>;
    try {
      event = parseEvent(text);
    } catch (err) {
      // A replica of a later release may be able to parse it.
      throw new EventRejectedError(getErrorMessage(err));
    }
    if (event.type !== eventTypes.decision || Date.now() - Date.parse(event.time) > MAX_EVENT_AGE_MS) return;
    const series = this.#correlator.getSeries(event.data);
    if (series === undefined) return;

    const { time } = event;
    const key = `${series.involvedObject.namespace}/${series.name}`;
    const pending = this.#pendingByKey.get(key) ?? {
      series,
      count: 0,
      first: time,
      last: time,
      written: Promise.withResolvers<void>(),
    };
    this.#pendingByKey.set(key, pending);
    pending.count++;
    if (time < pending.first) pending.first = time;
    if (time > pending.last) pending.last = time;
    if (!this.#isFlushing) void this.#runFlushLoop();
    return pending.written.promise;
  }

  async #runFlushLoop(): Promise<void> {
    this.#isFlushing = true;
    while (this.#pendingByKey.size > 0) {
      const writes: Promise<unknown>[] = [sleep(FLUSH_INTERVAL_MS)];
      for (const [key, pending] of [...this.#pendingByKey]) {
        await this.#rateLimiter.acquire();
        this.#pendingByKey.delete(key);
        writes.push(this.#flushSeries(pending));
      }
      await Promise.all(writes);
    }
    this.#isFlushing = false;
  }

  async #flushSeries(pending: PendingSeries): Promise<void> {
    const failure = await this.#writeSeries(pending).then(() => undefined, classifyError);
    if (failure) pending.written.reject(failure);
    else pending.written.resolve();
  }

  /** Replicas share series, so the count is incremented by compare-and-set. */
  async #writeSeries(pending: PendingSeries, attempt = 1): Promise<void> {
    const { series, count, first, last } = pending;
    const { name, ...fields } = series;
    const events = `/api/v1/namespaces/${encodeURIComponent(series.involvedObject.namespace)}/events`;
    const stored = await this.#client.call<StoredEvent>("GET", `${events}/${name}`).catch((err) => {
      if (!hasStatus(err, 404)) throw err;
    });
    try {
      if (stored) {
        const body = {
          metadata: { resourceVersion: stored.metadata.resourceVersion },
          message: series.message,
          count: (stored.count ?? 0) + count,
          lastTimestamp: Date.parse(stored.lastTimestamp ?? "") > Date.parse(last) ? stored.lastTimestamp : last,
        };
        await this.#client.call("PATCH", `${events}/${name}`, { body, contentType: "application/merge-patch+json" });
      } else {
        const origin = { source: { component: "classgate" }, reportingComponent: "classgate" };
        const body = { metadata: { name }, ...fields, ...origin, count, firstTimestamp: first, lastTimestamp: last };
        await this.#client.call("POST", events, { body });
      }
    } catch (err) {
      const isConflict = hasStatus(err, 409) || (stored && hasStatus(err, 404));
      if (!isConflict || attempt === MAX_CONFLICT_ATTEMPTS) throw err;
      await this.#writeSeries(pending, attempt + 1);
    }
  }
}

/** Returns the delivery error for `err`, or undefined if the namespace is deleted or terminating. */
function classifyError(err: unknown): unknown {
  const reason = getErrorMessage(err);
  if (hasStatus(err, 404) || (hasStatus(err, 403) && reason.includes("being terminated"))) return undefined;
  const isRejected = hasStatus(err, 400, 413, 422) || (hasStatus(err, 403) && !reason.includes("cannot "));
  return isRejected ? new EventRejectedError(reason) : err;
}
