import { type ConsumerConfig, JetStreamError } from "@nats-io/jetstream";

/** The client accepts one limit or the other. With `max_bytes`, it requests `DEFAULT_PULL_MESSAGES` messages. */
export type PullSize = { max_bytes: number } | { max_messages: number };

export const DEFAULT_PULL_MESSAGES = 100;
/** For a pull with no limit in bytes. NATS closes a connection with 64 MiB pending, and a message can have 3.5 MiB. */
export const MAX_PULL_MESSAGES = 16;

/** The descriptions of status 409 after which the same request can succeed. The client converts them to lower case. */
const END_OF_PULL = new Set(["batch completed", "message size exceeds maxbytes", "leadership change"]);

/** True if `err` only ends one pull. Status 409 also reports a deleted consumer and a request over a limit. */
export function isEndOfPull(err: unknown): boolean {
  return err instanceof JetStreamError && "code" in err && err.code === 409 && END_OF_PULL.has(err.message);
}

/** Reduces `size` to the consumer's `max_batch`, which the server sets from its `max_request_batch`. */
export function limitPullSize(size: PullSize, { max_batch: maxBatch }: Pick<ConsumerConfig, "max_batch">): PullSize {
  const messageCount = "max_messages" in size ? size.max_messages : DEFAULT_PULL_MESSAGES;
  return maxBatch && maxBatch < messageCount ? { max_messages: Math.min(maxBatch, MAX_PULL_MESSAGES) } : size;
}
