import { expect, test } from "vitest";
import { Metrics } from "./metrics.ts";

const metrics = new Metrics(`# TYPE writes_total counter
writes_total{resource="tenants",result="ok"} 2
writes_total{resource="rolebindings",result="ok"} 3
# TYPE denials_total counter
# TYPE review_seconds histogram
`);

test.each([
  ["writes_total", {}, 5],
  ["writes_total", { resource: "tenants" }, 2],
  ["writes_total", { result: "failed" }, 0],
  ["denials_total", { kind: "PriorityClass" }, 0],
  ["review_seconds_count", {}, 0],
])("the value of %s with labels %j is %i", (name, labels, expected) => {
  expect(metrics.getValue(name, labels)).toBe(expected);
});

test.each(["writes", "writes_total_count", "review_seconds"])("the unknown metric %s throws", (name) => {
  expect(() => metrics.getValue(name)).toThrow(`no metric "${name}"`);
});

test("a label that no sample of the metric has throws", () => {
  expect(() => metrics.getValue("writes_total", { outcome: "ok" })).toThrow('"writes_total" has no label "outcome"');
});
