// The fixtures hold the audit stream that commit 48f80d7 wrote in a sandbox, and its policy cache after the last event.
import { readFileSync } from "node:fs";
import { eventTypes, parseEvent } from "@classgate/audit-events";
import { reconstructPolicyAt } from "@classgate/policy-history";
import { expect, test } from "vitest";

function readLines(name: string): string[] {
  return readFileSync(new URL(`released/${name}-48f80d7.jsonl`, import.meta.url), "utf8")
    .trim()
    .split("\n");
}

test("every stored event is parsed without loss", () => {
  const lines = readLines("events");
  const events = lines.map(parseEvent);
  expect(events).toEqual(lines.map((line) => JSON.parse(line)));
  expect(events.map(({ type }) => type)).toEqual(expect.arrayContaining([eventTypes.changeV2, eventTypes.baselineV2]));
});

test.for(readLines("entries").map((line) => JSON.parse(line)))(
  "replaying the stored events restores $resource/$name",
  async ({ resource, name, entry }) => {
    const past = await reconstructPolicyAt(
      ReadableStream.from(readLines("events").map(parseEvent)),
      new Date("2099-01-01"),
    );
    expect(past?.incomplete).toBe(false);
    expect(past?.policy.list(resource).find((candidate) => candidate.name === name)).toEqual(entry);
  },
);
