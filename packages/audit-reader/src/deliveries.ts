import type { JsMsg } from "@nats-io/jetstream";

/** How long NATS waits for an acknowledgement or a progress report before it redelivers an event. */
export const ACK_WAIT_MS = 10_000;

export interface Delivery {
  readonly message: JsMsg;
  ack(): void;
  /** Requests redelivery after `delayMs`, to any reader of the durable. */
  retry(delayMs: number): void;
}

/** Tracks a reader's unsettled deliveries, and reports them as in progress so that NATS does not redeliver them. */
export class DeliveryTracker {
  readonly #unsettled = new Set<JsMsg>();
  readonly #timer = setInterval(() => this.#replyToAll((message) => message.working()), ACK_WAIT_MS / 3).unref();

  track(message: JsMsg): Delivery {
    this.#unsettled.add(message);
    return {
      message,
      ack: () => this.#unsettled.delete(message) && ignoreSendError(() => message.ack()),
      retry: (delayMs) => this.#unsettled.delete(message) && ignoreSendError(() => message.nak(delayMs)),
    };
  }

  /** Negatively acknowledges every unsettled delivery. */
  release(): void {
    clearInterval(this.#timer);
    this.#replyToAll((message) => message.nak());
    this.#unsettled.clear();
  }

  #replyToAll(sendReply: (message: JsMsg) => void): void {
    ignoreSendError(() => this.#unsettled.forEach(sendReply));
  }
}

/** A reply that cannot be sent, because the connection is closed, only causes a redelivery. */
function ignoreSendError(sendReply: () => void): void {
  try {
    sendReply();
  } catch {}
}
