import { sleep } from "@classgate/async";
import type { Logger } from "@classgate/service-host";
import { expect, test } from "vitest";
import { BatchPublisher } from "./batch-publisher.ts";
import { EventBuffer } from "./event-buffer.ts";

const EVENT_BYTES = 100;

function createPublisher(capacity: number) {
  const batches: string[][] = [];
  const dropped: unknown[] = [];
  const outbox = new EventBuffer(capacity, (event) => dropped.push(event));
  const publisher = new BatchPublisher({
    outbox,
    log: {} as Logger,
    onSpaceAvailable() {},
    onLoss: (event) => dropped.push(event),
    destination: {
      absent: false,
      async close() {},
      async deliver(events, settle) {
        batches.push(events.map(({ id }) => id));
        for (const event of events) settle(event, true);
      },
    },
  });
  /** Publishes an event every 5 ms. Returns their ids once the buffer is empty. */
  const publishEvents = async (eventCount: number): Promise<string[]> => {
    const ids = Array.from({ length: eventCount }, (_, index) => String(index));
    for (const id of ids) {
      outbox.add({ id, subject: "subject", holder: "owner", payload: "", bytes: EVENT_BYTES, time: 0 });
      publisher.wake();
      await sleep(5);
    }
    await expect.poll(() => outbox.size, { timeout: 10_000 }).toBe(0);
    return ids;
  };
  return { batches, dropped, publishEvents };
}

test("delivers a steady stream of events in order, in at most five batches a second", async () => {
  const { batches, publishEvents } = createPublisher(1024 * 1024);
  const start = performance.now();
  const ids = await publishEvents(100);
  expect(batches.flat()).toEqual(ids);
  expect(batches.length).toBeLessThanOrEqual(1 + (performance.now() - start) / 195);
});

test("delivers a full batch before the interval ends, so that a small buffer does not overflow", async () => {
  const { batches, dropped, publishEvents } = createPublisher(16 * EVENT_BYTES);
  const ids = await publishEvents(100);
  expect(dropped).toEqual([]);
  expect(batches.flat()).toEqual(ids);
});
