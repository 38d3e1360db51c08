import { expect, test } from "vitest";
import { renderFallbackEntries } from "./plan.ts";
import { createFallbackQuotaRoutes, createQuotaRoutes, renderQuotaEntries } from "./quotas.ts";
import { chart, createPolicy, putObject } from "./testing.ts";

const ITEM = { names: ["c1"], hard: { count: 1 }, overflowClass: "c0" };

function createQuotaPolicy(...specs: object[]) {
  const policy = createPolicy(2);
  for (const [index, spec] of specs.entries())
    putObject(policy, "classquotas", `q${index}`, {
      spec: { namespaceSelector: {}, priorityClasses: [ITEM], ...spec },
    });
  return policy;
}

test.each<[object, string[], string[]]>([
  [{}, ["Ignore"], ["Fail"]],
  [{ failurePolicy: "Ignore" }, ["Ignore"], ["Ignore"]],
  [{ enforcement: "warn" }, [], ["Ignore"]],
  [{ enforcement: "invalid" }, [], ["Fail"]],
])("a quota with %j has mutating entries %j and validating entries %j", (spec, ...expected) => {
  const routes = createQuotaRoutes(createQuotaPolicy(spec));
  const policies = (["mutating", "validating"] as const).map((stage) =>
    renderQuotaEntries(routes, stage, chart).map(({ webhook }) => webhook.failurePolicy),
  );
  expect(policies).toEqual(expected);
});

test.each([
  [{ service: { path: "/observe/validate" } }, { service: { path: "/observe/validate-quota" } }],
  [{ url: "https://admission.example.com/validate" }, { url: "https://admission.example.com/validate-quota" }],
])("with the chart's %j, a quota's entry calls %j", (clientConfig, expected) => {
  const entries = chart.entries.map(({ role, webhook }) => ({ role, webhook: { ...webhook, clientConfig } }));
  const [entry] = renderQuotaEntries(createQuotaRoutes(createQuotaPolicy({})), "validating", { ...chart, entries });
  expect(entry?.webhook.clientConfig).toEqual(expected);
});

test("observe mode has no mutating entry, since it changes no class", () => {
  const observing = { ...chart, settings: { ...chart.settings, observe: true } };
  expect(renderQuotaEntries(createQuotaRoutes(createQuotaPolicy({})), "mutating", observing)).toEqual([]);
});

test("quotas with equal selectors share an entry", () => {
  const policy = createQuotaPolicy({}, { priorityClasses: [{ minValue: 5, hard: { count: 1 } }] });
  expect(renderQuotaEntries(createQuotaRoutes(policy), "validating", chart)).toHaveLength(1);
});

test("the fallback fails closed for every pod and claim, and only if there is a quota", async () => {
  expect(createFallbackQuotaRoutes(createQuotaPolicy())).toEqual([]);
  const entries = (await renderFallbackEntries(createQuotaPolicy({}), "validating", chart)).filter(({ webhook }) =>
    webhook.name.startsWith("quota-"),
  );
  expect(
    entries.map(({ webhook }) => [webhook.failurePolicy, webhook.rules?.flatMap(({ resources }) => resources)]),
  ).toEqual([
    ["Fail", ["pods", "pods/resize", "pods/dynamic"]],
    ["Fail", ["persistentvolumeclaims", "persistentvolumeclaims", "persistentvolumeclaims/status"]],
  ]);
});
