import { getEventListeners } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { Latch } from "./latch.ts";

const getWaitState = (waiting: Promise<void>) => Promise.race([waiting.then(() => "woken"), nextTurn("waiting")]);

test("several open calls with no waiter end exactly one wait", async () => {
  const latch = new Latch();
  latch.open();
  latch.open();
  expect(await getWaitState(latch.wait())).toBe("woken");
  const second = latch.wait();
  expect(await getWaitState(second)).toBe("waiting");
  latch.open();
  expect(await getWaitState(second)).toBe("woken");
});

test("a wait ends on timeout or abort, and leaves no listener on the signal", async () => {
  const latch = new Latch();
  const controller = new AbortController();
  await latch.wait(controller.signal, 1);
  expect(getEventListeners(controller.signal, "abort")).toEqual([]);
  const waiting = latch.wait(controller.signal);
  expect(await getWaitState(waiting)).toBe("waiting");
  controller.abort();
  expect(await getWaitState(waiting)).toBe("woken");
  expect(await getWaitState(latch.wait(controller.signal))).toBe("woken");
});
