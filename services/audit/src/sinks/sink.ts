import type { SubscribeOptions } from "@classgate/audit-reader";

export interface Sink {
  /** The maximum number of in-flight events. */
  readonly concurrency: number;
  /** Selects the events to deliver. By default, all events in the stream. */
  readonly filter?: Pick<SubscribeOptions, "category" | "since">;
  /** Resolves once the sink has accepted `event`, which is one line of JSON of any type or version. */
  deliver(event: string): Promise<void>;
}

/** The sink is available, but rejects this event. Any other error may mean that the sink is down. */
export class EventRejectedError extends Error {
  override name = "EventRejectedError";
}
