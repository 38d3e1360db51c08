import { readFileSync } from "node:fs";
import { parseEvent } from "@classgate/audit-events";
import { describeResolution, priority, resolveNamespace } from "@classgate/policy";
import { expect, test } from "vitest";
import { reconstructPolicyAt } from "./reconstruct-policy.ts";

const fixtures = readFileSync(new URL("../../audit-events/src/fixtures.jsonl", import.meta.url), "utf8")
  .trimEnd()
  .split("\n");

test.each([
  ["2027-03-03T14:59:59Z", "bronze", true, "selector"],
  ["2027-03-03T15:00:00Z", "bronze", false, "notListed"],
  ["2027-03-04T08:59:59Z", null, false, "deniedRegex"],
  ["2027-03-04T17:59:59Z", null, true, "grant"],
  ["2027-03-04T18:00:00Z", null, false, "deniedRegex"],
  ["2027-03-04T20:00:00Z", null, false, "invalidRule"],
])("stored history evaluates as it did at %s", async (time, fallback, allowed, rule) => {
  async function* events() {
    yield* fixtures.map(parseEvent);
  }
  const { policy, incomplete } = await reconstructPolicyAt(events(), new Date(time));
  expect(incomplete).toBe(false);
  expect(
    describeResolution(resolveNamespace(policy, policy.getNamespace("oil-dev"), priority, Date.parse(time))),
  ).toMatchObject({
    default: fallback,
    classes: [{ name: "gold", allowed, rule }],
  });
});
