import { getErrorMessage, withTimeout } from "@classgate/async";
import { AUDIT_STREAM, getSinkDurableName, matchesTopics } from "@classgate/audit-events";
import { type Delivery, readAudit } from "@classgate/audit-reader";
import type { Bus } from "@classgate/bus";
import type { Service } from "@classgate/service-host";
import { Counter, Gauge } from "prom-client";
import type { settings } from "../settings.ts";
import { deliverEvents } from "./deliver.ts";
import type { Sink } from "./sink.ts";

const NATS_TIMEOUT_MS = 1000;
const BATCH_WINDOW_MS = 200;
const WARNING_INTERVAL_MS = 5000;

/** Runs each sink on its own durable consumer, shared by the replicas, so that a failing sink blocks no other. */
export function runSinks(service: Service<typeof settings>, bus: Bus, sinks: ReadonlyMap<string, Sink>): void {
  const registers = [service.registry];
  const deliveries = new Counter({
    name: "classgate_audit_sink_deliveries_total",
    help: "Attempts to deliver an event to a sink.",
    labelNames: ["sink", "result"],
    registers,
  });
  new Gauge({
    name: "classgate_audit_sink_pending",
    help: "Events in the stream not yet delivered to a sink. Every replica reports the total.",
    labelNames: ["sink"],
    registers,
    /** Keeps the last values while NATS does not respond. */
    async collect() {
      const readPendingCount = async (sink: string): Promise<void> => {
        const request = bus.jsm.consumers.info(AUDIT_STREAM, getSinkDurableName(sink));
        const info = await withTimeout(request, NATS_TIMEOUT_MS, "NATS");
        this.set({ sink }, info.num_pending + info.num_ack_pending);
      };
      await Promise.allSettled(sinks.keys().map(readPendingCount));
    },
  });
  // Sends the last acknowledgements.
  service.onStop(() => withTimeout(bus.nats.flush(), NATS_TIMEOUT_MS, "NATS").catch(() => {}));

  service.spawn(async (signal) => {
    const runSink = async ([name, sink]: [string, Sink]): Promise<void> => {
      const durable = getSinkDurableName(name);
      const topics = service.config.sinkFilters.flatMap(([sinkName, topic]) => (sinkName === name ? topic : []));
      let nextWarningAt = 0;
      const logWarning = (err: unknown, logMessage: string, sequence?: number): void => {
        if (performance.now() < nextWarningAt) return;
        nextWarningAt = performance.now() + WARNING_INTERVAL_MS;
        service.log.warn({ sink: name, sequence, reason: getErrorMessage(err) }, logMessage);
      };
      for (const result of ["delivered", "failed", "rejected"]) deliveries.inc({ sink: name, result }, 0);
      await deliverEvents({
        sink,
        signal,
        read: (readSignal) =>
          filterDeliveries(
            topics,
            readAudit(bus, {
              ...sink.filter,
              durable,
              batchDelayMs: BATCH_WINDOW_MS,
              signal: readSignal,
              onError: (err) => logWarning(err, "cannot read the audit stream; retrying"),
            }),
          ),
        onResult(result, { message }, err) {
          deliveries.inc({ sink: name, result });
          if (result !== "delivered") logWarning(err, "cannot deliver an event to a sink; retrying", message.seq);
        },
      });
    };
    await Promise.all([...sinks].map(runSink));
  });
}

/** Acknowledges the events that `topics` exclude. A consumer's own filter could not change without losing its position. */
async function* filterDeliveries(
  topics: readonly string[],
  deliveries: AsyncIterable<Delivery>,
): AsyncGenerator<Delivery> {
  for await (const delivery of deliveries) {
    if (matchesTopics(delivery.message.subject, topics)) yield delivery;
    else delivery.ack();
  }
}
