import { waitForAbort } from "@classgate/async";
import { expect, test, vi } from "vitest";
import { deliverEvents } from "./deliver.ts";

function startDelivery(count: number, sink) {
  const log = [];
  const stop = new AbortController();
  async function* read(signal) {
    for (let n = 0; n < count; n++) {
      const message = { string: () => `{\n"n":${n}}`, info: { deliveryCount: 1 } };
      yield { message, ack: () => log.push(`ack ${n}`), retry: () => log.push(`retry ${n}`) };
    }
    await waitForAbort(signal);
    log.push("released");
  }
  const done = deliverEvents({ sink, signal: stop.signal, read, onResult() {} });
  return { log, stop, done };
}

test("an event is acknowledged only once the sink accepts it, including during shutdown", async () => {
  const received = [];
  const deliver = (line) => new Promise((resolve) => received.push({ line, resolve }));
  const { log, stop, done } = startDelivery(2, { concurrency: 2, deliver });
  await vi.waitFor(() => expect(received.map(({ line }) => line)).toEqual(['{ "n":0}', '{ "n":1}']));
  stop.abort();
  const [first, second] = received;
  first.resolve();
  await vi.waitFor(() => expect(log).toContain("ack 0"));
  expect(log).toEqual(["ack 0"]);
  second.resolve();
  await done;
  expect(log).toEqual(["ack 0", "ack 1", "released"]);
});

test("a sink that is down does not receive the whole backlog", async () => {
  const { log, stop, done } = startDelivery(10_000, {
    concurrency: 4,
    deliver: () => Promise.reject(new Error("down")),
  });
  await vi.waitFor(() => expect(log.length).toBeGreaterThan(4), { timeout: 20_000 });
  stop.abort();
  await done;
  expect(log.length).toBeLessThan(100);
  expect(log.filter((entry) => !entry.startsWith("retry"))).toEqual([]);
});
