import * as fc from "fast-check";
import { expect, test } from "vitest";
import { JsonSize } from "./json-size.ts";

const getChildren = (value) => (value && typeof value === "object" ? Object.values(value) : undefined);
const countContainers = (value) => getChildren(value)?.reduce((sum, child) => sum + countContainers(child), 1) ?? 0;
const getDepth = (value) => (getChildren(value) ? 1 + Math.max(0, ...getChildren(value).map(getDepth)) : 0);

test("for any chunk size, brackets in strings are not counted and an escape is one byte", async () => {
  const specialCharacters = fc.string({ unit: fc.constantFrom(...'<{[]}"\\u\n\0é') });
  const value = fc.tuple(specialCharacters, fc.jsonValue(), fc.dictionary(specialCharacters, specialCharacters));
  const property = fc.property(value, fc.integer({ min: 1, max: 9 }), (value, chunkSize) => {
    const text = JSON.stringify(value).replaceAll("<", "\\u003c");
    const sent = Buffer.from(text);
    const size = new JsonSize();
    for (let offset = 0; offset < sent.length; offset += chunkSize) size.add(sent.subarray(offset, offset + chunkSize));
    expect({ ...size }).toEqual({
      bytes: Buffer.byteLength(text.replace(/\\(u....|.)/g, "x")),
      containers: countContainers(value),
      maxDepth: getDepth(value),
    });
  });
  await fc.assert(property, { seed: 13, numRuns: 300 });
});
