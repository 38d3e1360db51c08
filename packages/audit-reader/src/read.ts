import { Latch, sleep } from "@classgate/async";
import { AUDIT_STREAM } from "@classgate/audit-events";
import { type Bus, isEndOfPull, limitPullSize, type PullSize } from "@classgate/bus";
import { type Consumer, type ConsumerInfo, JetStreamApiCodes, JetStreamApiError } from "@nats-io/jetstream";
import { type Cursor, createDurableCursor, createTransientCursor, SubscriptionError } from "./cursors.ts";
import type { Delivery } from "./deliveries.ts";
import { getFilterSubject } from "./filter.ts";
import type { SubscribeOptions } from "./options.ts";
import { PullBatchSizer } from "./pull-batch-sizer.ts";

const PULL_TIMEOUT_MS = 2000;
const RETRY_DELAY_MS = 250;
/** A reader that does not follow throws after this many consecutive failures. */
const MAX_CONSECUTIVE_FAILURES = 3;

export type JetStreamClients = Bus["imported"];

export interface ReadOptions extends SubscribeOptions {
  /** Omits each message's body, and reports its size in a header. Not for a durable. */
  headersOnly?: boolean;
  /** At low rates, lets events accumulate in the stream for this long. Waking for each one costs more than handling it. */
  batchDelayMs?: number;
}

/**
 * Yields the audit stream's messages, across restarts of NATS and re-creation of the stream. The caller settles each
 * delivery, in any order. Deliveries that are unsettled when the loop ends are negatively acknowledged.
 */
export async function* readAudit(clients: JetStreamClients, options: ReadOptions): AsyncGenerator<Delivery, void> {
  const { durable, since, follow = true, signal, onError, headersOnly = false } = options;
  if (Number.isNaN(since?.getTime())) throw new SubscriptionError("since must be a valid Date");
  const filter = getFilterSubject(options);
  const cursor =
    durable === undefined
      ? createTransientCursor(clients.jsm, { filter_subject: filter, headers_only: headersOnly }, since)
      : createDurableCursor(clients.jsm, durable, filter, since);
  const progress: Progress = { failureCount: 0, endSequence: follow ? Number.POSITIVE_INFINITY : undefined };
  try {
    while (!signal?.aborted) {
      try {
        return yield* readFromConsumer(clients, cursor, progress, options);
      } catch (err) {
        if (signal?.aborted) return;
        if (isFatal(err) || (!follow && ++progress.failureCount === MAX_CONSECUTIVE_FAILURES))
          throw translateError(err);
        onError?.(translateError(err));
        await sleep(RETRY_DELAY_MS, signal);
      }
    }
  } finally {
    cursor.close();
  }
}

interface Progress {
  failureCount: number;
  /** The last sequence to read. */
  endSequence: number | undefined;
}

/** Reads from one consumer until the end or a failure. */
async function* readFromConsumer(
  { js, jsm }: JetStreamClients,
  cursor: Cursor,
  progress: Progress,
  { signal, batchDelayMs }: ReadOptions,
): AsyncGenerator<Delivery, void> {
  const stream = await jsm.streams.info(AUDIT_STREAM);
  progress.endSequence ??= stream.state.last_seq;
  const { endSequence } = progress;
  const isFollowing = endSequence === Number.POSITIVE_INFINITY;
  const info = await cursor.open(stream);
  const consumer = js.consumers.getConsumerFromInfo(info);
  // Events that an earlier reader left unacknowledged arrive later, and only the consumer's state shows when they are done.
  let inOrder = info.num_ack_pending === 0;
  let deliveryCount = info.delivered.consumer_seq;
  const sizer = new PullBatchSizer(batchDelayMs);

  for (let done = !isFollowing && isDrained(info, endSequence); !done && !signal?.aborted;) {
    const size = limitPullSize(await sizer.waitForNextPull(signal), info.config);
    for await (const delivery of pullDeliveries(consumer, size, cursor, signal)) {
      const { streamSequence, deliverySequence, pending, redelivered } = delivery.message.info;
      sizer.recordDelivery(pending, redelivered);
      // A skipped delivery was lost with a connection, or went to another reader. It may be redelivered too.
      inOrder &&= deliverySequence === ++deliveryCount;
      if (inOrder && streamSequence > endSequence) return;
      progress.failureCount = 0;
      yield delivery;
      if (!isFollowing && inOrder && pending === 0) return;
    }
    done = !isFollowing && !signal?.aborted && (await isComplete(consumer, cursor, endSequence));
  }
}

async function isComplete(consumer: Consumer, cursor: Cursor, endSequence: number): Promise<boolean> {
  const info = await consumer.info();
  cursor.checkDeliveries(info);
  return isDrained(info, endSequence);
}

/** One pull. Messages are accepted as they arrive, so that those waiting for a slow reader are kept alive too. */
async function* pullDeliveries(
  consumer: Consumer,
  size: PullSize,
  cursor: Cursor,
  signal: AbortSignal | undefined,
): AsyncGenerator<Delivery> {
  const messages = await consumer.fetch({ ...size, expires: PULL_TIMEOUT_MS });
  const arrived: Delivery[] = [];
  let ended = false;
  const arrivalLatch = new Latch();
  // A pull cannot be cancelled. A durable waits for its end, or messages that NATS still sends would wait for `ack_wait`.
  const stop = (): void => (cursor.durable ? arrivalLatch.open() : messages.stop());
  const receiving = (async () => {
    for await (const message of messages) {
      arrived.push(cursor.accept(message));
      arrivalLatch.open();
    }
  })()
    .catch((err) => {
      if (!isEndOfPull(err)) throw err;
    })
    .finally(() => {
      ended = true;
      arrivalLatch.open();
    });
  const settled = receiving.catch(() => {});
  signal?.addEventListener("abort", stop);
  try {
    for (let index = 0; !signal?.aborted;) {
      const delivery = arrived[index];
      if (delivery) {
        index++;
        yield delivery;
      } else if (ended) return await receiving;
      else await arrivalLatch.wait();
    }
  } finally {
    signal?.removeEventListener("abort", stop);
    stop();
    await settled;
  }
}

function isDrained({ num_pending, num_ack_pending, ack_floor }: ConsumerInfo, endSequence: number): boolean {
  return num_pending + num_ack_pending === 0 || (num_ack_pending > 0 && ack_floor.stream_seq >= endSequence);
}

function isFatal(err: unknown): boolean {
  const names = [err, (err as Error | undefined)?.cause].map((each) => (each as Error | undefined)?.name);
  return names.some((name) => /^(Subscription|ClosedConnection|PermissionViolation)Error$/.test(name ?? ""));
}

function translateError(err: unknown): unknown {
  if (!(err instanceof JetStreamApiError) || err.code !== JetStreamApiCodes.StreamNotFound) return err;
  return new Error("there is no audit stream yet: the audit service creates it", { cause: err });
}
