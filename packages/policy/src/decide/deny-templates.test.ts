import { expect, test } from "vitest";
import { createClassRequest, createTestCluster, putGrant, putPolicy } from "../testing/cluster.ts";
import { validate } from "./validate.ts";

const buildDeployment = (priorityClassName, image = "web:1", replicas = 1) => ({
  spec: { replicas, template: { spec: { priorityClassName, containers: [{ image }] } } },
});
const createCluster = (block = {}) =>
  createTestCluster({ priorityClasses: { allowed: ["silver"], denyTemplates: true, ...block } });
const gold = buildDeployment("gold");

test.for([
  ["a forbidden class", {}, gold, undefined, "refused"],
  ["an allowed class", {}, buildDeployment("silver"), undefined, "allowed"],
  ["a new image beside a forbidden class", {}, buildDeployment("gold", "web:2"), gold, "refused"],
  ["scaling", {}, buildDeployment("gold", "web:1", 0), gold, undefined],
  ["a block under warn", { enforcement: "warn" }, gold, undefined, "violation"],
  ["denyTemplates: false", { denyTemplates: false }, gold, undefined, "violation"],
  ["an invalid block", { allowedRegex: "(" }, buildDeployment("silver"), undefined, "refused"],
  ["a denyTemplates that is not a boolean", { denyTemplates: "yes" }, gold, undefined, "refused"],
] as const)("the outcome for %s", ([, block, object, oldObject, expected]) => {
  const result = validate(createCluster(block), createClassRequest("Deployment", object, oldObject), false);
  expect(result.findings[0]?.outcome).toBe(expected);
  if (expected === "refused") expect(result.failOpen).toBe(false);
});

test("a later block denies the template although an earlier one only warns about it", () => {
  const policy = createCluster({ denyTemplates: false });
  putPolicy(policy, "strict", { priorityClasses: { maxValue: 1000, denyTemplates: true } });
  expect(validate(policy, createClassRequest("Deployment", gold), false).denial).toContain('ClassPolicy "strict"');
});

test("observe mode and a grant admit the template", () => {
  const policy = createCluster();
  expect(validate(policy, createClassRequest("Deployment", gold), true).denial).toBeUndefined();
  putGrant(policy, "launch", { priorityClasses: ["gold"] });
  expect(validate(policy, createClassRequest("Deployment", gold), false).denial).toBeUndefined();
});
