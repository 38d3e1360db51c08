import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { Backoff } from "@classgate/async";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { WorkQueue } from "./work-queue.ts";

function createQueue(reconcile, { signal = new AbortController().signal, ...options } = {}) {
  return new WorkQueue(signal, { workers: 3, bulkWorkers: 2, reconcile, onFailure() {}, ...options });
}

test("an urgent key is reconciled while thousands of others are blocked", async () => {
  const started = [];
  const queue = createQueue((key) => new Promise(() => started.push(key)));
  for (let index = 0; index < 2000; index++) queue.add(`bulk-${index}`, false);
  queue.add("bulk-1999", true);
  await vi.waitFor(() => expect(started).toEqual(["bulk-0", "bulk-1", "bulk-1999"]));
  expect(queue.size).toBe(1997);
});

test("a key is never reconciled concurrently, and always once more after it was last added", async () => {
  const additions = fc.array(fc.tuple(fc.constantFrom("a", "b", "c", "d"), fc.boolean(), fc.boolean()), {
    maxLength: 30,
  });
  const property = fc.property(additions, async (steps) => {
    const [dirty, active] = [new Set(), new Set()];
    let overlapped = false;
    const queue = createQueue(async (key) => {
      overlapped ||= active.has(key);
      active.add(key);
      dirty.delete(key);
      await yieldToEventLoop();
      active.delete(key);
    });
    for (const [key, urgent, pause] of steps) {
      dirty.add(key);
      queue.add(key, urgent);
      if (pause) await yieldToEventLoop();
    }
    for (let turn = 0; turn < 50; turn++) await yieldToEventLoop();
    expect({ overlapped, dirty: [...dirty], size: queue.size }).toEqual({ overlapped: false, dirty: [], size: 0 });
  });
  await fc.assert(property, { seed: 1 });
});

test("a failing key is retried until it succeeds", async () => {
  const failed = [];
  let done = false;
  const reconcile = async (_key, failures) => {
    if (failures < 3) throw new Error("not yet");
    done = true;
  };
  createQueue(reconcile, { onFailure: (_key, _err, failures) => failed.push(failures) }).add("key", true);
  await vi.waitFor(() => expect(done).toBe(true), { timeout: 20_000 });
  expect(failed).toEqual([1, 2, 3]);
});

test("nothing starts once the signal is aborted", async () => {
  const controller = new AbortController();
  const reconcile = vi.fn();
  const queue = createQueue(reconcile, { signal: controller.signal });
  controller.abort();
  queue.add("key", true);
  await yieldToEventLoop();
  await yieldToEventLoop();
  expect(reconcile).not.toHaveBeenCalled();
});

test("a key that is added does not wait for its retry delay, and keeps its failure count", async () => {
  const failureCounts = [];
  const reconcile = async (_key, failureCount) => {
    if (failureCounts.push(failureCount) === 1) throw new Error("write failed");
  };
  const queue = createQueue(reconcile, { backoff: new Backoff(3_600_000, 3_600_000) });
  queue.add("key");
  await vi.waitUntil(() => queue.size === 1);
  queue.add("key");
  await vi.waitFor(() => expect(failureCounts).toEqual([0, 1]));
  expect(queue.size).toBe(0);
});

test("the shortest of a key's delays applies, and cancels the others", async () => {
  const controller = new AbortController();
  onTestFinished(() => controller.abort());
  const reconcile = vi.fn();
  const queue = createQueue(reconcile, { signal: controller.signal });
  for (const delayMs of [3_600_000, 1, 3_600_000]) queue.addAfter("key", delayMs);
  await vi.waitFor(() => expect(reconcile).toHaveBeenCalledOnce());
  expect(queue.size).toBe(0);
});
