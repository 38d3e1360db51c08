import { describe, expect, test } from "vitest";
import { validate } from "../decide/validate.ts";
import { priority } from "../kinds/priority.ts";
import { createClassRequest, createTestCluster, putGrant, putObject, putPolicy } from "../testing/cluster.ts";
import { getPatchOperations } from "../testing/mutation.ts";
import { getNextGrantExpiry, resolveNamespace } from "./resolve.ts";

const END = Date.parse("2027-03-01T00:00:00Z");
const DAY = 86_400_000;
const resolvePriority = (policy, name = "oil-dev", now = 0) =>
  resolveNamespace(policy, policy.getNamespace(name), priority, now);
const getBlockOwners = (...args) => resolvePriority(...args).blocks.map(({ origin }) => origin.name);
const validatePod = (policy, priorityClassName, overrides) =>
  validate(policy, { ...createClassRequest("Pod", { spec: { priorityClassName } }), ...overrides }, false);

test.for([
  ["plain", {}, "governed"],
  ["kube-system", {}, "excluded"],
  ["spared", { "classgate.dev/exempt": "" }, "exempt"],
  ["other", { tier: "none" }, "unselected"],
  ["orphan", { team: "gone" }, "tenantMissing"],
])("the namespace %s with %j is %s", ([name, labels, status]) => {
  const policy = createTestCluster({});
  const namespaceSelector = { matchExpressions: [{ key: "tier", operator: "NotIn", values: ["none"] }] };
  putPolicy(policy, "floor", { namespaceSelector, priorityClasses: { maxValue: 1 } });
  putObject(policy, "namespaces", { metadata: { name, labels } });
  expect(resolvePriority(policy, name)).toMatchObject({ status, governed: status === "governed" });
});

test("a tenantSelector needs a Tenant with those labels, even when it is empty", () => {
  const policy = createTestCluster({});
  putPolicy(policy, "any", { tenantSelector: {}, priorityClasses: {} });
  putPolicy(policy, "free", { tenantSelector: { matchLabels: { plan: "free" } }, priorityClasses: {} });
  putObject(policy, "namespaces", { metadata: { name: "plain" } });
  expect([getBlockOwners(policy), getBlockOwners(policy, "plain")]).toEqual([["any"], []]);
  putObject(policy, "tenants", { metadata: { name: "oil", labels: { plan: "free" } } });
  expect(getBlockOwners(policy)).toEqual(["any", "free"]);
});

test.for([
  [{ allowed: ["gold"] }, ["oil"]],
  [{}, ["oil"]],
  [{ denied: ["gold"] }, ["oil", "rest"]],
  [{ allowed: ["gold"], enforcement: "warn" }, ["oil", "rest"]],
])("beside the Tenant's block %j, a fallback leaves %j", ([priorityClasses, expected]) => {
  const policy = createTestCluster({ priorityClasses });
  putPolicy(policy, "rest", { fallback: true, priorityClasses: { maxValue: 1 } });
  expect(getBlockOwners(policy)).toEqual(expected);
});

test.for([
  ["the Tenant's comes first", { default: "gold" }, { a: { default: "silver" } }, "gold"],
  [
    "a Tenant with only a default denies any other",
    { default: "gold" },
    { a: { denied: ["gold"], default: "silver" } },
    undefined,
  ],
  ["a block under warn denies none", { default: "gold" }, { a: { maxValue: 1, enforcement: "warn" } }, "gold"],
  [
    "a block under audit offers none",
    undefined,
    { a: { default: "gold", enforcement: "audit" }, b: { default: "polite" } },
    "polite",
  ],
  ["names break a tie", undefined, { b: { default: "gold" }, a: { default: "silver" } }, "silver"],
])("of defaults, %s", ([, priorityClasses, blocks, expected]) => {
  const policy = createTestCluster({ priorityClasses });
  for (const [name, block] of Object.entries(blocks)) putPolicy(policy, name, { priorityClasses: block });
  // A denied default stays denied even if a grant allows its class.
  putGrant(policy, "all", { priorityClasses: ["gold", "silver"] });
  expect(resolvePriority(policy).default?.name).toBe(expected);
});

describe("a grant", () => {
  const policy = createTestCluster({ priorityClasses: { denied: ["gold"] } });
  putGrant(policy, "launch", { priorityClasses: ["gold"], expires: "2027-03-01T01:00:00+01:00" });

  test.for([
    [END - 7 * DAY - 1, []],
    [END - 7 * DAY, [expect.stringContaining('ClassGrant "launch", which expires at 2027-03-01T00:00:00Z')]],
    [END - 1, [expect.anything()]],
  ])("admits at %d, and is named in the finding", ([now, warnings]) => {
    expect(validatePod(policy, "gold", { now })).toMatchObject({
      denial: undefined,
      warnings,
      findings: [{ grant: { name: "launch" } }],
    });
    expect([resolvePriority(policy, "oil-dev", now).validUntil, getNextGrantExpiry(policy, now)]).toEqual([END, END]);
  });

  test("expires to the millisecond, and changes the fingerprint", () => {
    expect(validatePod(policy, "gold", { now: END }).denial).toContain('"gold" is not allowed');
    expect(resolvePriority(policy, "oil-dev", END).fingerprint).not.toBe(
      resolvePriority(policy, "oil-dev", END - 1).fingerprint,
    );
  });

  test.for([
    [{ namespaces: undefined, tenants: ["oil"] }, true],
    [{ tenants: ["oil"] }, true],
    [{ tenants: ["gas"] }, false],
    [{ namespaces: ["other"], tenants: ["oil"] }, false],
    [{ serviceAccounts: ["default"] }, true],
    [{ serviceAccounts: [] }, false],
    [{ expires: "tomorrow" }, false],
    [{ untilFurtherNotice: true }, false],
  ])("with %j applies: %s", ([spec, isAllowed]) => {
    const cluster = createTestCluster({ priorityClasses: {} });
    putGrant(cluster, "g", { priorityClasses: ["gold"], ...spec });
    expect(validatePod(cluster, "gold").denial === undefined).toBe(isAllowed);
  });
});

