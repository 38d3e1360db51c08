import { EXEMPT_LABEL, PolicyStore, toEntry } from "@classgate/policy";
import { expect, test } from "vitest";
import { listPastRecords } from "./past-records.ts";

const expires = "2027-03-01T00:00:00Z";
const namespace = (name, labels) => ["namespaces", name, {}, labels];
const cluster = [
  ...["gold", "silver"].map((name) => ["priorityclasses", name, {}]),
  ["tenants", "oil", { priorityClasses: { allowed: ["gold", "silver"] } }],
  ["tenants", "gas", { priorityClasses: {} }],
  namespace("oil-prod", { team: "oil" }),
  namespace("oil-dev", { team: "oil", env: "dev" }),
  namespace("oil-free", { team: "oil", [EXEMPT_LABEL]: "" }),
  namespace("oil-excluded", { team: "oil" }),
  namespace("lab", { env: "dev" }),
  namespace("other", {}),
];
const shared = [
  [
    "classpolicies",
    "dev",
    { namespaceSelector: { matchLabels: { env: "dev" } }, priorityClasses: { denied: ["gold"] } },
  ],
  ["classgrants", "g", { namespaces: ["lab"], priorityClasses: ["gold"], expires, reason: "r" }],
];

test.each([
  ["Tenants alone", [], 0, {}, ["gas in : ", "oil in oil-dev,oil-prod: gold,silver"]],
  [
    "a policy and a grant",
    shared,
    -1,
    {},
    ["null in lab: gold,silver", "gas in : ", "oil in oil-dev: silver", "oil in oil-prod: gold,silver"],
  ],
  ["an expired grant", shared, 0, { namespace: "lab" }, ["null in lab: silver"]],
  ["one class", shared, 0, { class: "gold" }, ["oil in oil-prod: gold,silver"]],
  ["one Tenant", shared, 0, { tenant: "gas" }, ["gas in : "]],
  ["an exempt namespace", shared, 0, { namespace: "oil-free" }, []],
])("the records of %s omit ungoverned namespaces", (_name, extraObjects, offset, filter, expected) => {
  const policy = new PolicyStore({ tenantLabel: "team", excludedNamespaces: ["oil-excluded"] });
  for (const [resource, name, spec, labels] of [...cluster, ...extraObjects]) {
    policy.set(resource, name, toEntry(resource, { metadata: { name, labels }, spec }, "team"));
  }
  const records = listPastRecords(policy, Date.parse(expires) + offset, filter);
  expect(records.map(({ tenant, namespaces, classes }) => `${tenant} in ${namespaces}: ${classes[0].allowed}`)).toEqual(
    expected,
  );
});
