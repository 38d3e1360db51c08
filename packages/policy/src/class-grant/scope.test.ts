import { expect, test } from "vitest";
import { validate } from "../decide/validate.ts";
import { listGuardedLabels } from "../guarded-labels.ts";
import { createClassRequest, createTestCluster, putObject } from "../testing/cluster.ts";
import { listGrantedNamespaces } from "./scope.ts";

const pod = createClassRequest("Pod", { spec: { priorityClassName: "gold" } });
const dev = { matchLabels: { environment: "dev" } };
const notProduction = { matchExpressions: [{ key: "environment", operator: "NotIn", values: ["production"] }] };

function createGrantedCluster(spec) {
  const policy = createTestCluster({ priorityClasses: { allowed: ["silver"] } });
  const grant = putObject(policy, "classgrants", {
    metadata: { name: "launch" },
    spec: { priorityClasses: ["gold"], reason: "a test", ...spec },
  });
  return { policy, grant };
}

test.for([
  [{ namespaceSelector: dev }, true],
  [{ namespaceSelector: notProduction }, true],
  [{ namespaceSelector: dev, tenants: ["oil"], namespaces: ["oil-dev"] }, true],
  [{ namespaceSelector: dev, tenants: ["gas"] }, false],
  [{ namespaceSelector: dev, namespaces: ["other"] }, false],
  [{ namespaceSelector: { matchLabels: { environment: "production" } }, tenants: ["oil"] }, false],
  [{ namespaceSelector: { matchLabels: { environment: "production" } }, namespaces: ["oil-dev"] }, false],
] as const)("a grant with %j applies: %s", ([spec, expected]) => {
  const { policy, grant } = createGrantedCluster(spec);
  expect(validate(policy, pod, false).denial === undefined).toBe(expected);
  expect(listGrantedNamespaces(policy, grant).map(({ name }) => name)).toEqual(expected ? ["oil-dev"] : []);
  expect(listGuardedLabels(policy)).toEqual([{ key: "environment", enforcement: "deny", policies: ["launch"] }]);
});

test.for([
  {},
  null,
  "environment=dev",
  { matchLabels: {} },
  { matchLabels: null },
  { matchExpressions: [] },
  { matchLabels: { environment: null } },
  { ...dev, matchLabel: { a: "b" } },
  { ...dev, matchExpressions: [{ key: "a", operator: "NotIn", values: [] }] },
  { ...dev, matchExpressions: [null] },
])("a grant with the selector %j is invalid and grants nothing", (namespaceSelector) => {
  for (const scope of [{}, { namespaces: ["oil-dev"] }]) {
    const { policy, grant } = createGrantedCluster({ ...scope, namespaceSelector });
    expect(grant.problems[0].field).toContain("spec.namespaceSelector");
    expect(validate(policy, pod, false).denial).toContain('"gold" is not allowed');
  }
});

test("a selector does not match a namespace whose labels exceed the limit", () => {
  const { policy, grant } = createGrantedCluster({ namespaceSelector: notProduction });
  policy.set("namespaces", "oil-dev", { name: "oil-dev", tenant: "oil", labels: {}, closed: "too many labels" });
  expect(listGrantedNamespaces(policy, grant)).toEqual([]);
  expect(validate(policy, pod, false).denial).toBeDefined();
});

test("a denial names an expired grant only if that would have allowed the object", () => {
  const expires = "2020-03-01T00:00:00Z";
  const getDenial = (spec) =>
    validate(createGrantedCluster({ namespaces: ["oil-dev"], expires, ...spec }).policy, pod, false).denial;
  expect(getDenial({})).toContain(`ClassGrant "launch" allowed it, but expired at ${expires}.`);
  expect(getDenial({ priorityClasses: ["platinum"] })).not.toContain("ClassGrant");
  expect(getDenial({ serviceAccounts: ["other"] })).not.toContain("ClassGrant");
});
