// A killed replica cannot report the loss of its buffer. So each publisher stores heartbeats in the audit stream, and
// the audit service records a gap when they end without a final one.
import * as z from "zod";
import { publisherSchema } from "./schemas.ts";

/** Every publisher's account may send to `gap.>`. With six tokens, it matches no filter that a subscriber uses. */
export const HEARTBEAT_SUBJECT_PREFIX = "classgate.audit.gap.=.heartbeat";
export const HEARTBEAT_SUBJECTS = `${HEARTBEAT_SUBJECT_PREFIX}.*`;
export const HEARTBEAT_INTERVAL_MS = 15_000;

const heartbeatSchema = z.object({
  publisher: publisherSchema,
  /** The publisher's earlier events are in the stream, or counted in a gap event that is. */
  storedUntil: z.iso.datetime(),
  /** True once the publisher has stopped with an empty buffer. */
  final: z.boolean(),
});

export type Heartbeat = z.infer<typeof heartbeatSchema>;

/** Returns undefined if `json` is not a heartbeat. */
export function parseHeartbeat(json: string): Heartbeat | undefined {
  try {
    return heartbeatSchema.parse(JSON.parse(json).data);
  } catch {
    return undefined;
  }
}
