import * as fc from "fast-check";
import { expect, test } from "vitest";
import { EventBuffer } from "./event-buffer.ts";

const createEvent = (id, holder, bytes) => ({ id, holder, bytes, subject: "s", payload: "", time: 0 });

function drain(outbox) {
  outbox.requeueInFlight();
  return Array.from({ length: outbox.size }, () => outbox.take());
}

test("an overflow drops the newest events of the tenant with the most bytes", () => {
  const dropped = [];
  const outbox = new EventBuffer(1600, (each) => dropped.push(each.id));
  for (let id = 0; id < 16; id++) outbox.add(createEvent(id, "loud", 100));
  outbox.add(createEvent(16, "quiet", 100));
  outbox.add(createEvent(17, "=", 100));
  expect(dropped).toEqual([14, 15]);
  expect(drain(outbox).slice(-3)).toMatchObject([{ id: 13 }, { holder: "quiet" }, { holder: "=" }]);
});

test("every event is acknowledged, dropped or still buffered, in order and within the capacity", async () => {
  const step = fc.oneof(
    {
      weight: 4,
      arbitrary: fc.record({ tenant: fc.constantFrom("a", "b", "="), bytes: fc.integer({ min: 1, max: 300 }) }),
    },
    fc.constantFrom("take", "take", "acknowledge", "recall"),
  );
  const property = fc.property(fc.array(step, { maxLength: 200, size: "max" }), (steps) => {
    const [added, settled, taken] = [[], [], []];
    const outbox = new EventBuffer(1000, ({ id }) => settled.push(id));
    for (const [id, each] of steps.entries()) {
      if (each === "take") taken.push(outbox.take()?.id);
      else if (each === "recall") outbox.requeueInFlight();
      else if (each === "acknowledge") {
        const acknowledgedId = taken.pop();
        if (outbox.acknowledge(acknowledgedId)) settled.push(acknowledgedId);
      } else {
        added.push(id);
        outbox.add(createEvent(id, each.tenant, each.bytes));
      }
      expect(outbox.bytes).toBeLessThanOrEqual(1000);
    }
    const { bytes } = outbox;
    const remaining = drain(outbox);
    expect(remaining.map(({ id }) => id)).toEqual(added.filter((id) => !settled.includes(id)));
    expect(new Set(settled).size).toBe(settled.length);
    expect(remaining.reduce((sum, each) => sum + each.bytes, 0)).toBe(bytes);
  });
  await fc.assert(property, { seed: 2 });
});
