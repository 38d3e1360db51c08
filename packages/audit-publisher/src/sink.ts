import type { EventDraft } from "@classgate/audit-events";
import * as z from "zod";

/** The settings of every sink. */
export const publisherSettings = {
  clusterName: z.string().optional(),
  auditBufferBytes: z.coerce
    .number({ error: "must be a number of bytes" })
    .int()
    .min(64 * 1024)
    .default(128 * 1024 * 1024),
};

export const auditSettings = {
  ...publisherSettings,
  /** `decisions` omits requests that were allowed unchanged. */
  audit: z.enum(["off", "decisions", "all"]).default("decisions"),
};

/** Receives a service's audit events, and buffers them in bounded memory until their destination acknowledges them. */
export interface AuditSink {
  /** Never blocks and never throws. An event that does not fit is counted, and reported later in a gap event. */
  publish(draft: EventDraft): void;
  /** Backpressure: true if callers that can wait should do so, to leave buffer space for those that cannot. */
  readonly busy: boolean;
  /** The number of dropped events. */
  readonly dropped: number;
}
