import { DEFAULT_TENANT_LABEL, EXEMPT_LABEL, PolicyStore, toEntry } from "@classgate/policy";
import { Registry } from "prom-client";
import { expect, test } from "vitest";
import { ScanGauges } from "./gauges.ts";
import { MAX_VIOLATIONS_PER_NAMESPACE, ScanResults } from "./scan-results.ts";
import { StaleNamespaceTracker } from "./stale-namespace-tracker.ts";

const DAY = 86_400_000;
const now = Date.now();
const gold = { priorityClassName: "gold" };
const tenantNamespace = (name, labels = {}) => [
  "namespaces",
  { metadata: { name, labels: { [DEFAULT_TENANT_LABEL]: "oil", ...labels } } },
];
const oil = (spec) => ["tenants", { metadata: { name: "oil" }, spec }];
const classPolicy = (name, priorityClasses) => [
  "classpolicies",
  { metadata: { name }, spec: { namespaceSelector: {}, priorityClasses } },
];
const grant = (ms) => [
  "classgrants",
  {
    metadata: { name: "launch" },
    spec: { namespaces: ["prod"], priorityClasses: ["gold"], reason: "r", expires: new Date(now + ms).toISOString() },
  },
];

function storeObject(policy, [resource, object]) {
  policy.set(resource, object.metadata.name, toEntry(resource, object, DEFAULT_TENANT_LABEL));
}

function createPolicyStore(...objects) {
  const policy = new PolicyStore();
  for (const each of [tenantNamespace("prod"), ...objects]) storeObject(policy, each);
  return policy;
}

function evaluatePods(policy: PolicyStore, pods: number, spec: object = gold) {
  const findings = new ScanResults();
  for (let n = 0; n < pods; n++) {
    const self = { apiVersion: "v1", kind: "Pod", name: `p${n}`, uid: `${n}` };
    const item = {
      ...self,
      group: "",
      resource: "pods",
      namespace: "prod",
      object: { metadata: {}, spec },
      workload: self,
    };
    findings.evaluate(policy, item, now);
  }
  return findings;
}

test.each([
  [[oil({ priorityClasses: { allowed: ["gold"] } })], []],
  [[oil({ priorityClasses: {} })], ["Tenant oil fail"]],
  [[oil({ priorityClasses: { enforcement: "warn" } })], ["Tenant oil warn"]],
  [[oil({ priorityClasses: { enforcement: "audit" } })], ["Tenant oil warn"]],
  [[], ["Tenant oil fail"]],
  [
    [oil({}), classPolicy("floor", {}), classPolicy("trial", { enforcement: "audit" })],
    ["ClassPolicy floor fail", "ClassPolicy trial warn"],
  ],
  [[oil({ priorityClasses: {} }), grant(1)], []],
  [[oil({ priorityClasses: {} }), grant(0)], ["Tenant oil fail"]],
])("a pod under %j produces %j", (objects, results) => {
  const violations =
    evaluatePods(createPolicyStore(...objects), 1)
      .namespaces.get("prod")
      ?.violations.values() ?? [];
  expect([...violations].map(({ origin, result }) => `${origin.kind} ${origin.name} ${result}`)).toEqual(results);
});

test.each([
  ["deny", { fail: 1, warn: 0 }],
  ["warn", { fail: 0, warn: 1 }],
  ["audit", { fail: 0, warn: 1 }],
])("under %s, a stored pod is evaluated without the default that was never applied to it", (enforcement, summary) => {
  const policy = createPolicyStore(
    oil({ priorityClasses: { default: "silver", enforcement } }),
    ["priorityclasses", { metadata: { name: "silver" } }],
    ["priorityclasses", { metadata: { name: "gold" }, globalDefault: true }],
  );
  expect(evaluatePods(policy, 1).namespaces.get("prod")?.summary).toEqual(summary);
});

test("violations beyond a Report's size limit are still counted", () => {
  const { violations, summary, byKind } = evaluatePods(
    createPolicyStore(oil({ priorityClasses: {} })),
    1000,
  ).namespaces.get("prod");
  expect([violations.size, summary.fail, byKind.get("PriorityClass")]).toEqual([
    MAX_VIOLATIONS_PER_NAMESPACE,
    1000,
    1000,
  ]);
});

test.each([
  ["expires in six days", {}, 6, [{ labels: { grant: "launch" }, value: 2 }]],
  ["expires in eight days", {}, 8, []],
  ["is not needed", { allowed: ["gold"] }, 6, []],
])("the workloads that depend on a grant that %s", async (_name, priorityClasses, days, values) => {
  const registry = new Registry();
  new ScanGauges(registry).update(
    evaluatePods(createPolicyStore(oil({ priorityClasses }), grant(days * DAY)), 2),
    undefined,
  );
  expect((await registry.getSingleMetric("classgate_expiring_grant_workloads").get()).values).toEqual(values);
});

const rules = { priorityClasses: { matchLabels: { a: "b" } } };

test.each([
  ["a new owner", oil({ ...rules, owners: [{ kind: "User", name: "a" }] }), []],
  ["a class of another kind", ["storageclasses", { metadata: { name: "ssd" } }], []],
  ["a label that nothing selects", tenantNamespace("prod", { a: "b" }), []],
  ["a new namespace", tenantNamespace("new"), []],
  ["a class", ["priorityclasses", { metadata: { name: "gold" } }], ["prod", "dev"]],
  ["a rule", oil({ priorityClasses: {} }), ["prod", "dev"]],
  ["a policy", classPolicy("floor", {}), ["prod", "dev"]],
  ["a grant", grant(DAY), ["prod"]],
  ["an exemption", tenantNamespace("dev", { [EXEMPT_LABEL]: "" }), ["dev"]],
])("%s marks only the affected namespaces as stale", (_name, change, stale) => {
  const policy = createPolicyStore(oil(rules), tenantNamespace("dev"), tenantNamespace("kube-system"));
  const tracker = new StaleNamespaceTracker();
  expect([...tracker.takeStale(policy, now)]).toEqual(["prod", "dev"]);
  storeObject(policy, change);
  tracker.recordChange(policy, now, change[0], change[1].metadata.name);
  expect([...tracker.takeStale(policy, now)]).toEqual(stale);
});

test("an expiry marks its namespaces as stale without a change event", () => {
  const policy = createPolicyStore(oil(rules), tenantNamespace("dev"), grant(DAY));
  const tracker = new StaleNamespaceTracker();
  const takeStaleAt = (time) => [...tracker.takeStale(policy, time)];
  expect([now, now + DAY - 1, now + DAY, now + DAY + 1].map(takeStaleAt)).toEqual([["prod", "dev"], [], ["prod"], []]);
});
