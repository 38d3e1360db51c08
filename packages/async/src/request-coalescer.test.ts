import * as fc from "fast-check";
import { expect, test } from "vitest";
import { RequestCoalescer } from "./request-coalescer.ts";

test("a caller gets a read that started after its call, and a key never has two reads in flight", async () => {
  const calls = fc.array(fc.record({ key: fc.constantFrom("a", "b"), fails: fc.boolean() }), { maxLength: 20 });
  const property = fc.property(fc.scheduler(), calls, async (scheduler, requests) => {
    const coalescer = new RequestCoalescer(0);
    const inFlightKeys = new Set();
    let clock = 0;
    const callers = requests.map(async ({ key, fails }) => {
      await scheduler.schedule(Promise.resolve());
      const requestedAt = ++clock;
      const startedAt = await coalescer
        .read(key, async () => {
          const outcome = inFlightKeys.has(key) ? -1 : ++clock;
          inFlightKeys.add(key);
          await scheduler.schedule(Promise.resolve());
          inFlightKeys.delete(key);
          if (fails) throw outcome;
          return outcome;
        })
        .catch((outcome) => outcome);
      expect(startedAt).toBeGreaterThan(requestedAt);
    });
    await scheduler.waitFor(Promise.all(callers));
  });
  await fc.assert(property, { seed: 1 });
});

test("a thousand concurrent callers cause two reads", async () => {
  const coalescer = new RequestCoalescer(0);
  let readCount = 0;
  await Promise.all(Array.from({ length: 1000 }, () => coalescer.read("key", async () => ++readCount)));
  expect(readCount).toBe(2);
});

test("only the first two reads of a key have no delay between them", async () => {
  const coalescer = new RequestCoalescer(60_000);
  let readCount = 0;
  const read = () => coalescer.read("key", async () => ++readCount);
  expect([await read(), await read()]).toEqual([1, 2]);
  void read();
  await new Promise(setImmediate);
  expect(readCount).toBe(2);
});
