import { expect, test } from "vitest";
import { PullBatchSizer } from "./pull-batch-sizer.ts";

// Each step is the pending count after the last pull, or undefined if that pull was empty.
test.each([
  ["a pull from an idle stream requests one event", [undefined, 0], [1, 1]],
  ["accumulated events are pulled 16 at a time, up to their initial count", [40, 30, 14, 6], [16, 16, 8, 6]],
  ["a backlog is limited in bytes", [100, 5000, 3], ["bytes", "bytes", 3]],
  ["events that another reader took are not waited for", [40, undefined], [16, 1]],
])("%s", async (_, steps, expected) => {
  const sizer = new PullBatchSizer(0);
  const sizes = [];
  for (const pendingCount of steps) {
    if (pendingCount !== undefined) sizer.recordDelivery(pendingCount, false);
    sizes.push((await sizer.waitForNextPull(undefined)).max_messages ?? "bytes");
  }
  expect(sizes).toEqual(expected);
});
