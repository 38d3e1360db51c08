import { eventTypes } from "@classgate/audit-events";
import { expect, test } from "vitest";
import { ScopeTracker } from "./scope-tracker.ts";

const time = "2027-03-03T12:00:00.000Z";
const buildPolicy = (teams, rule = { maxValue: 100 }) => ({
  ...{ uid: "u", generation: 1, fallback: false, weight: 0 },
  namespaceSelector: { matchExpressions: [{ key: "team", operator: "In", values: teams }] },
  rules: { priorityclasses: { enforcement: "deny", ...rule } },
});
const buildClass = (value) => ({ labels: {}, clusterDefault: false, value });
const shopNamespace = ["namespaces", "shop-web", { tenant: null, labels: { team: "shop" } }];

function buildBaseline(serial, entries) {
  const revision = { term: 1, serial };
  return [
    ...entries.map(([resource, name, current]) => ({
      type: eventTypes.baselineV2,
      time,
      data: { ...revision, resource, name, current },
    })),
    { type: eventTypes.baselineEnd, time, data: { ...revision, entries: entries.length, groupLabel: "team" } },
  ];
}

function buildChange(resource, name, previous, current) {
  return { type: eventTypes.changeV2, time, data: { term: 1, serial: 2, resource, name, previous, current } };
}

async function listChangesInScope(scope, events) {
  const tracker = new ScopeTracker(scope);
  const results = [];
  for (const event of events) results.push(...(await tracker.addEvent(event)));
  expect(results).toHaveLength(events.length);
  return results.filter(({ isInScope }) => isInScope).map(({ event }) => event.data.name);
}

const shopPolicy = buildPolicy(["shop"]);

test.each([
  ["a policy that starts to select it", buildChange("classpolicies", "b", buildPolicy(["lab"]), shopPolicy), true],
  ["the deletion of its policy", buildChange("classpolicies", "a", shopPolicy, null), true],
  [
    "an edit of its policy's rule",
    buildChange("classpolicies", "a", shopPolicy, buildPolicy(["shop"], { maxValue: 5 })),
    true,
  ],
  [
    "another team joining its policy",
    buildChange("classpolicies", "a", shopPolicy, buildPolicy(["lab", "shop"])),
    false,
  ],
  ["another team's policy", buildChange("classpolicies", "b", null, buildPolicy(["lab"])), false],
  ["a new class that it may use", buildChange("priorityclasses", "low", null, buildClass(1)), true],
  ["a new class that it may not use", buildChange("priorityclasses", "high", null, buildClass(999)), false],
  ["its own labels", buildChange("namespaces", "shop-web", shopNamespace[2], { tenant: null, labels: {} }), true],
  ["another namespace", buildChange("namespaces", "lab", null, { tenant: null, labels: { team: "lab" } }), false],
])("the scope of %s", async (_name, change, expected) => {
  const events = [...buildBaseline(1, [shopNamespace, ["classpolicies", "a", shopPolicy]]), change];
  for (const scope of [{ namespace: "shop-web" }, { group: "shop" }]) {
    expect(await listChangesInScope(scope, events)).toEqual(expected ? [change.data.name] : []);
  }
});

test("the first policy is evaluated against the namespaces of the baseline that follows it", async () => {
  const labPolicy = buildPolicy(["lab"]);
  const events = [
    ...buildBaseline(1, []),
    buildChange("classpolicies", "a", null, shopPolicy),
    buildChange("classpolicies", "b", null, labPolicy),
    ...buildBaseline(3, [shopNamespace, ["classpolicies", "a", shopPolicy], ["classpolicies", "b", labPolicy]]),
  ];
  expect(await listChangesInScope({ namespace: "shop-web" }, events)).toEqual(["a"]);
});
