import { expect, test } from "vitest";
import { MessageIds, PENDING_TIMEOUT_MS } from "./message-ids.ts";

test.each([
  { failures: ["other", "no-stream", "other"], intervalMs: PENDING_TIMEOUT_MS, expected: "a-1" },
  { failures: ["store-failed", "other", "store-failed"], intervalMs: 0, expected: "a-1.2" },
  { failures: ["pending", "pending"], intervalMs: PENDING_TIMEOUT_MS - 1, expected: "a-1" },
  { failures: ["pending", "pending", "pending"], intervalMs: PENDING_TIMEOUT_MS, expected: "a-1.1" },
])("after $failures at intervals of $intervalMs ms, the id is $expected", ({ failures, intervalMs, expected }) => {
  const ids = new MessageIds();
  const event = { id: "a-1" };
  for (const [index, kind] of failures.entries()) ids.recordFailure(event, kind, index * intervalMs);
  expect(ids.getId(event)).toBe(expected);
});
