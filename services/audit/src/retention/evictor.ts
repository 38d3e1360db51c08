import { getErrorMessage, Latch, repeatUntilAborted, runWithAbortScope, sleep } from "@classgate/async";
import { AUDIT_STREAM, AUDIT_SUBJECTS, decodeOwnerToken, eventTypes } from "@classgate/audit-events";
import type { AuditSink } from "@classgate/audit-publisher";
import { readAudit } from "@classgate/audit-reader";
import type { Bus } from "@classgate/bus";
import { registerSampledGauge, type Service } from "@classgate/service-host";
import { JsHeaders, type JsMsg, type MsgRequest, type StreamInfo } from "@nats-io/jetstream";
import { planEviction } from "./eviction-plan.ts";
import { getHeadroomBytes } from "./stream.ts";
import { SubjectSizes } from "./subject-sizes.ts";

const POLL_INTERVAL_MS = 1000;
const MAX_POLL_INTERVAL_MS = 10_000;
/** More than NATS can store while it syncs each event. */
const MAX_GROWTH_BYTES_PER_MS = 32 * 1024;
const BATCH_WINDOW_MS = 200;
const EVICTING_GAUGE_DURATION_MS = 3600_000;
/** The stream accepts no writes during a purge. */
const MAX_PURGE_BATCH = 10_000;
/** Bytes that NATS stores per message in addition to its subject and body: its record and the id header. */
const OVERHEAD_BYTES = 85;

/** Frees space in a nearly full stream by evicting the oldest events of the tenants that use the most. */
export class Evictor {
  readonly #service: Service;
  readonly #bus: Bus;
  readonly #sink: AuditSink;
  #evictedAt = Number.NEGATIVE_INFINITY;

  constructor(service: Service, bus: Bus, sink: AuditSink) {
    this.#service = service;
    this.#bus = bus;
    this.#sink = sink;
    const help = "1 for an hour after the audit stream evicted events before the end of their retention period.";
    const isEvicting = (): number => Number(performance.now() - this.#evictedAt < EVICTING_GAUGE_DURATION_MS);
    registerSampledGauge(service.registry, "classgate_audit_evicting", help, isEvicting);
  }

  /** Must run only on the leader. */
  run(signal: AbortSignal): Promise<void> {
    const onError = (err: unknown): void => this.#logFailure(err);
    return repeatUntilAborted(
      () => runWithAbortScope(signal, (scopedSignal, abort) => this.#monitorStream(scopedSignal, abort)),
      { signal, maxDelayMs: 2000, onError },
    );
  }

  /** Returns when the sizes must be recounted. */
  async #monitorStream(signal: AbortSignal, abort: (reason: unknown) => void): Promise<void> {
    // Most streams never fill, and need not be read.
    let start = await this.#getStreamInfo();
    for (; start.state.bytes < start.config.max_bytes / 2 && !signal.aborted; start = await this.#getStreamInfo()) {
      const msUntilHalfFull = (start.config.max_bytes / 2 - start.state.bytes) / MAX_GROWTH_BYTES_PER_MS;
      await sleep(Math.min(MAX_POLL_INTERVAL_MS, Math.max(POLL_INTERVAL_MS, msUntilHalfFull)), signal);
    }
    const capacity = start.config.max_bytes;
    const headroom = getHeadroomBytes(capacity);
    const sizes = new SubjectSizes(capacity);
    const grown = new Latch();
    let isCaughtUp = false;
    let lastCheckedBytes = 0;
    const count = async (): Promise<void> => {
      for await (const { message } of readAudit(this.#bus, {
        headersOnly: true,
        batchDelayMs: BATCH_WINDOW_MS,
        signal,
      })) {
        sizes.add(message.subject, getStoredBytes(message));
        isCaughtUp ||= message.seq >= start.state.last_seq || message.info.pending === 0;
        if (isCaughtUp && sizes.bytes - lastCheckedBytes > headroom / 4) grown.open();
      }
    };
    count().catch(abort);

    for (; !signal.aborted; await grown.wait(signal, POLL_INTERVAL_MS)) {
      try {
        const { created, config, state } = await this.#getStreamInfo();
        if (created !== start.created || config.max_bytes !== capacity) return;
        // The second case only discards the sizes of events that have expired.
        if (isCaughtUp && (state.bytes > capacity - headroom || sizes.bytes > 2 * capacity)) {
          await this.#freeSpace(sizes, capacity, signal);
        }
      } catch (err) {
        this.#logFailure(err);
      }
      lastCheckedBytes = sizes.bytes;
    }
    throw signal.reason;
  }

