// Each line of the fixture contains a stored Tenant, and the entry that release 0.1.0 read from it.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { toEntry } from "../resources/table.ts";

const lines = readFileSync(new URL("stored-0.1.0.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");

test.for(lines.map((line) => JSON.parse(line)))(
  "$stored.apiVersion $read.name is parsed without loss",
  ({ stored, read }) => {
    expect(read.problems).toEqual([]);
    expect(toEntry("tenants", stored, "team")).toEqual(read);
  },
);
