import { buildPolicyFromManifests } from "@classgate/policy";
import { expect, test } from "vitest";
import { findLoosenedQuotas } from "./loosened-quotas.ts";
import { findLoosening } from "./loosening.ts";
import { describeLoosening } from "./report.ts";

const buildRule = (kind, spec) => ({ apiVersion: "classgate.dev/v1alpha1", kind, metadata: { name: "main" }, spec });
const buildPolicy = (spec) => buildRule("ClassPolicy", { namespaceSelector: {}, ...spec });
const buildGrant = (spec) =>
  buildRule("ClassGrant", { namespaces: ["shop"], priorityClasses: ["gold"], reason: "launch", ...spec });
const buildQuota = (hard, spec = {}) =>
  buildRule("ClassQuota", { namespaceSelector: {}, priorityClasses: [{ names: ["gold"], hard }], ...spec });
const buildClass = (name, value) => ({
  apiVersion: "scheduling.k8s.io/v1",
  kind: "PriorityClass",
  metadata: { name },
  value,
});
const cluster = [
  { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } },
  buildClass("silver", 1000),
  buildClass("gold", 10_000),
];
const limitTo = (maxValue, block = {}) => buildPolicy({ priorityClasses: { maxValue, ...block } });
const balancers = (loadBalancerClasses) => buildPolicy({ loadBalancerClasses });
const lessLimited = (change) => `would be less limited by ClassQuota "main" (${change})`;
const databases = { group: "db.example.com", resource: "databases" };
const buildPlanRules = (references, block = {}) => [
  buildRule("ClassDefinition", {
    kind: "Plan",
    references: references.map((fields) => ({ resource: databases, path: "spec.planName", ...fields })),
  }),
  buildPolicy({ customClasses: { main: { allowed: ["small"], ...block } } }),
];
const when = { field: "kind", equals: "Plan" };

test.for([
  ...[
    ["another path", {}, { path: "spec.planname" }, "is removed"],
    ["another resource", {}, { resource: { ...databases, resource: "database" } }, "is removed"],
    ["a new condition", {}, { when }, "gets another when condition"],
    ["another condition", { when }, { when: { ...when, equals: "plan" } }, "gets another when condition"],
    ["no condition default", { when: { ...when, default: "Plan" } }, { when }, "gets another when condition"],
    ["no required", { required: true }, { defaultable: true }, "is no longer required"],
    ["no defaultable", { defaultable: true }, {}, "is no longer defaultable"],
    ["no condition", { when }, {}],
    ["a new condition default", { when }, { when: { ...when, default: "Plan" } }],
    ["required for defaultable", { defaultable: true }, { required: true }],
  ].map(([name, before, after, change]) => [
    `a reference with ${name}`,
    buildPlanRules([before]),
    buildPlanRules([after]),
    change ? [`would have fewer Plan references evaluated (spec.planName of databases.db.example.com ${change})`] : [],
  ]),
  ["an added reference", buildPlanRules([{}]), buildPlanRules([{ path: "spec.other" }, {}]), []],
  [
    "a removed reference",
    buildPlanRules([{}, { path: "spec.items[].labels['a.b/c']" }]),
    buildPlanRules([{}]),
    [
      "would have fewer Plan references evaluated (spec.items[].labels['a.b/c'] of databases.db.example.com is removed)",
    ],
  ],
  [
    "a changed reference under warn",
    buildPlanRules([{}], { enforcement: "warn" }),
    buildPlanRules([{ path: "spec.other" }], { enforcement: "warn" }),
    [],
  ],
  ["an unchanged policy", [limitTo(1000)], [limitTo(1000)], []],
  ["a lower maxValue", [limitTo(10_000)], [limitTo(1000)], []],
  ["a higher maxValue", [limitTo(1000)], [limitTo(2_000_001_000)], ['would be allowed PriorityClass "gold"']],
  ["a deleted policy", [limitTo(1000)], [], ["would be allowed any PriorityClass"]],
  ["deny to warn", [limitTo(1000)], [limitTo(1000, { enforcement: "warn" })], ["would be allowed any PriorityClass"]],
  ["a deleted policy under warn", [limitTo(1000, { enforcement: "warn" })], [], []],
  ["a new class", [limitTo(1000)], [limitTo(1000), buildClass("low", 1)], ['would be allowed PriorityClass "low"']],
  ["a grant", [limitTo(1000)], [limitTo(1000), buildGrant({})], ['would be allowed PriorityClass "gold"']],
  ...[{ expires: "2999-02-01T00:00:00Z" }, {}].map((extended) => [
    `a grant that is extended to ${extended.expires ?? "no expiry"}`,
    [limitTo(1000), buildGrant({ expires: "2999-01-01T00:00:00Z" })],
    [limitTo(1000), buildGrant(extended)],
    ['would be allowed PriorityClass "gold" after 2999-01-01T00:00:00.000Z'],
  ]),
  [
    "a grant that expires sooner",
    [limitTo(1000), buildGrant({ expires: "2999-02-01T00:00:00Z" })],
    [limitTo(1000), buildGrant({ expires: "2999-01-01T00:00:00Z" })],
    [],
  ],
  [
    "a further service account",
    [limitTo(1000), buildGrant({ serviceAccounts: ["a"] })],
    [limitTo(1000), buildGrant({ serviceAccounts: ["a", "b"] })],
    ['would be allowed PriorityClass "gold" in pods that run as b'],
  ],
  [
    "a name removed from denied",
    [balancers({ denied: ["a", "b"] })],
    [balancers({ denied: ["a"] })],
    ['would be allowed LoadBalancerClass "b"'],
  ],
  ["an unchanged regex", [balancers({ allowedRegex: "^a" })], [balancers({ allowedRegex: "^a" })], []],
  [
    "a changed regex",
    [balancers({ allowedRegex: "^a" })],
    [balancers({ allowedRegex: "." })],
    ["may be allowed more LoadBalancerClass names by a changed regex"],
  ],
  ["a lower limit", [buildQuota({ count: 2 })], [buildQuota({ count: 1 })], []],
  [
    "a higher limit",
    [buildQuota({ count: 2 })],
    [buildQuota({ count: 10 })],
    [lessLimited('PriorityClass "gold": count 2 -> 10')],
  ],
  ["a deleted quota", [buildQuota({ count: 2 })], [], [lessLimited("is deleted")]],
  [
    "a narrower quota selector",
    [buildQuota({ count: 2 })],
    [buildQuota({ count: 2 }, { namespaceSelector: { matchLabels: { a: "b" } } })],
    [lessLimited("no longer applies")],
  ],
] as const)("reports the loosening of %s", ([, before, after, expected]) => {
  const toPolicy = (rules) => ({ policy: buildPolicyFromManifests([...cluster, ...rules]), now: 0 });
  const comparison = { live: toPolicy(before), proposed: toPolicy(after), enforcing: true };
  expect(
    describeLoosening(findLoosening(comparison, new Set(["shop"])), findLoosenedQuotas(comparison, undefined)),
  ).toEqual(expected.map((predicate) => `1 namespace ${predicate}: shop.`));
});
