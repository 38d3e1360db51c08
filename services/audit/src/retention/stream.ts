import { getErrorMessage, Latch, repeatUntilAborted } from "@classgate/async";
import { AUDIT_STREAM, AUDIT_SUBJECTS } from "@classgate/audit-events";
import { type Bus, ensureStream } from "@classgate/bus";
import type { Service } from "@classgate/service-host";
import { DiscardPolicy, StorageType } from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import type { settings } from "../settings.ts";

/** A server that has lost its store has restarted, so the stream is also checked after each reconnection. */
const POLL_INTERVAL_MS = 5000;
const MIB = 1024 * 1024;
/** An event that is sent again within this time is stored once. NATS keeps each id in memory for that long. */
const DUPLICATE_WINDOW_MS = 120_000;
/** The maximum bytes that NATS stores per message in addition to its headers and body. */
const MAX_RECORD_OVERHEAD_BYTES = 1024;

/** Returns the bytes of `capacity` to keep free, so that events can be stored during an eviction. */
export function getHeadroomBytes(capacity: number): number {
  return Math.floor(Math.max(capacity / 20, Math.min(capacity / 8, 4 * MIB)));
}

/** Creates the audit stream, recreates it if NATS loses it, and maintains its settings. Resolves once it exists. */
export function maintainStream(service: Service<typeof settings>, bus: Bus): Promise<void> {
  const { config, log } = service;
  const retentionMs = Math.round(config.retention) * 1000;
  const stream = {
    name: AUDIT_STREAM,
    subjects: [AUDIT_SUBJECTS],
    max_age: nanos(retentionMs),
    max_bytes: config.retentionBytes,
    // NATS would discard any tenant's oldest events. Publishers buffer rejected events until the evictor frees space.
    discard: DiscardPolicy.New,
    // A larger message might never fit.
    max_msg_size: Math.min(getHeadroomBytes(config.retentionBytes), 4 * MIB) - MAX_RECORD_OVERHEAD_BYTES,
    duplicate_window: nanos(Math.min(DUPLICATE_WINDOW_MS, retentionMs)),
    storage: StorageType.File,
    num_replicas: config.natsReplicas,
  };
  const created = Promise.withResolvers<void>();
  const reconnected = new Latch();
  void (async () => {
    for await (const { type } of bus.nats.status()) if (type === "reconnect") reconnected.open();
  })();
  const ensurePeriodically = async (signal: AbortSignal): Promise<void> => {
    for (; !signal.aborted; await reconnected.wait(signal, POLL_INTERVAL_MS)) {
      await ensureStream(bus, stream);
      created.resolve();
    }
  };
  const onError = (err: unknown): void =>
    log.warn({ reason: getErrorMessage(err) }, "cannot create or update the audit stream; retrying");
  service.spawn((signal) =>
    repeatUntilAborted(() => ensurePeriodically(signal), { signal, maxDelayMs: 2000, onError }),
  );
  return created.promise;
}
