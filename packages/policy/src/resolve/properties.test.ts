import * as fc from "fast-check";
import { expect, test } from "vitest";
import { validate } from "../decide/validate.ts";
import { priority } from "../kinds/priority.ts";
import { PolicyStore } from "../policy-store.ts";
import { CLASSES, createClassRequest, createTestCluster, putObject, putPolicy } from "../testing/cluster.ts";
import { describeResolution } from "./describe.ts";
import { resolveNamespace } from "./resolve.ts";

const assertProperty = (...args) => fc.assert(fc.property(...args), { seed: 20_270_105, numRuns: 300 });
const partialRecord = (fields) => fc.record(fields, { requiredKeys: [] });
const NAMES = CLASSES.filter(([resource]) => resource === priority.resource).map(([, name]) => name);
const name = fc.constantFrom(...NAMES);
const restrictions = {
  allowed: fc.subarray(NAMES),
  allowedRegex: fc.constantFrom("^p", "l"),
  matchLabels: fc.constant({ tier: "paid" }),
  denied: fc.subarray(NAMES, { maxLength: 1 }),
  deniedRegex: fc.constantFrom("^plat", "^s"),
  maxValue: fc.constantFrom(1000, 10_000),
};
const blocks = partialRecord({ ...restrictions, default: name, enforcement: fc.constantFrom("deny", "warn", "audit") });
const createPolicyArbitrary = (priorityClasses) =>
  fc.record({
    namespaceSelector: fc.constantFrom(
      {},
      { matchLabels: { environment: "dev" } },
      { matchLabels: { environment: "prod" } },
    ),
    fallback: fc.boolean(),
    weight: fc.constantFrom(0, 1),
    priorityClasses,
  });
const grants = fc.record({
  namespaces: fc.constant(["oil-dev"]),
  reason: fc.constant("r"),
  priorityClasses: fc.array(name, { minLength: 1, maxLength: 1 }),
});
const addNames = (resource) => (specs) =>
  specs.map((spec, index) => [resource, { metadata: { name: `n${index}` }, spec }]);
const objects = fc
  .tuple(
    partialRecord({ priorityClasses: blocks }).map((spec) => [["tenants", { metadata: { name: "oil" }, spec }]]),
    fc.array(createPolicyArbitrary(blocks), { maxLength: 3 }).map(addNames("classpolicies")),
    fc.array(grants, { maxLength: 2 }).map(addNames("classgrants")),
  )
  .map((lists) => lists.flat());

function createCluster(list) {
  const policy = createTestCluster({});
  for (const [resource, object] of list) putObject(policy, resource, object);
  return policy;
}

const validatePod = (policy, priorityClassName) =>
  validate(policy, createClassRequest("Pod", { spec: { priorityClassName } }), false);
const getAdmittedClasses = (policy) => NAMES.filter((each) => validatePod(policy, each).denial === undefined);
const resolvePriority = (policy) => resolveNamespace(policy, policy.getNamespace("oil-dev"), priority, 0);

test("a new policy under deny that sets no default never admits more", async () => {
  let narrowed = 0;
  await assertProperty(objects, createPolicyArbitrary(partialRecord(restrictions)), (list, added) => {
    const policy = createCluster(list);
    const before = getAdmittedClasses(policy);
    putPolicy(policy, "added", added);
    expect(before).toEqual(expect.arrayContaining(getAdmittedClasses(policy)));
    narrowed += Number(getAdmittedClasses(policy).length < before.length);
  });
  expect(narrowed).toBeGreaterThan(30);
});

test("a suggested name always passes, and so does the default", async () => {
  let suggested = 0;
  await assertProperty(objects, name, (list, requested) => {
    const policy = createCluster(list);
    const names =
      /Use one of: (.*?)\.( |$)/
        .exec(validatePod(policy, requested).denial ?? "")?.[1]
        .replace(" (default)", "")
        .split(", ") ?? [];
    suggested += names.length;
    expect(getAdmittedClasses(policy)).toEqual(
      expect.arrayContaining([...names, ...[resolvePriority(policy).default?.name ?? []].flat()]),
    );
  });
  expect(suggested).toBeGreaterThan(50);
});

test("the order in which objects were created does not matter, even with resolutions in between", async () => {
  const everything = objects.map((list) => [
    ...list,
    ...CLASSES.map(([resource, name, body, labels]) => [resource, { metadata: { name, labels }, ...body }]),
  ]);
  const orders = everything.chain((list) =>
    fc.tuple(fc.constant(list), fc.shuffledSubarray(list, { minLength: list.length })),
  );
  await assertProperty(orders, (both) => {
    const [one, other] = both.map((list) => {
      const policy = new PolicyStore({ tenantLabel: "team" });
      putObject(policy, "namespaces", { metadata: { name: "oil-dev", labels: { team: "oil", environment: "dev" } } });
      for (const [resource, object] of list) {
        putObject(policy, resource, object);
        resolvePriority(policy);
      }
      return [resolvePriority(policy).fingerprint, NAMES.map((each) => validatePod(policy, each))];
    });
    expect(other).toEqual(one);
  });
});

test("equal fingerprints imply equal descriptions", async () => {
  const descriptions = new Map();
  let repeats = 0;
  await assertProperty(objects, (list) => {
    const resolution = resolvePriority(createCluster(list));
    const { classes, ...rest } = describeResolution(resolution);
    const description = JSON.stringify([
      rest,
      classes.map(({ block, violations, ...each }) => [each, block?.origin, violations.map(({ rule }) => rule)]),
    ]);
    repeats += Number(descriptions.has(resolution.fingerprint));
    expect(descriptions.get(resolution.fingerprint) ?? description).toBe(description);
    descriptions.set(resolution.fingerprint, description);
  });
  expect(repeats).toBeGreaterThan(10);
});
