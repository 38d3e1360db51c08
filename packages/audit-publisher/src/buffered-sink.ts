import { randomBytes } from "node:crypto";
import { sleep } from "@classgate/async";
import type { EventDraft } from "@classgate/audit-events";
import { decodeOwnerToken, encodeEvent, encodeOwnerToken, eventTypes, getEventSubject } from "@classgate/audit-events";
import { registerSampledGauge, type Service } from "@classgate/service-host";
import { Counter } from "prom-client";
import { BATCH_DELAY_MS, BatchPublisher, type Destination } from "./batch-publisher.ts";
import { type BufferedEvent, EventBuffer } from "./event-buffer.ts";
import type { AuditSink, publisherSettings } from "./sink.ts";

const MIB = 1024 * 1024;
/** Half of a service's shutdown timeout. */
const FLUSH_TIMEOUT_MS = 10_000;
/** Long enough for one more attempt. */
const ABSENT_DESTINATION_FLUSH_TIMEOUT_MS = 500;
/** Under NATS's max_payload, above which it closes the connection. */
const MAX_EVENT_BYTES = 3.5 * MIB;

export type SinkHost = Service<typeof publisherSettings>;

/** The logic that all sinks share: the envelope, the buffer, gap events, and a flush on shutdown. */
export class BufferedSink implements AuditSink {
  dropped = 0;
  readonly source: string;
  readonly idPrefix = `${randomBytes(9).toString("hex")}-`;
  readonly #buffer: EventBuffer;
  readonly #publisher: BatchPublisher;
  /** Dropped events that are not yet reported, by owner token. */
  readonly #losses = new Map<string, { lost: number; from: number; to: number }>();
  readonly #droppedTotal: Counter;
  readonly #log: Service["log"];
  readonly #clusterName: string | undefined;
  #serial = 0;

  /** `source` is the service's name. */
  constructor(service: SinkHost, source: string, destination: Destination) {
    const { registry, log } = service;
    this.source = `/classgate/${source}`;
    this.#log = log;
    this.#clusterName = service.config.clusterName;
    const outbox = new EventBuffer(service.config.auditBufferBytes, (event) => this.#recordLoss(event));
    this.#buffer = outbox;
    this.#publisher = new BatchPublisher({
      destination,
      outbox,
      log,
      onSpaceAvailable: () => this.#reportLosses(),
      onLoss: (event) => this.#recordLoss(event),
    });
    this.#droppedTotal = new Counter({
      name: "classgate_audit_events_dropped_total",
      help: "Audit events lost because the buffer was full.",
      registers: [registry],
    });
    const help = "Audit events that are only in this replica's memory.";
    registerSampledGauge(registry, "classgate_audit_events_buffered", help, () => outbox.size);
    service.onStop(() => this.#flush(destination));
  }

  get busy(): boolean {
    return this.#buffer.bytes > Math.min(this.#buffer.capacity / 4, 2 * MIB);
  }

  /** Returns the time of the oldest event that is buffered, or dropped and not yet reported. Undefined if none is. */
  getOldestUnsentTime(): number | undefined {
    const oldest = this.#buffer.oldest?.time ?? Number.POSITIVE_INFINITY;
    const time = this.#losses.values().reduce((earliest, { from }) => Math.min(earliest, from), oldest);
    return Number.isFinite(time) ? time : undefined;
  }

  publish(draft: EventDraft): void {
    const { holder, type, data, time = Date.now() } = draft;
    const id = draft.id ?? this.idPrefix + ++this.#serial;
    const payload = encodeEvent({ id, source: this.source, type, time, cluster: this.#clusterName, data });
    const event = {
      id,
      subject: getEventSubject(draft),
      holder: encodeOwnerToken(holder),
      payload,
      bytes: Buffer.byteLength(payload),
      time,
    };
    if (event.bytes > MAX_EVENT_BYTES) this.#recordLoss(event);
    else this.#buffer.add(event);
    this.#publisher.wake();
  }

  #recordLoss({ holder, time, subject, payload }: BufferedEvent): void {
    if (this.#losses.size === 0)
      this.#log.error(decodeOwnerToken(holder), "audit event buffer is full; dropping events");
    const loss = this.#losses.get(holder) ?? { lost: 0, from: time, to: time };
    this.#losses.set(holder, loss);
    if (subject.startsWith("classgate.audit.gap.")) {
      // A dropped gap event is merged into the next one.
      const { lost, from, to } = JSON.parse(payload).data;
      loss.lost += lost;
      loss.from = Math.min(loss.from, Date.parse(from ?? to));
      loss.to = Math.max(loss.to, Date.parse(to));
      return;
    }
    loss.lost++;
    loss.from = Math.min(loss.from, time);
    loss.to = Math.max(loss.to, time);
    this.dropped++;
    this.#droppedTotal.inc();
  }

  #reportLosses(): void {
    // A gap event must not cause the next overflow.
    if (this.#losses.size === 0 || this.#buffer.bytes > this.#buffer.capacity * 0.95) return;
    for (const [token, { lost, from, to }] of [...this.#losses]) {
      this.#losses.delete(token);
      const holder = decodeOwnerToken(token);
      this.publish({
        holder,
        type: eventTypes.gap,
        data: {
          reason: "overflow",
          ...holder,
          lost,
          from: new Date(from).toISOString(),
          to: new Date(to).toISOString(),
        },
      });
    }
  }

  async #flush(destination: Destination): Promise<void> {
    const start = performance.now();
    const countUnsent = (): number => this.#buffer.size + this.#losses.size;
    const isBeforeDeadline = (): boolean =>
      performance.now() - start < (destination.absent ? ABSENT_DESTINATION_FLUSH_TIMEOUT_MS : FLUSH_TIMEOUT_MS);
    while (countUnsent() > 0 && isBeforeDeadline()) await sleep(BATCH_DELAY_MS);
    this.#publisher.stop();
    const batches = [this.#buffer.removeAll()];
    while (this.#losses.size > 0) {
      this.#reportLosses();
      batches.push(this.#buffer.removeAll());
    }
    await destination.close(batches.flat());
  }
}
