// Each line of the fixture contains an object that was stored under commit 48f80d7, and the entry that it read from it.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { toEntry } from "./table.ts";

const records = readFileSync(new URL("stored-48f80d7.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

test.for(records)("the stored $stored.kind $read.name is parsed without loss", ({ resource, stored, read }) => {
  expect(read.problems).toEqual([]);
  expect(toEntry(resource, stored, "team")).toEqual(read);
});
