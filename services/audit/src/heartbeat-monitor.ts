import { getErrorMessage, repeatUntilAborted, sleep } from "@classgate/async";
import {
  AUDIT_STREAM,
  CLUSTER_OWNER,
  encodeEvent,
  eventTypes,
  type GapV2,
  getEventSubject,
  HEARTBEAT_INTERVAL_MS,
  HEARTBEAT_SUBJECTS,
  type Heartbeat,
  parseHeartbeat,
} from "@classgate/audit-events";
import type { Bus } from "@classgate/bus";
import type { Logger } from "@classgate/service-host";
import type { MsgRequest } from "@nats-io/jetstream";

/** A publisher that misses this many heartbeats in a row counts as disconnected. */
const MAX_MISSED_HEARTBEATS = 4;

export interface MonitorOptions {
  readonly bus: Bus;
  readonly log: Logger;
  readonly signal: AbortSignal;
  readonly clusterName?: string | undefined;
  readonly intervalMs?: number;
}

interface StoredHeartbeat extends Heartbeat {
  readonly sequence: number;
}

/**
 * Records a gap for each publisher whose heartbeats end without a final one, and deletes obsolete heartbeats. The
 * stream holds each publisher's last heartbeat, so a gap is found even if this service was down at the time.
 */
export function monitorHeartbeats(options: MonitorOptions): Promise<void> {
  const { bus, log, signal, intervalMs = HEARTBEAT_INTERVAL_MS } = options;
  const pollStream = async (): Promise<void> => {
    /** Missed heartbeat counts, keyed by the stream sequence of each publisher's last heartbeat. */
    let missedCounts = new Map<number, number>();
    for (; !signal.aborted; await sleep(intervalMs, signal)) {
      const heartbeats = await compactHeartbeats(bus, signal);
      // This process sends heartbeats too. If none is new, the stream accepts no writes and no publisher is at fault.
      if (heartbeats.every(({ sequence }) => missedCounts.has(sequence))) continue;
      missedCounts = new Map(heartbeats.map(({ sequence }) => [sequence, (missedCounts.get(sequence) ?? -1) + 1]));
      for (const heartbeat of heartbeats) {
        if (heartbeat.final) await deleteHeartbeat(bus, heartbeat);
        else if (missedCounts.get(heartbeat.sequence) === MAX_MISSED_HEARTBEATS) await recordGap(options, heartbeat);
      }
    }
  };
  const onError = (err: unknown): void =>
    log.warn({ reason: getErrorMessage(err) }, "cannot check heartbeats; retrying");
  return repeatUntilAborted(pollStream, { signal, maxDelayMs: intervalMs, onError });
}

/** Returns each publisher's last heartbeat, and deletes its earlier ones. A purge by subject would block the stream. */
async function compactHeartbeats(bus: Bus, signal: AbortSignal): Promise<StoredHeartbeat[]> {
  const latest = new Map<string, StoredHeartbeat>();
  for (let seq = 1; ;) {
    signal.throwIfAborted();
    // The client's type lacks this form of the server's request.
    const request = { seq, next_by_subj: HEARTBEAT_SUBJECTS } as MsgRequest;
    const message = await bus.jsm.streams.getMessage(AUDIT_STREAM, request);
    if (message === null) return [...latest.values()];
    seq = message.seq + 1;
    const heartbeat = parseHeartbeat(message.string());
    if (heartbeat === undefined) continue;
    const previous = latest.get(message.subject);
    if (previous) await deleteHeartbeat(bus, previous);
    latest.set(message.subject, { ...heartbeat, sequence: message.seq });
  }
}

/** Deletes `heartbeat` only once the gap event is stored. A repeated attempt reuses the event id. */
async function recordGap({ bus, log, clusterName }: MonitorOptions, heartbeat: StoredHeartbeat): Promise<void> {
  const { publisher, storedUntil, sequence } = heartbeat;
  const time = Date.now();
  const type = eventTypes.gapV2;
  const data: GapV2 = { reason: "disconnected", publisher, from: storedUntil, to: new Date(time).toISOString() };
  const event = encodeEvent({
    id: `gap-${publisher.idPrefix}${sequence}`,
    source: "/classgate/audit",
    type,
    time,
    cluster: clusterName,
    data,
  });
  await bus.js.publish(getEventSubject({ holder: CLUSTER_OWNER, type, data }), event);
  log.error(data, "a replica's heartbeats ended: its buffered audit events may be lost");
  await deleteHeartbeat(bus, heartbeat);
}

async function deleteHeartbeat(bus: Bus, { sequence }: StoredHeartbeat): Promise<void> {
  // Erasing would rewrite the message's whole block.
  await bus.jsm.streams.deleteMessage(AUDIT_STREAM, sequence, false);
}
