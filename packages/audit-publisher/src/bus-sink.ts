import { getErrorMessage } from "@classgate/async";
import { HEARTBEAT_INTERVAL_MS } from "@classgate/audit-events";
import { type Bus, type PublishFailure, publishAll } from "@classgate/bus";
import { BufferedSink, type SinkHost } from "./buffered-sink.ts";
import { startHeartbeats } from "./heartbeat-sender.ts";
import { MessageIds } from "./message-ids.ts";
import type { AuditSink } from "./sink.ts";
import { printEvents } from "./stdout.ts";

/**
 * Returns a sink that publishes to the audit stream. `bus` may resolve late or never: events are buffered, and written to
 * standard output if the service stops first. Create the sink after starting the connection and before any publisher, so
 * that on shutdown it is flushed between the two.
 */
export function createBusSink(
  service: SinkHost & { readonly config: { readonly audit?: string } },
  bus: Bus | Promise<Bus>,
  source: string,
  heartbeatIntervalMs = HEARTBEAT_INTERVAL_MS,
): AuditSink {
  const { log, config } = service;
  const messageIds = new MessageIds();
  let hasStoredAny = false;
  let isStreamMissing = false;
  const sink = new BufferedSink(service, source, {
    // True in a cluster where the audit service has never run.
    get absent() {
      return isStreamMissing && !hasStoredAny;
    },
    async deliver(events, settle) {
      let failure: PublishFailure | undefined;
      const messages = events.map((event) => {
        return { subject: event.subject, payload: event.payload, id: messageIds.getId(event), event };
      });
      await publishAll(await bus, messages, ({ event }, result) => {
        const stored = result.problem === undefined;
        hasStoredAny ||= stored;
        if (stored || result.kind === "too-large") return settle(event, stored);
        messageIds.recordFailure(event, result.kind);
        failure = result;
      }).catch((err) => {
        failure = { problem: getErrorMessage(err), kind: "other" };
      });
      isStreamMissing = failure?.kind === "no-stream";
      if (failure) throw new Error(isStreamMissing ? "the audit stream does not exist" : failure.problem);
    },
    async close(undelivered) {
      const count = undelivered.length;
      await stopHeartbeats?.(count === 0);
      if (count === 0) return;
      log.error({ count }, "stopping with audit events that NATS did not acknowledge: writing them to standard output");
      await printEvents(undelivered);
    },
  });
  const { idPrefix } = sink;
  const getOldestUnsentTime = (): number | undefined => sink.getOldestUnsentTime();
  const heartbeats = { bus, log, source: sink.source, idPrefix, intervalMs: heartbeatIntervalMs, getOldestUnsentTime };
  const stopHeartbeats = config.audit === "off" ? undefined : startHeartbeats(heartbeats);
  return sink;
}
