import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { sleep, withTimeout } from "./timing.ts";

test("a negative sleep emits no process warning, which would corrupt the JSON log", async () => {
  const warnings = [];
  const recordWarning = ({ name }) => warnings.push(name);
  process.on("warning", recordWarning);
  onTestFinished(() => process.off("warning", recordWarning));
  await sleep(-5);
  await nextTurn();
  expect(warnings).toEqual([]);
});

test.each([5, 0, -5])("a timeout of %i ms rejects with the operation and the duration", async (ms) => {
  await expect(withTimeout(new Promise(() => {}), ms, "list")).rejects.toThrow(`list timed out after ${ms} ms`);
});