describe("entries from a later release", () => {
  test("a block with an unknown field denies everything except granted classes", () => {
    const policy = createTestCluster({});
    const entry = putPolicy(policy, "floor", { priorityClasses: { denied: ["gold"] } });
    policy.set("classpolicies", "floor", {
      ...entry,
      rules: { priorityclasses: { ...entry.rules.priorityclasses, hours: [9] } },
    });
    putGrant(policy, "g", { priorityClasses: ["polite"] });
    expect([validatePod(policy, "silver").denial, validatePod(policy, "polite").denial]).toEqual([
      expect.stringContaining("cannot read"),
      undefined,
    ]);
  });

  test("a grant with an unknown field is ignored, and an unknown selector selects nothing", () => {
    const policy = createTestCluster({ priorityClasses: {} });
    policy.set("classgrants", "g", { ...putGrant(policy, "g", { priorityClasses: ["gold"] }), hours: [9] });
    policy.set("classpolicies", "p", {
      ...putPolicy(policy, "p", { priorityClasses: {} }),
      namespaceSelector: { cel: "true" },
    });
    expect(resolvePriority(policy)).toMatchObject({ grants: [], blocks: [{ origin: { name: "oil" } }] });
  });
});

test("a retired class is warned about and no longer suggested", () => {
  const policy = createTestCluster({ priorityClasses: { allowed: ["gold", "silver"] } });
  putObject(policy, "priorityclasses", {
    metadata: { name: "gold", annotations: { "classgate.dev/replaced-by": "silver" } },
    value: 1,
  });
  expect(validatePod(policy, "gold").warnings).toEqual([expect.stringContaining('Use "silver" instead')]);
  expect(validatePod(policy, "platinum").denial).toMatch(/Use one of: silver\.$/);
  putPolicy(policy, "narrow", { priorityClasses: { allowed: ["gold"] } });
  expect(validatePod(policy, "platinum").denial).toContain("Only a PriorityClass that is being retired passes");
});

test("a denial ends with its policy's contact, or else the installation's", () => {
  const policy = createTestCluster({ priorityClasses: { denied: ["gold"] } });
  putPolicy(policy, "floor", { priorityClasses: { denied: ["platinum"] }, contact: "Ask in #floor." });
  const getContact = (name) => validatePod(policy, name, { contact: "Ask in #help." }).denial.split("#")[1];
  expect([getContact("gold"), getContact("platinum")]).toEqual(["help.", "floor."]);
});

test('a claim is offered "" where that is allowed', () => {
  const policy = createTestCluster({ storageClasses: { allowed: ["", "fast"] } });
  const request = createClassRequest("PersistentVolumeClaim", { spec: { storageClassName: "vault" } });
  expect(validate(policy, request, false).denial).toContain('Use one of: "", fast.');
});

test.for([
  ["example.com/gpu", "1", 'DeviceClass "newer" is not allowed'],
  ["deviceclass.resource.kubernetes.io/large", 2, 'DeviceClass "large" is not allowed'],
  ["deviceclass.resource.kubernetes.io/small", 1, undefined],
  ["example.com/gpu", "0", undefined],
  ["example.com/plugin", "1", undefined],
])("a pod that requests %s: %s gets the denial %s", ([resource, quantity, denial]) => {
  const policy = createTestCluster({ deviceClasses: { allowed: ["small", "older"] } });
  for (const [name, creationTimestamp] of [
    ["older", "2026"],
    ["newer", "2027"],
    ["newer-too", "2027"],
  ]) {
    putObject(policy, "deviceclasses", {
      metadata: { name, creationTimestamp },
      spec: { extendedResourceName: "example.com/gpu" },
    });
  }
  const pod = { spec: { initContainers: [{ resources: { limits: { cpu: 1, [resource]: quantity } } }] } };
  const expected = denial && expect.stringContaining(denial);
  expect(validate(policy, createClassRequest("Pod", pod), false).denial).toEqual(expected);
  expect(validate(policy, createClassRequest("Deployment", { spec: { template: pod } }), false).warnings[0]).toEqual(
    expected,
  );
});

test("a PodGroup is defaulted like a pod, and without a preemption policy has its class's", () => {
  const policy = createTestCluster({ priorityClasses: { allowPreemption: false, default: "silver" } });
  const createGroupRequest = (spec) => createClassRequest("PodGroup", { kind: "PodGroup", spec });
  expect(getPatchOperations(policy, createGroupRequest({ priority: 0 }))).toEqual([
    { op: "remove", path: "/spec/priority" },
    { op: "add", path: "/spec/priorityClassName", value: "silver" },
  ]);
  const getRule = (priorityClassName) =>
    validate(policy, createGroupRequest({ priorityClassName, priority: 1 }), false).findings[0].rule;
  expect([getRule("polite"), getRule("gold")]).toEqual(["withinLimits", "allowPreemption"]);
});
