import { withTimeout } from "@classgate/async";
import type { ApiError } from "@nats-io/jetstream";
import { createInbox, headers, type Msg, type MsgHdrs, type Payload } from "@nats-io/transport-node";
import { type Bus, JETSTREAM_TIMEOUT_MS } from "./connect.ts";

export interface Publication {
  readonly subject: string;
  readonly payload: Payload;
  /** The `Nats-Msg-Id`, by which NATS deduplicates a stored message whose acknowledgement was lost. */
  readonly id?: string;
}

export interface PublishFailure {
  readonly problem: string;
  /** `store-failed` includes a full stream. `pending` means that an earlier message with this id has no outcome yet. */
  readonly kind: "no-stream" | "too-large" | "store-failed" | "pending" | "other";
}

/** Where a message was stored, or why it was not. */
export type PublishResult = { readonly sequence: number; readonly problem?: undefined } | PublishFailure;

const NO_RESPONDERS = 503;
/** By JetStream's `err_code`. */
const FAILURE_KINDS: Readonly<Record<number, PublishFailure["kind"]>> = {
  10054: "too-large",
  10077: "store-failed",
  10158: "pending",
};

/**
 * Publishes `messages` to JetStream, and calls `onResult` with each reply. Rejects if a reply times out. The client's
 * `js.publish` creates a timer, a decoder and several promises per message, which cost as much as a review.
 */
export async function publishAll<M extends Publication>(
  { nats }: Bus,
  messages: readonly M[],
  onResult: (message: M, result: PublishResult) => void,
): Promise<void> {
  if (messages.length === 0) return;
  const inbox = `${createInbox()}.`;
  const subscription = nats.subscribe(`${inbox}*`);
  const pendingByReplySubject = new Map(messages.map((message, index) => [inbox + index, message]));
  const receiveReplies = async (): Promise<void> => {
    for await (const reply of subscription) {
      const message = pendingByReplySubject.get(reply.subject);
      pendingByReplySubject.delete(reply.subject);
      if (message) onResult(message, parsePublishResult(reply));
      if (pendingByReplySubject.size === 0) return;
    }
    throw new Error("the connection to NATS is closed");
  };
  try {
    for (const [replySubject, { subject, payload, id }] of pendingByReplySubject) {
      nats.publish(
        subject,
        payload,
        id === undefined ? { reply: replySubject } : { reply: replySubject, headers: createIdHeaders(id) },
      );
    }
    await withTimeout(receiveReplies(), JETSTREAM_TIMEOUT_MS, "JetStream publish");
  } finally {
    subscription.unsubscribe();
  }
}

function createIdHeaders(id: string): MsgHdrs {
  const messageHeaders = headers();
  messageHeaders.set("Nats-Msg-Id", id);
  return messageHeaders;
}

function parsePublishResult(reply: Msg): PublishResult {
  if (reply.headers?.code === NO_RESPONDERS) return { problem: "no stream matches the subject", kind: "no-stream" };
  const { seq, duplicate, error } = reply.json<{ seq?: number; duplicate?: boolean; error?: ApiError }>();
  if (error) return { problem: error.description, kind: FAILURE_KINDS[error.err_code] ?? "other" };
  if (seq) return { sequence: seq };
  // nats-server 2.10 has no error 10158, and reports a duplicate of sequence 0 instead.
  if (duplicate) return { problem: "duplicate message id is in process", kind: "pending" };
  return { problem: "the JetStream reply is not an acknowledgement", kind: "other" };
}
