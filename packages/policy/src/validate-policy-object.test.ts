import { describe, expect, test } from "vitest";
import { getClassDeletionWarning, listOwnedNamespaces } from "./deletions.ts";
import { listGuardedLabels } from "./guarded-labels.ts";
import { priority } from "./kinds/priority.ts";
import { limits } from "./limits.ts";
import { createTestCluster, putGrant, putObject, putPolicy } from "./testing/cluster.ts";
import { validatePolicyObject } from "./validate-policy-object.ts";

const BASE_SPECS = {
  classpolicies: { namespaceSelector: {} },
  classgrants: { namespaces: ["oil-dev"], priorityClasses: ["gold"], reason: "launch" },
};
const validateSpec = (resource, spec, policy = createTestCluster({})) =>
  validatePolicyObject(
    resource,
    { metadata: { name: "new" }, spec: { ...BASE_SPECS[resource], ...spec } },
    { policy, besideCapsule: true, now: Date.parse("2027-01-01") },
  );

test.for([
  ["classpolicies", { namespaceSelector: undefined }, "spec.namespaceSelector", "Required"],
  ["classpolicies", { namespaceSelector: { tier: "a" } }, "spec.namespaceSelector.tier", "unknown field"],
  ["classpolicies", { priorityClasses: { denied: ["system-*"] } }, "spec.priorityClasses.denied[0]", "deniedRegex"],
  [
    "classpolicies",
    { priorityClasses: { deniedRegex: "^g", default: "gold" } },
    "spec.priorityClasses.default",
    "is denied",
  ],
  ["classpolicies", { priorityClasses: { deny: ["gold"] } }, "spec.priorityClasses.deny", '"denied"'],
  [
    "classpolicies",
    { loadBalancerClasses: { matchLabels: {} } },
    "spec.loadBalancerClasses.matchLabels",
    "unknown field",
  ],
  ["classpolicies", { enforcement: "warn" }, "spec.enforcement", 'one level down, as in "priorityClasses"'],
  ["classgrants", { reason: undefined }, "spec.reason", "Required"],
  ["classgrants", { namespaces: undefined }, "spec.namespaces", "namespaces, tenants or namespaceSelector"],
  ["classgrants", { priorityClasses: [] }, "spec", "name a class"],
  ["classgrants", { expires: "2027-03-01" }, "spec.expires", "with its zone"],
  ["classgrants", { expiry: "2027-03-01T00:00:00Z" }, "spec.expiry", '"expires"'],
])("%s with %j is rejected at %s", ([resource, spec, field, expectedText]) => {
  expect(validateSpec(resource, spec).errors).toMatchObject([
    { field, message: expect.stringContaining(expectedText) },
  ]);
});

test.for([
  ["classpolicies", { priorityClasses: { denied: ["gold"], deniedRegex: "^system-" } }, undefined, []],
  ["classpolicies", { storageClasses: { allowed: [] } }, undefined, []],
  ["classpolicies", { priorityClasses: { allowed: ["tier-*"] } }, "put patterns in allowedRegex", []],
  ["classpolicies", { priorityClasses: { allowedRegex: "node" } }, 'admits PriorityClass "system-node-critical"', []],
  ["classpolicies", { priorityClasses: { maxValue: 2e9 } }, 'admits PriorityClass "system-cluster-critical"', []],
  ["classpolicies", { priorityClasses: { default: "gold" } }, undefined, []],
  ["classpolicies", {}, "restricts nothing", []],
  ["classpolicies", { storageClasses: {} }, "allows no StorageClass", []],
  ["classpolicies", { priorityClasses: { allowed: ["gold"], maxValue: 5 } }, "because of the block's maxValue", []],
  ["classpolicies", { storageClasses: { denied: ["valut"] } }, '"valut" does not exist', [{ list: "storageclasses" }]],
  ["classgrants", { loadBalancerClasses: ["example.com/a"] }, undefined, []],
  ["classgrants", { expires: "2026-12-31T23:59:59Z" }, "in the past", []],
  ["classgrants", { priorityClasses: ["glod"] }, '"glod" does not exist', [{ list: "priorityclasses" }]],
  ["classgrants", { namespaces: ["later"] }, '"later" does not exist', [{ namespace: "later" }]],
  ["classgrants", { namespaces: undefined, tenants: ["gas"] }, '"gas" does not exist', [{ tenant: "gas" }]],
  ["classgrants", { serviceAccounts: ["a"], storageClasses: ["fast"] }, "storageClasses has no effect", []],
])("%s with %j yields the warning %s", ([resource, spec, expectedText, missing]) => {
  expect(validateSpec(resource, spec)).toEqual({
    errors: [],
    notices: [],
    warnings: expectedText ? [expect.stringContaining(expectedText)] : [],
    missing,
  });
});

