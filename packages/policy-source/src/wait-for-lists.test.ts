import { RateLimiter, withTimeout } from "@classgate/async";
import { expect, test, vi } from "vitest";
import { createUncachedReader } from "./cluster/uncached-reads.ts";
import { waitForLists } from "./wait-for-lists.ts";

/** Returns a source whose attempts time out quickly, and whose single list the test resolves. */
function createSlowSource(signal: AbortSignal) {
  const list = Promise.withResolvers<number>();
  const reflector = { listedAt: performance.now(), refresh: vi.fn(() => list.promise) };
  const cluster = { reflectors: new Map([["tenants", reflector]]), outages: new Map() };
  const read = createUncachedReader({ cluster, limit: new RateLimiter(1000), signal, count() {} });
  return { list, reflector, refresh: (lookup) => withTimeout(read(lookup), 5, "uncached read") };
}

test("a list that outlasts several attempts is requested only once", async () => {
  const { signal } = new AbortController();
  const source = createSlowSource(signal);
  let failureCount = 0;
  await waitForLists(source, ["tenants"], { signal, onError: () => ++failureCount === 3 && source.list.resolve(0) });
  expect([failureCount, source.reflector.refresh.mock.calls.length]).toEqual([3, 1]);
});

test("it throws when the signal is aborted", async () => {
  const stop = new AbortController();
  const source = createSlowSource(stop.signal);
  const options = { signal: stop.signal, onError: () => stop.abort(new Error("the term is over")) };
  await expect(waitForLists(source, ["tenants"], options)).rejects.toThrow("the term is over");
  source.list.resolve(0);
});
