import type { Outcome } from "@classgate/audit-events";

export interface Filter {
  category?: "decision" | "policy" | "preemption" | "gap" | undefined;
  tenant?: string | undefined;
  /** Only decisions, with this outcome. */
  outcome?: Outcome | undefined;
}

export interface SubscribeOptions extends Filter {
  /** Skips older events. A durable that exists resumes where it was. */
  since?: Date | undefined;
  /** A name under which NATS remembers what has been handled. Subscribers with the same name share the events. */
  durable?: string | undefined;
  /** With false, the loop ends after the events stored so far, and a failure of NATS is thrown. Default: true. */
  follow?: boolean | undefined;
  /** Ends the loop. */
  signal?: AbortSignal | undefined;
  /** Called for each failure that is retried, and for each event that is skipped because it cannot be read. */
  onError?: ((error: unknown) => void) | undefined;
}
