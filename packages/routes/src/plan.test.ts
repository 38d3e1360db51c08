import {
  getNamespaceStatus,
  matchesLabelSelector,
  priority,
  resolveNamespace,
  toDenyAllNamespace,
  toEntry,
} from "@classgate/policy";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { routeLimits } from "./limits.ts";
import { deniesPreviousDefault } from "./native/conflicts.ts";
import { planNativeDefaults } from "./native/policy.ts";
import { createConditionCache, planRoutes } from "./plan.ts";
import { createPolicy, putObject, renderAllEntries, settings } from "./testing.ts";
import { STAGES } from "./webhook.ts";

const range = (length) => Array.from({ length }, (_, index) => index);

async function listEntries(policy, stages = STAGES) {
  const plan = await planRoutes(policy, settings);
  const entries = await Promise.all(stages.map((stage) => renderAllEntries(plan, stage)));
  return entries.flat().map(({ webhook }) => webhook);
}

const selects = (webhook, labels) => matchesLabelSelector(webhook.namespaceSelector, labels);
const isUnconditional = ({ matchConditions }) => !matchConditions[0].expression.includes("object.?spec");
const putPolicy = (policy, name, namespaceSelector, spec) =>
  putObject(policy, "classpolicies", name, { spec: { namespaceSelector, ...spec } });
const putTenant = (policy, name, spec, labels) => putObject(policy, "tenants", name, { spec }, labels);
const putGrant = (policy, name, spec) =>
  putObject(policy, "classgrants", name, { spec: { reason: "A test", ...spec } });

function createOwnKeyPolicies(count) {
  const policy = createPolicy(10);
  for (const index of range(count))
    putPolicy(
      policy,
      `p${index}`,
      { matchLabels: { [`key-${index}`]: "yes" } },
      { priorityClasses: { maxValue: index, default: "c0" } },
    );
  return policy;
}

function createTenantPolicies(count) {
  const policy = createPolicy(10);
  for (const index of range(count)) {
    putTenant(policy, `t${index}`, { priorityClasses: { allowed: [`own-${index}`] } }, { id: `t${index}` });
    putPolicy(
      policy,
      `p${index}`,
      {},
      { tenantSelector: { matchLabels: { id: `t${index}` } }, priorityClasses: { maxValue: index } },
    );
  }
  return policy;
}

test.for([
  ["policies on their own label keys", createOwnKeyPolicies],
  ["Tenants with one policy each", createTenantPolicies],
])("the entries of %s grow linearly, and all keep their conditions", async ([_, create]) => {
  const [small, large] = await Promise.all([100, 1000].map((count) => listEntries(create(count))));
  expect(large.length / small.length).toBeLessThanOrEqual(10);
  expect(JSON.stringify(large).length / JSON.stringify(small).length).toBeLessThan(10.5);
  expect(
    large.filter(({ name, matchConditions }) => name.startsWith("policy-") && !isUnconditional({ matchConditions })),
  ).toHaveLength(2000);
});

test("planning yields to the event loop", async () => {
  let turnCount = 0;
  const timer = setInterval(() => turnCount++, 0);
  await planRoutes(createOwnKeyPolicies(1000), settings).finally(() => clearInterval(timer));
  expect(turnCount).toBeGreaterThan(0);
});

test("Tenants with equal blocks share entries, and so do policies that differ in the values of one key", async () => {
  const policy = createPolicy(3);
  for (const index of range(400)) {
    const priorityClasses = { allowed: [`c${index % 3}`] };
    putTenant(policy, `t${index}`, { priorityClasses });
    putPolicy(policy, `p${index}`, { matchLabels: { env: "prod", owner: `o${index}` } }, { priorityClasses });
  }
  const names = (await listEntries(policy, ["validating"])).map(({ name }) => name.split("-")[0]);
  expect(names.filter((name) => name === "tenants" || name === "policy").sort()).toEqual([
    "policy",
    "policy",
    "policy",
    "tenants",
    "tenants",
    "tenants",
  ]);
});

const KEYS = ["a", "b", "c", "d", "e", "f", "team"];
const VALUES = ["t0", "t1", "t2"];
const term = fc.oneof(
  fc.record({
    key: fc.constantFrom(...KEYS),
    operator: fc.constantFrom("In", "NotIn"),
    values: fc.subarray(VALUES, { minLength: 1 }),
  }),
  fc.record({ key: fc.constantFrom(...KEYS), operator: fc.constantFrom("Exists", "DoesNotExist") }),
);
const block = fc.record({ allowed: fc.subarray(["c0", "c1"]), enforcement: fc.constantFrom("deny", "warn") });
const blocks = fc.record({ priorityClasses: block, storageClasses: block }, { requiredKeys: ["priorityClasses"] });
const policySpec = fc.record(
  {
    terms: fc.array(term, { maxLength: 3 }),
    blocks,
    fallback: fc.boolean(),
    tenantSelector: fc.constant({ matchLabels: { plan: "free" } }),
  },
  { requiredKeys: ["terms", "blocks"] },
);

