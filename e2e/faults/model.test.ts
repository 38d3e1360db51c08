import { expect, test } from "vitest";
import { History, listPossibleOutcomes } from "./model.ts";

function createExampleHistory() {
  const history = new History();
  history.append("priorityclasses/gold", { stamp: 1, tier: "red" })(1);
  history.append("tenants/oil", { stamp: 2, allowed: ["gold"], default: "a" })(2);
  history.append("namespaces/dev", { stamp: 3, tenant: "oil", zone: "east" })(3);
  history.append("tenants/oil", { stamp: 4, tier: "red", default: "b" })(4);
  history.append("priorityclasses/gold", { stamp: 5, tier: "blue" })(5);
  return history;
}

const createView = (history, time) => ({ oldest: (key) => history.storedBy(key, time), from: time, until: time + 1 });

test.each([
  [0, "gold", ["allowed", "denied", "unknown"]],
  [3, "gold", ["allowed", "denied"]],
  [5, "gold", ["denied"]],
  [3, undefined, ["default a", "default b"]],
  [4, undefined, ["default b"]],
])("with all that was stored by time %i, the class %s may result in %j", (time, className, expected) => {
  const history = createExampleHistory();
  const outcomes = listPossibleOutcomes(history, { namespace: "dev", className }, createView(history, time));
  expect([...outcomes].sort()).toEqual(expected);
});

test.each([
  [3, "gold", ["allowed", "denied"]],
  [4, "gold", ["allowed", "denied"]],
  [5, "gold", ["allowed"]],
  [8, "gold", ["allowed"]],
  [9, "gold", ["allowed", "denied"]],
  [10, "gold", ["denied"]],
  [2, undefined, ["allowed", "default a", "default b", "ungoverned"]],
  [4, undefined, ["default a"]],
])("under policies and a grant, at time %i the class %s may result in %j", (time, className, expected) => {
  const history = new History();
  history.append("namespaces/dev", { stamp: 1, zone: "east" })(1);
  history.append("classpolicies/elsewhere", { stamp: 2, zone: "west", default: "c" })(2);
  history.append("classpolicies/second", { stamp: 3, zone: "east", default: "b" })(3);
  history.append("classpolicies/first", { stamp: 4, zone: "east", default: "a", denied: ["gold"] })(4);
  history.append("classgrants/launch", { stamp: 5, namespace: "dev", allowed: ["gold"], expires: 10 })(5);
  const outcomes = listPossibleOutcomes(history, { namespace: "dev", className }, createView(history, time));
  expect([...outcomes].sort()).toEqual(expected);
});

test("an in-flight write may or may not be visible", () => {
  const history = createExampleHistory();
  history.append("tenants/oil", undefined);
  const outcomes = listPossibleOutcomes(history, { namespace: "dev" }, createView(history, 1000));
  expect(outcomes).toEqual(new Set(["default b", "unknown"]));
});

test("an earlier state is a regression, unless a restore appends it again", () => {
  const history = createExampleHistory();
  const seen = history.find("tenants/oil", 4, 0);
  expect(history.find("tenants/oil", 2, seen)).toBe(-1);
  history.append("tenants/oil", { stamp: 2 });
  expect(history.find("tenants/oil", 2, seen)).toBe(seen + 1);
});
