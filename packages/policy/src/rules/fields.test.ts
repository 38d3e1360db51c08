import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { priority } from "../kinds/priority.ts";
import { toRule } from "./block.ts";
import { CompiledRule } from "./compiled-rule.ts";
import { getRuleSchema } from "./rule.ts";
import { createBlockSchema } from "./schema.ts";

const classes = new Map([
  ["gold", { labels: { tier: "paid" }, value: 10, preempts: true }],
  ["iron", { labels: {}, value: 0, preempts: false }],
]);

/** Each field of a rule: a value, and the classes that it allows. */
const fields = {
  allowed: [["gold"], ["gold"]],
  allowedRegex: ["^g", ["gold"]],
  selector: [{ tier: "paid" }, ["gold"]],
  denied: [["gold"], ["iron"]],
  deniedRegex: ["^g", ["iron"]],
  default: ["gold", ["gold"]],
  defaults: [[{ value: "gold" }], ["gold"]],
  maxValue: [1, ["iron"]],
  allowPreemption: [false, ["iron"]],
  replaceClusterDefault: [true, []],
  denyTemplates: [true, []],
  enforcement: ["warn", []],
};

function getAllowedNames(block) {
  const rule = new CompiledRule(priority, toRule(block), classes, "Tenant");
  return [...classes.keys()].filter((name) => rule.evaluate(name).allowed);
}

test("a block, a rule and the table above have the same fields", () => {
  const getKeys = (schema, ...others) => Object.keys(schema.shape).filter((key) => !others.includes(key));
  const expected = Object.keys(fields).sort();
  expect(getKeys(getRuleSchema(), "invalid").sort()).toEqual(expected);
  expect(getKeys(createBlockSchema(priority), "matchLabels", "matchExpressions", "labelSelector").sort()).toEqual(
    expected,
  );
});

test.for(Object.entries(fields))(
  "%s is parsed, affects the result, and is in the manual",
  ([field, [value, expectedNames]]) => {
    expect(toRule({ [field]: value })).toHaveProperty(field);
    expect(getAllowedNames({ [field]: value })).toEqual(expectedNames);
    expect(readFileSync(new URL("../../../../docs/tenant.md", import.meta.url), "utf8")).toContain(`\`${field}\``);
  },
);

// A block with only a deny list allows every other name. One with further fields must not be treated that way.
test.for(Object.entries(fields).filter(([field]) => /^(allow|selector|max)/.test(field)))(
  "a deny list beside %s allows no further name",
  ([field, [value, expectedNames]]) => {
    expect(getAllowedNames({ [field]: value, denied: ["other"] })).toEqual(expectedNames);
  },
);
