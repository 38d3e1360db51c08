import { expect, test } from "vitest";
import { createClassRequest, createTestCluster, putObject } from "../testing/cluster.ts";
import { mutateAndMark } from "./recheck.ts";
import { validate } from "./validate.ts";

const policy = createTestCluster({ priorityClasses: { allowed: ["silver"] }, runtimeClasses: { default: "kata" } });
putObject(policy, "namespaces", { metadata: { name: "orphan", labels: { team: "deleted" } } });

const node = { username: "system:node:node-1", groups: ["system:nodes"] };
const spec = { nodeName: "node-1", priorityClassName: "gold" };
const mirrorPod = { metadata: { annotations: { "kubernetes.io/config.mirror": "abc" } }, spec };
const request = { ...createClassRequest("Pod", mirrorPod), userInfo: node };
const violations = [
  { classKind: "PriorityClass", rule: "notListed" },
  { classKind: "RuntimeClass", rule: "defaultNotApplied" },
];

test.for([false, true])("with observe %s, a node's mirror pod is admitted unchanged and recorded", (observe) => {
  expect(mutateAndMark(policy, request, observe)).toMatchObject({ edits: undefined, denial: undefined, findings: [] });
  expect(validate(policy, request, observe)).toMatchObject({
    denial: undefined,
    failOpen: true,
    findings: violations.map((violation) => ({ ...violation, outcome: "violation" })),
  });
});

test("a node's mirror pod is admitted in a namespace whose Tenant is missing", () => {
  for (const decide of [mutateAndMark, validate])
    expect(decide(policy, { ...request, namespace: "orphan" }, false).denial).toBeUndefined();
});

test("a scan finds the violations of a stored mirror pod", () => {
  expect(validate(policy, { ...createClassRequest("Pod", mirrorPod), stored: true }, false).findings).toMatchObject(
    violations,
  );
});

test.for([
  ["a user in the nodes' group", { userInfo: { ...node, username: "alice" } }],
  ["a user outside the nodes' group", { userInfo: { ...node, groups: null } }],
  ["another node", { userInfo: { ...node, username: "system:node:node-2" } }],
  ["an unknown user", { userInfo: undefined }],
  ["a node, without the annotation", { object: { metadata: {}, spec } }],
])("a pod from %s is defaulted and denied", ([, overrides]) => {
  expect(mutateAndMark(policy, { ...request, ...overrides }, false).edits[0].name).toBe("kata");
  expect(validate(policy, { ...request, ...overrides }, false).denial).toContain('"gold" is not allowed');
});
