import { buildPolicyFromManifests } from "@classgate/policy";
import { expect, test } from "vitest";
import { computeChanges } from "./compare.ts";

const buildPolicyAtTime = (enforcement) => ({
  now: 0,
  policy: buildPolicyFromManifests([
    { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } },
    { apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass", metadata: { name: "gold" }, value: 10_000 },
    {
      apiVersion: "classgate.dev/v1alpha1",
      kind: "ClassPolicy",
      metadata: { name: "main" },
      spec: { namespaceSelector: {}, priorityClasses: { maxValue: 1000, enforcement } },
    },
  ]),
});

test.for([
  ["deny", "deny", "alreadyRefused"],
  ["deny", "warn", "warned"],
  ["warn", "deny", "refused"],
  ["warn", "warn", "alreadyWarned"],
])("a violation under %s that is proposed under %s has the type %s", ([before, after, expected]) => {
  const comparison = { live: buildPolicyAtTime(before), proposed: buildPolicyAtTime(after), enforcing: true };
  const pod = { namespace: "shop", group: "", resource: "pods", object: { spec: { priorityClassName: "gold" } } };
  expect(computeChanges(comparison, pod).map(([, { type }]) => type)).toEqual([expected]);
});
