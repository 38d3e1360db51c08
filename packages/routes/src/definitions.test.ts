import { expect, test } from "vitest";
import { planNativeDefaults } from "./native/policy.ts";
import { type Plan, planRoutes, renderFallbackEntries } from "./plan.ts";
import { chart, createPolicy, putObject, renderAllEntries, settings } from "./testing.ts";
import { STAGES, type Webhook } from "./webhook.ts";

async function renderWebhooks(
  definitionCount: number,
  allowed = ["a"],
): Promise<Record<"planned" | "fallback", Webhook[]>> {
  const policy = createPolicy(2);
  const names = Array.from({ length: definitionCount }, (_, index) => `d${index}`);
  for (const name of names) {
    const references = [{ resource: { group: "example.com", resource: name }, path: "spec.name" }];
    putObject(policy, "classdefinitions", name, { spec: { kind: name.toUpperCase(), references } });
  }
  const customClasses = Object.fromEntries(names.map((name) => [name, { allowed }]));
  const spec = { namespaceSelector: {}, priorityClasses: { allowed: ["c0"] }, customClasses };
  putObject(policy, "classpolicies", "all", { spec });
  const plan = await planRoutes(policy, settings);
  const planned = await Array.fromAsync(STAGES, (stage) => renderAllEntries(plan, stage));
  const fallback = await renderFallbackEntries(policy, "validating", chart);
  return { planned: planned.flat().map(({ webhook }) => webhook), fallback: fallback.map(({ webhook }) => webhook) };
}

function findWebhooks(webhooks: readonly Webhook[], resource: string, operation: string): Webhook[] {
  return webhooks.filter(({ rules = [] }) =>
    rules.some((rule) => rule.resources.includes(resource) && rule.operations.includes(operation)),
  );
}

test.for([
  ["that fit in a condition", ["a"]],
  ["that are too large for a condition", Array.from({ length: 300 }, (_, index) => `class-${index}`)],
] as const)("50 definitions with blocks %s add no entry and no condition for pods", async ([, allowed]) => {
  const [before, after] = [await renderWebhooks(0), await renderWebhooks(50, [...allowed])];
  for (const operation of ["CREATE", "UPDATE"]) {
    const getConditions = (webhooks: Webhook[]): unknown[] =>
      findWebhooks(webhooks, "pods", operation).map(({ matchConditions }) => matchConditions);
    expect(getConditions(after.planned)).toEqual(getConditions(before.planned));
  }
});

test.for(["CREATE", "UPDATE"])("the fallback fails closed for a referrer's %s", async (operation) => {
  const { fallback } = await renderWebhooks(1);
  const webhooks = findWebhooks(fallback, "d0", operation).filter(({ name }) => name.includes("fallback"));
  expect(webhooks).toMatchObject([{ failurePolicy: "Fail" }]);
});

/** Returns the plan for a definition with `references` in pods, and a policy with `block` for it. */
function planPodDefinition(references: object[], block: object): Promise<Plan> {
  const policy = createPolicy(0);
  const resource = { group: "", resource: "pods" };
  const spec = { kind: "Custom", references: references.map((reference) => ({ resource, ...reference })) };
  putObject(policy, "classdefinitions", "custom", { spec });
  putObject(policy, "classpolicies", "all", { spec: { namespaceSelector: {}, customClasses: { custom: block } } });
  return planRoutes(policy, settings);
}

test.for([
  ["metadata.labels['queue']", ["pods", "pods/status", "pods/dynamic"]],
  ["spec.containers[].image", ["pods", "pods/dynamic"]],
  ["spec.ephemeralContainers[].image", ["pods", "pods/dynamic", "pods/ephemeralcontainers"]],
] as const)("the entry for updates of %s matches each subresource that can change it", async ([path, expected]) => {
  const plan = await planPodDefinition([{ path }], { allowed: ["a"] });
  const webhooks = (await renderAllEntries(plan, "validating")).map(({ webhook }) => webhook);
  const updates = webhooks.filter(({ name }) => name.startsWith("updates-policy-"));
  expect(updates).toMatchObject([{ failurePolicy: "Fail", rules: [{ resources: expected }] }]);
});

test.for([
  ["metadata.labels['queue']", 1],
  ["spec.schedulingGates[].name", 0],
] as const)("with a second reference at %s, %i kinds have native defaults", async ([path, expectedCount]) => {
  const references = [{ path: "spec.hostname", defaultable: true }, { path }];
  const defaults = await planNativeDefaults(await planPodDefinition(references, { default: "a" }));
  expect(defaults?.tables ?? []).toHaveLength(expectedCount);
});
