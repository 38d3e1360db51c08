import { readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { eventTypes, generateJsonSchemas, parseEvent } from "./schemas.ts";

const docs = new URL("../../../docs/", import.meta.url);
// Events as releases have stored them. Add lines, and never change one.
const fixtures = readFileSync(new URL("fixtures.jsonl", import.meta.url), "utf8")
  .trimEnd()
  .split("\n");

test("every stored form of every type can be read", () => {
  expect(new Set(fixtures.map((line) => parseEvent(line).type))).toEqual(new Set(Object.values(eventTypes)));
});

test("a later release's fields are kept, and its types are rejected by name", () => {
  const event = JSON.parse(fixtures[0]);
  event.data.added = true;
  expect(parseEvent(JSON.stringify(event))).toEqual(event);
  expect(() => parseEvent(JSON.stringify({ ...event, type: "dev.classgate.decision.v2" }))).toThrow(/at type/);
});

test("docs/schemas is what `npm run generate` writes, and allows new fields", () => {
  const directory = new URL("schemas/", docs);
  const onDisk = readdirSync(directory).map((name) => [name, readFileSync(new URL(name, directory), "utf8")]);
  expect(Object.fromEntries(onDisk)).toEqual(Object.fromEntries(generateJsonSchemas()));
  expect(onDisk.join()).not.toContain('"additionalProperties": false');
});

test("the manual's example is an event", () => {
  const [, example] = /```json\n(.*?)```/s.exec(readFileSync(new URL("audit.md", docs), "utf8"));
  expect(parseEvent(example).type).toBe(eventTypes.decision);
});
