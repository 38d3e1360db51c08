import * as fc from "fast-check";
import { expect, test } from "vitest";
import { DenialRateLimiter } from "./denial-rate-limiter.ts";

const getDelays = (limiter, key, count, now) => Array.from({ length: count }, () => limiter.getDelayMs(key, now));

test("delays denials after the initial burst, and does not delay other keys", () => {
  const limiter = new DenialRateLimiter();
  const delays = getDelays(limiter, "oil", 200, 0);
  expect(delays.slice(49, 54)).toEqual([0, 0, 5, 10, 15]);
  expect([delays.at(-1), limiter.getDelayMs("gas", 0), limiter.getDelayMs("oil", 505)]).toEqual([500, 0, 0]);
});

test("does not delay up to 200 denials a second", () => {
  const limiter = new DenialRateLimiter();
  expect(new Set(Array.from({ length: 1000 }, (_, index) => limiter.getDelayMs("oil", index * 5)))).toEqual(
    new Set([0]),
  );
});

test("limits each delay to 500 ms, and does not delay a key that was idle for a second", async () => {
  const bursts = fc.array(fc.tuple(fc.constantFrom("a", "b", "c"), fc.nat(300), fc.nat(400)));
  const property = fc.property(bursts, (all) => {
    const limiter = new DenialRateLimiter();
    let now = 0;
    for (const [key, count, gap] of all) {
      now += gap;
      expect(getDelays(limiter, key, count, now).filter((ms) => !(ms >= 0 && ms <= 500))).toEqual([]);
    }
    expect(limiter.getDelayMs("a", now + 1000)).toBe(0);
  });
  await fc.assert(property, { seed: 1 });
});
