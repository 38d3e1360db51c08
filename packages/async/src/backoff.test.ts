import { expect, test } from "vitest";
import { Backoff } from "./backoff.ts";

test.each([
  [0, 100],
  [3, 800],
  [6, 5000],
  [5000, 5000],
])("after %i earlier failures the delay is half to all of %i ms", (failureCount, fullMs) => {
  const delays = Array.from({ length: 100 }, () => new Backoff(100, 5000).getDelayMs(failureCount));
  expect(Math.min(...delays)).toBeGreaterThanOrEqual(fullMs / 2);
  expect(Math.max(...delays)).toBeLessThanOrEqual(fullMs);
});

test("an error's retryAfterMs overrides the maximum delay", () => {
  expect(new Backoff(100, 5000).getDelayMs(0, { retryAfterMs: 9000 })).toBe(9000);
});
