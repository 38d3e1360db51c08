import { expect, test } from "vitest";
import { RateLimiter } from "./rate-limiter.ts";

test("a call that would exceed maxWaitMs is rejected, and the error names the rate", async () => {
  const limiter = new RateLimiter(0.01, 1000);
  await limiter.acquire();
  await expect(limiter.acquire()).rejects.toThrow("over the limit of 0.01 a second");
});

test("permits are granted in FIFO order", async () => {
  const limiter = new RateLimiter(200);
  const order: number[] = [];
  await Promise.all(Array.from({ length: 40 }, (_, index) => limiter.acquire().then(() => order.push(index))));
  expect(order).toEqual([...Array(40).keys()]);
});
