import { setImmediate as yieldToEventLoop } from "node:timers/promises";
import { expect, test } from "vitest";
import { LeaderTerm } from "./leader-term.ts";

test("a term ends only after its active reconcile, starts no other, and then runs its cleanups", async () => {
  const leadership = new AbortController();
  const [started, write] = [Promise.withResolvers(), Promise.withResolvers()];
  const calls = [];
  const reconcile = async (key) => {
    started.resolve();
    await write.promise;
    calls.push(key);
  };
  const running = new LeaderTerm(leadership.signal).run((term) => {
    term.onEnd(() => calls.push("cleanup"));
    const queue = term.createQueue("test", { reconcile, onFailure() {} });
    for (const key of ["active", "waiting"]) queue.add(key);
  });
  await started.promise;
  leadership.abort(new Error("lease lost"));
  await yieldToEventLoop();
  expect(calls).toEqual([]);
  write.resolve();
  await expect(running).rejects.toThrow("lease lost");
  expect(calls).toEqual(["active", "cleanup"]);
});

test("an error in the setup aborts the term", async () => {
  const term = new LeaderTerm(new AbortController().signal);
  await expect(term.run(() => Promise.reject(new Error("setup failed")))).rejects.toThrow("setup failed");
  expect(term.signal.aborted).toBe(true);
});
