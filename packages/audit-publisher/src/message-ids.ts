import type { PublishFailure } from "@classgate/bus";
import type { BufferedEvent } from "./event-buffer.ts";

/** A message that is still being replicated after this long was rejected, and the reply was lost. */
export const PENDING_TIMEOUT_MS = 10_000;

/**
 * Chooses each event's `Nats-Msg-Id`. Clustered nats-server 2.10 and 2.11 record an id before they store the message,
 * and keep it for the duplicate window even if a full stream rejects the message. A rejected event needs a new id.
 */
export class MessageIds {
  readonly #retries = new WeakMap<BufferedEvent, { rejectionCount: number; pendingSince?: number }>();

  getId(event: BufferedEvent): string {
    const rejectionCount = this.#retries.get(event)?.rejectionCount;
    return rejectionCount ? `${event.id}.${rejectionCount}` : event.id;
  }

  /** After any other kind of failure the event may have been stored, so it keeps its id. */
  recordFailure(event: BufferedEvent, kind: PublishFailure["kind"], now = performance.now()): void {
    if (kind !== "store-failed" && kind !== "pending") return;
    const { rejectionCount = 0, pendingSince = now } = this.#retries.get(event) ?? {};
    const isRejected = kind === "store-failed" || now - pendingSince >= PENDING_TIMEOUT_MS;
    this.#retries.set(event, isRejected ? { rejectionCount: rejectionCount + 1 } : { rejectionCount, pendingSince });
  }
}
