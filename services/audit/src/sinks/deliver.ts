import { Backoff, Latch, waitForAbort, withTimeout } from "@classgate/async";
import type { Delivery } from "@classgate/audit-reader";
import { CircuitBreaker } from "./circuit-breaker.ts";
import { EventRejectedError, type Sink } from "./sink.ts";

const failureBackoff = new Backoff(500, 60_000);
const rejectionBackoff = new Backoff(500, 3600_000);
const DRAIN_TIMEOUT_MS = 5000;

export interface DeliveryOptions {
  readonly sink: Sink;
  readonly signal: AbortSignal;
  /** Must release unacknowledged events once `signal` is aborted. */
  read(signal: AbortSignal): AsyncIterable<Delivery>;
  onResult(result: "delivered" | "failed" | "rejected", delivery: Delivery, err?: unknown): void;
}

/**
 * Delivers events to `sink`, and acknowledges each once the sink has accepted it. No event is dropped: a failed one is
 * returned to NATS for later redelivery, so that it does not block later events.
 */
export async function deliverEvents({ sink, signal, read, onResult }: DeliveryOptions): Promise<void> {
  const breaker = new CircuitBreaker();
  const inFlight = new Set<Promise<void>>();
  const slotFreed = new Latch();

  const deliver = async (delivery: Delivery, epoch: number): Promise<void> => {
    try {
      // In JSON, a line break can only be whitespace.
      await sink.deliver(delivery.message.string().replace(/[\r\n]/g, " "));
      delivery.ack();
      breaker.recordSuccess();
      onResult("delivered", delivery);
    } catch (err) {
      const isRejected = err instanceof EventRejectedError;
      const backoff = isRejected ? rejectionBackoff : failureBackoff;
      delivery.retry(Math.ceil(backoff.getDelayMs(delivery.message.info.deliveryCount - 1, err)));
      if (!isRejected) breaker.recordFailure(epoch, err);
      onResult(isRejected ? "rejected" : "failed", delivery, err);
    }
  };

  // Reading ends only after the in-flight deliveries, which would otherwise be delivered twice.
  const readController = new AbortController();
  const drained = waitForAbort(signal).then(async () => {
    await withTimeout(Promise.all(inFlight), DRAIN_TIMEOUT_MS, "the sink").catch(() => {});
    readController.abort();
  });

  for await (const delivery of read(readController.signal)) {
    while (inFlight.size >= sink.concurrency && !signal.aborted) await slotFreed.wait(signal);
    const epoch = await breaker.waitUntilClosed(signal);
    if (signal.aborted) return await drained;
    const work = deliver(delivery, epoch).then(() => {
      inFlight.delete(work);
      slotFreed.open();
    });
    inFlight.add(work);
  }
}
