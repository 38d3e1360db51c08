import { type AuditEvent, outcomes, parseEvent } from "@classgate/audit-events";
import type { Bus } from "@classgate/bus";
import type { SubscribeOptions } from "./options.ts";
import { readAudit } from "./read.ts";

/** Yields typed audit events. Each is acknowledged when the loop requests the next. */
export async function* subscribe(bus: Bus, options: SubscribeOptions = {}): AsyncGenerator<AuditEvent, void> {
  const { outcome, onError } = options;
  if (outcome !== undefined && !outcomes.includes(outcome)) {
    throw new Error(`outcome must be one of ${outcomes.join(", ")}, but is ${JSON.stringify(outcome)}`);
  }
  // NATS filters by storage time, which for a buffered event is later than the event's `time`.
  const since = options.durable === undefined ? options.since?.getTime() : undefined;
  for await (const delivery of readAudit(bus.imported, options)) {
    let event: AuditEvent | undefined;
    try {
      event = parseEvent(delivery.message.string());
    } catch (cause) {
      onError?.(
        new UnreadableEventError(`skipped event ${delivery.message.seq}, which this release cannot read`, { cause }),
      );
    }
    if (event && (since === undefined || Date.parse(event.time) >= since)) yield event;
    delivery.ack();
  }
}

export class UnreadableEventError extends Error {
  override name = "UnreadableEvent";
}