  async #freeSpace(sizes: SubjectSizes, capacity: number, signal: AbortSignal): Promise<void> {
    const { state } = await this.#bus.jsm.streams.info(AUDIT_STREAM, { subjects_filter: AUDIT_SUBJECTS });
    const counts = state.subjects ?? {};
    const storedBytesBySubject = sizes.retain(counts);
    const headroom = getHeadroomBytes(capacity);
    if (state.bytes <= capacity - headroom) return;
    const excess = state.bytes - (capacity - 2 * headroom);
    for (const [owner, evictions] of planEviction(storedBytesBySubject, Math.max(0, sizes.bytes - excess))) {
      if (signal.aborted) return;
      const purges = evictions.map(([subject, bytes]) => {
        const count = counts[subject] ?? 0;
        return { subject, count, keep: Math.max(0, count - sizes.countOldest(subject, bytes)) };
      });
      await this.#evict(owner, purges);
    }
  }

  /** A purge by sequence would read every block that has the subject, and one by count reads only the blocks that it purges. */
  async #evict(token: string, purges: readonly { subject: string; count: number; keep: number }[]): Promise<void> {
    const subjects = purges.map(({ subject }) => subject);
    const [from = null] = await this.#getOldestTimes(subjects);
    let lost: number | null = null;
    let to = new Date().toISOString();
    try {
      let purged = 0;
      for (const { subject, count, keep } of purges) {
        for (let remainingCount = count; remainingCount > keep;) {
          remainingCount = Math.max(keep, remainingCount - MAX_PURGE_BATCH);
          purged += (await this.#bus.jsm.streams.purge(AUDIT_STREAM, { filter: subject, keep: remainingCount })).purged;
        }
      }
      lost = purged;
      to = (await this.#getOldestTimes(subjects)).at(-1) ?? to;
    } finally {
      // A purge without a response may still have succeeded.
      const owner = decodeOwnerToken(token);
      const data = { reason: "evicted" as const, ...owner, subjects, lost, from, to };
      this.#sink.publish({ holder: owner, type: eventTypes.gap, data });
      this.#service.log.error(data, "the audit stream is full: evicted the oldest events of one of its largest users");
      this.#evictedAt = performance.now();
    }
  }

  /** Returns the sorted timestamps of the oldest message of each of `subjects`, using the current time for an empty one. */
  async #getOldestTimes(subjects: readonly string[]): Promise<string[]> {
    const oldest = subjects.map(async (subject) => {
      // The client's type lacks this form of the server's request.
      const request = { seq: 1, next_by_subj: subject } as MsgRequest;
      return (await this.#bus.jsm.streams.getMessage(AUDIT_STREAM, request))?.time.getTime() ?? Date.now();
    });
    return (await Promise.all(oldest)).map((time) => new Date(time).toISOString()).sort();
  }

  #getStreamInfo(): Promise<StreamInfo> {
    return this.#bus.jsm.streams.info(AUDIT_STREAM);
  }

  #logFailure(err: unknown): void {
    this.#service.log.warn({ reason: getErrorMessage(err) }, "cannot free space in the audit stream; retrying");
  }
}

function getStoredBytes({ subject, headers }: JsMsg): number {
  return Number(headers?.get(JsHeaders.MessageSizeHdr) ?? 0) + subject.length + OVERHEAD_BYTES;
}