test("a fail-closed route selects a namespace if and only if a rule there can deny its pods", async () => {
  const labels = fc.dictionary(fc.constantFrom(...KEYS), fc.constantFrom(...VALUES));
  const tenants = fc.array(fc.tuple(fc.oneof(blocks, fc.constant({})), fc.constantFrom("free", "paid")), {
    minLength: 3,
    maxLength: 3,
  });
  await fc.assert(
    fc.asyncProperty(
      fc.array(policySpec, { maxLength: 12 }),
      tenants,
      fc.array(labels, { minLength: 20 }),
      async (specs, tenantSpecs, labelSets) => {
        const policy = createPolicy(2);
        for (const [index, [spec, plan]] of tenantSpecs.entries()) putTenant(policy, `t${index}`, spec, { plan });
        for (const [index, { terms, blocks, ...spec }] of specs.entries())
          putPolicy(policy, `p${index}`, { matchExpressions: terms }, { ...blocks, ...spec });
        const failClosed = (await listEntries(policy)).filter(
          ({ failurePolicy, objectSelector }) => failurePolicy === "Fail" && !objectSelector,
        );
        for (const labels of labelSets) {
          putObject(policy, "namespaces", "probe", {}, labels);
          const namespace = policy.getNamespace("probe");
          const matching = failClosed.filter((webhook) => selects(webhook, namespace.labels));
          const coversPods = matching.some(({ rules }) =>
            rules.some(({ resources, operations }) => resources.includes("pods") && operations.includes("CREATE")),
          );
          expect(coversPods).toBe(
            resolveNamespace(policy, namespace, priority, 0).blocks.some(({ enforcement }) => enforcement === "deny"),
          );
          if (getNamespaceStatus(policy, namespace, 0) === "unselected") expect(matching).toEqual([]);
        }
      },
    ),
    { seed: 26, numRuns: 150 },
  );
});

test("every namespace that is over a limit calls the webhook, however many there are", async () => {
  const policy = createOwnKeyPolicies(1);
  const names = range(5000).map((index) => `oversized-${index}`);
  for (const name of names) {
    const object = { metadata: { name, labels: { "kubernetes.io/metadata.name": name } } };
    policy.set(
      "namespaces",
      name,
      toEntry("namespaces", toDenyAllNamespace(object, "too many labels", "team"), "team"),
    );
  }
  const denyAll = (await listEntries(policy, ["validating"])).filter(({ name }) => name.startsWith("closed-"));
  expect(denyAll.every(isUnconditional)).toBe(true);
  expect(denyAll.flatMap(({ namespaceSelector }) => namespaceSelector.matchExpressions[0].values).sort()).toEqual(
    names.sort(),
  );
});

test("a rule whose condition cannot be built loses only that condition, and is the only one reported", async () => {
  const policy = createPolicy(2);
  for (const name of ["odd", "even"]) putTenant(policy, name, { priorityClasses: { allowed: [`${name}-class`] } });
  const rules = { priorityclasses: { allowed: ["fast\ud83d"], enforcement: "deny" } };
  policy.set("tenants", "odd", { ...policy.getTenant("odd"), rules });
  const plan = await planRoutes(policy, settings);
  expect([...plan.errors].map(([{ name }, message]) => [name, message])).toEqual([
    ["odd", '"fast\\ud83d" is not well-formed Unicode'],
  ]);
  const entries = (await listEntries(policy)).filter(({ objectSelector }) => !objectSelector);
  const listConditions = (team) => entries.filter((webhook) => selects(webhook, { team })).map(isUnconditional);
  expect([listConditions("odd"), listConditions("even")]).toEqual([
    [true, true],
    [false, false],
  ]);
});

test.for([
  ["a long list", { allowed: range(5000).map((index) => `class-with-a-long-name-${index}`) }],
  ["a few long names", { denied: range(200).map((index) => `${index}`.padEnd(253, "x")) }],
])("a block with %s allows only granted classes without a call", async ([_, priorityClasses]) => {
  const policy = createPolicy(2);
  putTenant(policy, "wide", { priorityClasses });
  for (const name of ["network", "other"]) putObject(policy, "namespaces", name, {}, { team: "wide" });
  putGrant(policy, "network", { namespaces: ["network"], priorityClasses: ["c1"] });
  const { routes, unconditionalNamespaceCount } = await planRoutes(policy, settings);
  const expressions = routes.filter(({ group }) => group).map(({ expression }) => expression);
  expect(expressions).toEqual([expect.stringContaining('["network c1"]'), expect.stringContaining('["network c1"]')]);
  expect([expressions[0].length < 1000, unconditionalNamespaceCount]).toEqual([true, 2]);
});

