import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parseFilter } from "./selectors.ts";
import { StatusError } from "./status.ts";

const items = [
  { name: "a", labels: { tier: "gold", "example.com/size": "10" } },
  { name: "b", labels: { tier: "", "example.com/size": "2" } },
  { name: "c", labels: {} },
];
const selectNames = (labels, fields) =>
  items
    .filter(parseFilter(labels, fields))
    .map(({ name }) => name)
    .join("");

test.each([
  ["", "abc"],
  ["tier", "ab"],
  ["! tier", "c"],
  ["tier=gold", "a"],
  [" tier == gold ", "a"],
  ["tier=", "b"],
  ["tier!=gold", "bc"],
  ["tier in (gold, silver)", "a"],
  ["tier in(gold,)", "ab"],
  ["tier notin (gold,silver),example.com/size", "b"],
  ["example.com/size>9", "a"],
  ["example.com/size < 9, tier", "b"],
  ["constructor", ""],
  ["constructor>1", ""],
])("the label selector %j selects %j", (selector, names) => expect(selectNames(selector)).toBe(names));

test.each(["a b", "a,", "=x", "a in x", "a in (x", "a=b=c", "!a=b", "a>x", "__proto__", "a".repeat(5000)])(
  "invalid label selector %# is a 400",
  (selector) => expect(() => parseFilter(selector)).toThrow(expect.objectContaining({ code: 400 })),
);

test("fields select by name only", () => {
  expect(selectNames("", "metadata.name=b")).toBe("b");
  expect(selectNames("tier", "metadata.name!=b,metadata.namespace=")).toBe("a");
  expect(() => parseFilter("", "value=1")).toThrow(expect.objectContaining({ code: 400 }));
});

test("any text is either a selector or a 400", async () => {
  const text = fc.string({ unit: fc.constantFrom(..."a1 ,()=!<>-/\n", " in ", "tier") });
  const property = fc.property(text, (selector) => {
    try {
      return selectNames(selector).length <= items.length;
    } catch (err) {
      return err instanceof StatusError && err.code === 400;
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 2000 });
});
