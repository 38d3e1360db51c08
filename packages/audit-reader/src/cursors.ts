// A reader's position in the audit stream. NATS stores it for a durable consumer; a transient reader tracks it itself.
import { randomUUID } from "node:crypto";
import { AUDIT_STREAM } from "@classgate/audit-events";
import {
  AckPolicy,
  type ConsumerConfig,
  type ConsumerInfo,
  DeliverPolicy,
  JetStreamApiCodes,
  JetStreamApiError,
  type JetStreamManager,
  type JsMsg,
  type StreamInfo,
} from "@nats-io/jetstream";
import { nanos } from "@nats-io/transport-node";
import { ACK_WAIT_MS, type Delivery, DeliveryTracker } from "./deliveries.ts";

/** Events that may await a retry before they block later events. */
const MAX_ACK_PENDING = 100_000;
const TRANSIENT_IDLE_TIMEOUT_MS = 30_000;

/** An invalid argument, which is not retryable. */
export class SubscriptionError extends Error {
  override name = "SubscriptionError";
}

export interface Cursor {
  readonly durable: boolean;
  /** Ensures that the consumer exists. It is called again after every failure. */
  open(stream: StreamInfo): Promise<ConsumerInfo>;
  /** Called for each message as it arrives. Throws if the consumer must be opened again. */
  accept(message: JsMsg): Delivery;
  /** Called between pulls. Throws if a delivery did not arrive and NATS will not repeat it. */
  checkDeliveries(info: ConsumerInfo): void;
  close(): void;
}

function getStartConfig(since: Date | undefined): Partial<ConsumerConfig> {
  // NATS counts nanoseconds since 1970 in 64 bits.
  if (since === undefined || since.getTime() <= 0) return { deliver_policy: DeliverPolicy.All };
  const time = new Date(Math.min(since.getTime(), Date.UTC(2200, 0)));
  return { deliver_policy: DeliverPolicy.StartTime, opt_start_time: time.toISOString() };
}

export function createDurableCursor(
  jsm: JetStreamManager,
  name: string,
  filter: string,
  since: Date | undefined,
): Cursor {
  if (!/^[\w-]{1,64}$/.test(name)) {
    throw new SubscriptionError(`durable must be 1 to 64 letters, digits, "-" or "_", but is ${JSON.stringify(name)}`);
  }
  const deliveries = new DeliveryTracker();
  return {
    durable: true,
    async open() {
      const info = await jsm.consumers.info(AUDIT_STREAM, name).catch((err) => {
        if (!(err instanceof JetStreamApiError) || err.code !== JetStreamApiCodes.ConsumerNotFound) throw err;
        return jsm.consumers.add(AUDIT_STREAM, {
          name,
          durable_name: name,
          filter_subject: filter,
          ...getStartConfig(since),
          ack_policy: AckPolicy.Explicit,
          ack_wait: nanos(ACK_WAIT_MS),
          max_ack_pending: MAX_ACK_PENDING,
        });
      });
      const existing = info.config.filter_subject;
      if (existing === filter) return info;
      throw new SubscriptionError(`the durable "${name}" reads ${existing}, not ${filter}: choose another name`);
    },
    accept: (message) => deliveries.track(message),
    checkDeliveries() {},
    close: () => deliveries.release(),
  };
}

export function createTransientCursor(
  jsm: JetStreamManager,
  consumerConfig: Partial<ConsumerConfig>,
  since: Date | undefined,
): Cursor {
  let name: string | undefined;
  let lastMessage: JsMsg | undefined;
  let deliveryCount = 0;

  const getResumeConfig = ({ created }: StreamInfo): Partial<ConsumerConfig> => {
    if (lastMessage === undefined) return getStartConfig(since);
    // A re-created stream numbers its events from one again.
    if (new Date(created) > lastMessage.time) return getStartConfig(lastMessage.time);
    return { deliver_policy: DeliverPolicy.StartSequence, opt_start_seq: lastMessage.seq + 1 };
  };
  const close = (): void => {
    if (name) jsm.consumers.delete(AUDIT_STREAM, name).catch(() => {});
  };
  return {
    durable: false,
    open(stream) {
      close();
      name = randomUUID();
      deliveryCount = 0;
      return jsm.consumers.add(AUDIT_STREAM, {
        name,
        ...consumerConfig,
        ...getResumeConfig(stream),
        ack_policy: AckPolicy.None,
        inactive_threshold: nanos(TRANSIENT_IDLE_TIMEOUT_MS),
        num_replicas: 1,
      });
    },
    accept(message) {
      if (message.info.deliverySequence !== ++deliveryCount) throw new Error("a delivery was lost");
      lastMessage = message;
      return { message, ack() {}, retry() {} };
    },
    checkDeliveries({ delivered: { consumer_seq: sentCount } }) {
      if (sentCount > deliveryCount) throw new Error(`received ${deliveryCount} of ${sentCount} deliveries`);
    },
    close,
  };
}