test("the narrowest grants get conditions first, and the rest are counted", async () => {
  const policy = createPolicy(2);
  putPolicy(policy, "floor", {}, { priorityClasses: { allowed: ["c0"] } });
  const names = range(4000).map((index) => `a-namespace-with-a-long-name-${index}`);
  for (const name of [...names, "network"]) putObject(policy, "namespaces", name, {});
  for (const name of names) putGrant(policy, name, { namespaces: [name], priorityClasses: ["c1"] });
  putGrant(policy, "z-network", { namespaces: ["network"], priorityClasses: ["c1"] });
  const { routes, omittedGrantCount } = await planRoutes(policy, settings);
  const { expression } = routes.find(({ label }) => label === "policy-floor");
  expect(expression).toContain('"network c1"');
  expect(expression.length).toBeLessThan(routeLimits.expressionLength);
  expect(omittedGrantCount).toBe(4001 - expression.match(/ c1"/g).length);
});

test("a cached plan follows a change of a rule, a grant and a class", async () => {
  const policy = createPolicy(2);
  const cache = createConditionCache();
  putObject(policy, "namespaces", "app", {});
  for (const change of [
    () => putPolicy(policy, "floor", {}, { priorityClasses: { matchLabels: { shared: "yes" } } }),
    () => putGrant(policy, "app", { namespaces: ["app"], priorityClasses: ["c1"] }),
    () => putObject(policy, "priorityclasses", "c0", { value: 0 }, { shared: "yes" }),
    () => policy.set("classgrants", "app", undefined),
  ]) {
    const before = await planRoutes(policy, settings, { cache });
    change();
    const [cached, fresh] = await Promise.all([{ cache }, {}].map((options) => planRoutes(policy, settings, options)));
    const listExpressions = ({ routes }) => routes.map(({ expression }) => expression);
    expect(listExpressions(cached)).toEqual(listExpressions(fresh));
    expect(listExpressions(cached)).not.toEqual(listExpressions(before));
  }
});

test.for([
  ["a new Tenant", false, (policy) => putTenant(policy, "gas", { priorityClasses: { default: "c2" } })],
  [
    "revoking a class that is no default",
    false,
    (policy) => putTenant(policy, "oil", { priorityClasses: { default: "c1" } }),
  ],
  [
    "a new default beside the old one",
    false,
    (policy) => putTenant(policy, "oil", { priorityClasses: { allowed: ["c1"], default: "c2" } }),
  ],
  ["replacing a default", true, (policy) => putTenant(policy, "oil", { priorityClasses: { default: "c2" } })],
  [
    "a policy that denies a default",
    true,
    (policy) => putPolicy(policy, "low", {}, { priorityClasses: { maxValue: 0 } }),
  ],
  [
    "a policy that only warns",
    false,
    (policy) => putPolicy(policy, "low", {}, { priorityClasses: { maxValue: 0, enforcement: "warn" } }),
  ],
])("routes wait for the native defaults after %s: %s", async ([_, expected, change]) => {
  const policy = createPolicy(4);
  putTenant(policy, "oil", { priorityClasses: { allowed: ["c3"], default: "c1" } });
  const previous = await planNativeDefaults(await planRoutes(policy, settings));
  change(policy);
  expect(deniesPreviousDefault(await planRoutes(policy, settings), previous)).toBe(expected);
});

test("the native defaults of 1,000 policies fit the API server's limits, and skip namespaces without a default", async () => {
  const policy = createOwnKeyPolicies(1000);
  putObject(policy, "namespaces", "ungoverned", {});
  putObject(policy, "namespaces", "governed", {}, { "key-999": "yes" });
  const { spec, skippedNamespaces } = await planNativeDefaults(await planRoutes(policy, settings));
  expect([...skippedNamespaces]).toEqual(["ungoverned"]);
  expect(spec.variables.filter(({ expression }) => expression.length > routeLimits.expressionLength)).toEqual([]);
  expect(JSON.stringify(spec)).toContain("key-999");
});

test("conditions that were built after a class changed are not cached for its earlier state", async () => {
  const policy = createOwnKeyPolicies(1000);
  putPolicy(policy, "a-first", {}, { priorityClasses: { matchLabels: { shared: "yes" } } });
  const original = policy.get("priorityclasses", "c1");
  const cache = createConditionCache();
  const timer = setInterval(
    () => cache.size > 0 && putObject(policy, "priorityclasses", "c1", { value: 1 }, { shared: "yes" }),
    0,
  );
  const findExpression = ({ routes }) => routes.find(({ label }) => label === "policy-a-first").expression;
  expect(findExpression(await planRoutes(policy, settings, { cache }).finally(() => clearInterval(timer)))).toContain(
    '"c1"',
  );
  policy.set("priorityclasses", "c1", original);
  expect(findExpression(await planRoutes(policy, settings, { cache }))).not.toContain('"c1"');
});
