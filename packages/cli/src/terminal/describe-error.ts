import { escapeUnprintable } from "@classgate/policy";

/** Returns the message of `error`, with control characters escaped. */
export function describeError(error: unknown): string {
  // A failed connection to a name with several addresses has no message of its own.
  if (error instanceof AggregateError && !error.message) return error.errors.map(describeError).join("; ");
  const message = error instanceof Error ? error.message || error.name : String(error);
  return message.split("\n").map(escapeUnprintable).join("\n");
}