test("validation warns if a permanent grant's pods would still need a default, whichever is applied last", () => {
  const sandboxed = { runtimeClasses: { default: "gvisor" } };
  const [withPolicy, withGrant] = [createTestCluster({}), createTestCluster({})];
  putPolicy(withPolicy, "sandboxed", sandboxed);
  putGrant(withGrant, "network", BASE_SPECS.classgrants);
  const warnings = [expect.stringMatching(/"oil-dev".*default RuntimeClass.*global.excludedNamespaces/)];
  expect([
    validateSpec("classgrants", {}, withPolicy),
    validateSpec("classpolicies", sandboxed, withGrant),
  ]).toMatchObject([{ warnings }, { warnings }]);
  expect(validateSpec("classgrants", { expires: "2028-01-01T00:00:00Z" }, withPolicy).warnings).toEqual([]);
});

test("validation warns if a policy leaves namespaces with no default", () => {
  const policy = createTestCluster({});
  putPolicy(policy, "premium", { priorityClasses: { default: "gold" } });
  const getWarnings = (priorityClasses) => validateSpec("classpolicies", { priorityClasses }, policy).warnings;
  expect(getWarnings({ denied: ["gold"] })).toEqual([
    expect.stringMatching(/default of ClassPolicy "premium".*"oil-dev"/),
  ]);
  expect(getWarnings({ denied: ["gold"], default: "silver" })).toEqual([]);
});

test("a policy over the cluster's limit is rejected", () => {
  const policy = createTestCluster({});
  const entry = putPolicy(policy, "p0", {});
  for (let index = 1; index < limits.policies - 1; index++) policy.set("classpolicies", `p${index}`, entry);
  expect(validateSpec("classpolicies", {}, policy).errors).toEqual([]);
  putPolicy(policy, "last", {});
  expect(validateSpec("classpolicies", {}, policy).errors).toMatchObject([
    { message: expect.stringContaining("at most 1000") },
  ]);
});

describe("guarded labels", () => {
  const createSelectingSpec = (keys, enforcement) => ({
    namespaceSelector: { matchExpressions: keys.map((key) => ({ key, operator: "Exists" })) },
    priorityClasses: { maxValue: 1, enforcement },
  });
  const policy = createTestCluster({});
  putPolicy(policy, "tier", createSelectingSpec(["tier", "team", "kubernetes.io/metadata.name"], "deny"));
  putPolicy(policy, "trial", createSelectingSpec(["tier", "zone"], "warn"));

  test("are those that policies select on, except the name and tenant labels", () => {
    expect(listGuardedLabels(policy)).toEqual([
      { key: "tier", enforcement: "deny", policies: ["tier"] },
      { key: "zone", enforcement: "warn", policies: ["trial"] },
    ]);
  });

  test("are reported by the validation of the first policy that guards them", () => {
    const getKeys = (...args) =>
      validateSpec("classpolicies", createSelectingSpec(...args), policy).notices.map((text) => /"(.*)"/.exec(text)[1]);
    expect([getKeys(["tier", "zone", "plan"], "deny"), getKeys(["tier", "zone", "plan"], "warn")]).toEqual([
      ["plan", "zone"],
      ["plan"],
    ]);
  });
});

test("deleting a default class warns with the rules that set it", () => {
  const policy = createTestCluster({ priorityClasses: { defaults: [{ value: "gold" }], allowed: ["silver"] } });
  putPolicy(policy, "floor", { priorityClasses: { default: "gold" } });
  expect(getClassDeletionWarning(policy, priority, "gold")).toContain('default of ClassPolicy "floor", Tenant "oil".');
  expect(getClassDeletionWarning(policy, priority, "silver")).toBeUndefined();
  putObject(policy, "priorityclasses", {
    metadata: { name: "old", annotations: { "classgate.dev/replaced-by": "silver" } },
  });
  expect(getClassDeletionWarning(policy, priority, "silver")).toBe('PriorityClass "silver" is the successor of "old".');
});

test("a Tenant owns the namespaces whose ownerReferences name it", () => {
  const policy = createTestCluster({});
  const putOwnedNamespace = (name, apiVersion) =>
    putObject(policy, "namespaces", {
      metadata: { name, ownerReferences: [{ apiVersion, kind: "Tenant", name: "oil" }] },
    });
  putOwnedNamespace("left", "capsule.clastix.io/v1beta2");
  putOwnedNamespace("unrelated", "example.com/v1");
  expect([listOwnedNamespaces(policy, "oil"), [...policy.getTenantNamespaces("oil")]]).toEqual([["left"], ["oil-dev"]]);
});
