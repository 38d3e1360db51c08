import { describe, expect, test } from "vitest";
import { describeFieldError } from "../fields/error.ts";
import { listGuardedLabels } from "../guarded-labels.ts";
import { PolicyStore } from "../policy-store.ts";
import { type Resource, toEntry } from "../resources/table.ts";
import { validatePolicyObject } from "../validate-policy-object.ts";
import { quotaLimits } from "./limits.ts";

const GOLD = { names: ["gold"], hard: { count: 2 } };
const GRANT = { namespaces: ["shop"], priorityClasses: ["gold"], reason: "DNS" };

const createQuota = (spec: object) => ({
  metadata: { name: "teams" },
  spec: { namespaceSelector: {}, priorityClasses: [GOLD], ...spec },
});

function createPolicy(...objects: [Resource, { metadata: { name: string } } & Record<string, unknown>][]): PolicyStore {
  const policy = new PolicyStore();
  objects.push(["priorityclasses", { metadata: { name: "gold" }, value: 100 }]);
  objects.push(["namespaces", { metadata: { name: "shop" } }]);
  for (const [resource, object] of objects)
    policy.set(resource, object.metadata.name, toEntry(resource, object, policy.tenantLabel));
  return policy;
}

const validateQuota = (spec: object, policy = createPolicy()) =>
  validatePolicyObject("classquotas", createQuota(spec), { policy, besideCapsule: false });

describe("saving a ClassQuota", () => {
  test.each<[object, string]>([
    [{ namespaceSelector: undefined }, "spec.namespaceSelector: Required"],
    [{ groupBy: "a b" }, "spec.groupBy: Invalid"],
    [{ groupBy: null }, "spec.groupBy: Required"],
    [{ failurePolicy: "fail" }, "spec.failurePolicy: Unsupported"],
    [{ priorityClasses: [] }, "spec: Required"],
    [{ priorityClasses: [{ hard: { count: 1 } }] }, "[0].names: Required"],
    [{ priorityClasses: [{ ...GOLD, names: [] }] }, "[0].names: Required"],
    [{ priorityClasses: [{ ...GOLD, names: ["g*"] }] }, "[0].names[0]: Invalid"],
    [{ priorityClasses: [{ ...GOLD, minValue: 1 }] }, "not both"],
    [{ priorityClasses: [GOLD, GOLD] }, "[1]: Duplicate"],
    [{ priorityClasses: [{ ...GOLD, hard: {} }] }, "hard: Required"],
    [{ priorityClasses: [{ ...GOLD, hard: { cpu: 1 } }] }, 'Unsupported value: "cpu"'],
    [{ priorityClasses: [{ ...GOLD, hard: { count: null } }] }, "hard.count: Required"],
    [{ priorityClasses: [{ ...GOLD, hard: { count: -1 } }] }, "must not be negative"],
    [{ priorityClasses: [{ ...GOLD, hard: { "requests.memory": "4GB" } }] }, "must be a quantity"],
    [{ priorityClasses: [{ ...GOLD, overflowClass: "gold" }] }, "overflowClass: Invalid"],
    [{ storageClasses: [{ ...GOLD, hard: { "requests.cpu": 1 } }] }, "must be count or requests.storage"],
    [{ storageClasses: [{ ...GOLD, overflowClass: "slow" }] }, "unknown field"],
  ])("rejects %j", (spec, expected) => {
    expect(validateQuota(spec).errors.map(describeFieldError)).toEqual([expect.stringContaining(expected)]);
  });

  test("rejects a quota beyond the limit of the cluster", () => {
    const policy = createPolicy();
    for (let index = 0; index < quotaLimits.quotas; index++)
      policy.set("classquotas", `q${index}`, toEntry("classquotas", createQuota({}), ""));
    expect(validateQuota({}, policy).errors[0]?.message).toContain("at most 100 classquotas");
  });

  test("warns of classes that do not exist, and of an overflowClass that the item limits", () => {
    const items = [
      { ...GOLD, names: ["glod"], overflowClass: "silver" },
      { minValue: 50, hard: { "requests.nvidia.com/gpu": 0 }, overflowClass: "gold" },
    ];
    expect(validateQuota({ priorityClasses: items }).warnings).toEqual([
      expect.stringContaining('"glod" does not exist'),
      expect.stringContaining('"silver" does not exist'),
      expect.stringContaining("[1].overflowClass has no effect"),
    ]);
  });

  test.each<[object, object, number]>([
    [{}, {}, 1],
    [{ priorityClasses: [{ minValue: 100, hard: { count: 1 } }] }, {}, 1],
    [{ priorityClasses: [{ minValue: 101, hard: { count: 1 } }] }, {}, 0],
    [{ failurePolicy: "Ignore" }, {}, 0],
    [{ enforcement: "warn" }, {}, 0],
    [{ namespaceSelector: { matchLabels: { team: "a" } } }, {}, 0],
    [{}, { expires: "2999-01-01T00:00:00Z" }, 0],
  ])("with %j and the grant %j, saving either draws %d warnings", (spec, grantSpec, count) => {
    const grant = { metadata: { name: "dns" }, spec: { ...GRANT, ...grantSpec } };
    const expected = Array(count).fill(expect.stringContaining('permanent ClassGrant "dns"'));
    expect(validateQuota(spec, createPolicy(["classgrants", grant])).warnings).toEqual(expected);
    const policy = createPolicy(["classquotas", createQuota(spec)]);
    expect(validatePolicyObject("classgrants", grant, { policy, besideCapsule: false }).warnings).toEqual(expected);
  });

  test("guards the labels of its selector and of groupBy", () => {
    const spec = { namespaceSelector: { matchLabels: { tier: "paid" } }, groupBy: "team" };
    expect(validateQuota(spec).notices).toHaveLength(2);
    expect(listGuardedLabels(createPolicy(["classquotas", createQuota(spec)]))).toMatchObject([
      { key: "team", enforcement: "deny" },
      { key: "tier", enforcement: "deny" },
    ]);
  });
});

test("an invalid stored ClassQuota still selects every class that it can mean", () => {
  const spec = { enforcement: "of", priorityClasses: [GOLD, { nmaes: ["silver"] }], storageClasses: "fast" };
  const { items, enforcement, problems } = toEntry("classquotas", createQuota(spec), "");
  expect(items.map(({ key, names }) => [key, names])).toEqual([
    ["priorityClasses", ["gold"]],
    ["priorityClasses", undefined],
    ["storageClasses", undefined],
  ]);
  expect([enforcement, problems.length > 0]).toEqual(["deny", true]);
});
