import { expect, test } from "vitest";
import { validate } from "../decide/validate.ts";
import { createClassRequest, createTestCluster, putObject, putPolicy } from "../testing/cluster.ts";
import { getRelevantPart, OUTAGES } from "./table.ts";

const manyLabels = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`key-${index}`, "v".repeat(63)]));
const getDenial = (policy, kind, spec, namespace = "oil-dev") =>
  validate(policy, { ...createClassRequest(kind, { spec }), namespace }, false).denial;
const gold = { priorityClassName: "gold" };

test.for([
  ["namespaces", { metadata: { name: "a", labels: { ...manyLabels, team: "oil" } } }],
  ["priorityclasses", { metadata: { name: "a" }, value: 1, description: "<".repeat(800_000) }],
  ["storageclasses", { metadata: { name: "a", labels: manyLabels }, parameters: manyLabels }],
  ["tenants", { metadata: { name: "a", labels: manyLabels } }],
  ["classpolicies", { metadata: { name: "a" }, spec: { contact: "x".repeat(2_000_000) } }],
])("the relevant part of oversized %s is small", ([resource, object]) => {
  expect(JSON.stringify(getRelevantPart(resource, object, "team")).length).toBeLessThan(300);
});

test("a namespace with too many labels is deny-all with a reason, and affects no other", () => {
  const policy = createTestCluster({ priorityClasses: { allowed: ["gold"] } });
  putObject(policy, "namespaces", { metadata: { name: "fat", labels: { ...manyLabels, team: "oil" } } });
  expect(getDenial(policy, "Pod", gold, "fat")).toContain('Namespace "fat" has more than 16 KiB of labels');
  expect(getDenial(policy, "Pod", gold)).toBeUndefined();
});

test("too many labels do not bypass a policy", () => {
  const policy = createTestCluster({});
  putPolicy(policy, "dev", { namespaceSelector: { matchLabels: { tier: "dev" } }, priorityClasses: { maxValue: 1 } });
  putObject(policy, "namespaces", { metadata: { name: "fat", labels: { ...manyLabels, tier: "dev" } } });
  expect(getDenial(policy, "Pod", gold, "fat")).toContain('ClassPolicy "dev"');
});

test("a class with a long description still works, and one with too many labels is the only one denied", () => {
  const policy = createTestCluster({ priorityClasses: { maxValue: 100 } });
  putObject(policy, "priorityclasses", { metadata: { name: "wordy" }, value: 1, description: "x".repeat(1_000_000) });
  putObject(policy, "priorityclasses", { metadata: { name: "fat", labels: manyLabels }, value: 1 });
  expect(getDenial(policy, "Pod", { priorityClassName: "wordy" })).toBeUndefined();
  expect(getDenial(policy, "Pod", { priorityClassName: "fat" })).toMatch(
    /PriorityClass "fat" has more than 16 KiB.*: wordy\.$/,
  );
});

test("a class API that cannot be listed makes only its own kind deny-all", () => {
  const policy = createTestCluster({
    priorityClasses: { allowed: ["gold"] },
    gatewayOptions: { allowedClasses: { allowed: ["edge"] } },
  });
  policy.set(OUTAGES, "gatewayclasses", { name: "gatewayclasses", reason: "403 Forbidden" });
  expect(getDenial(policy, "Gateway", { gatewayClassName: "edge" })).toContain("cannot list gatewayclasses: 403");
  expect(getDenial(policy, "Pod", gold)).toBeUndefined();
});
