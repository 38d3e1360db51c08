import { expect, test } from "vitest";
import { splitFieldPath } from "../fields/path.ts";
import { createClassRequest, createTestCluster, putObject } from "../testing/cluster.ts";
import { evaluateManifest } from "./manifest.ts";

const evaluate = (policy, kind, object, namespace = "oil-dev") =>
  evaluateManifest(policy, { ...createClassRequest(kind, object), namespace });

test("reports the defaults that a workload's objects would get", () => {
  const policy = createTestCluster({ priorityClasses: { default: "silver" }, storageClasses: { default: "fast" } });
  const { findings } = evaluate(policy, "StatefulSet", {
    spec: { template: { spec: {} }, volumeClaimTemplates: [{}] },
  });
  expect(findings.map(({ outcome, field, applied }) => [outcome, splitFieldPath(field), applied])).toEqual([
    ["defaulted", ["spec", "template", "spec", "priorityClassName"], "silver"],
    ["defaulted", ["spec", "volumeClaimTemplates", 0, "spec", "storageClassName"], "fast"],
  ]);
});

test("injects the newest cluster default, and treats an explicit one as written by the client", () => {
  const policy = createTestCluster({ storageClasses: { allowed: ["older"] } });
  const annotations = { "storageclass.kubernetes.io/is-default-class": "true" };
  putObject(policy, "storageclasses", {
    metadata: { name: "older", annotations, creationTimestamp: "2020-01-01T00:00:00Z" },
  });
  putObject(policy, "storageclasses", {
    metadata: { name: "recent", annotations, creationTimestamp: "2021-01-01T00:00:00Z" },
  });
  const evaluateClaim = (spec) => evaluate(policy, "PersistentVolumeClaim", { spec }).findings;
  expect(evaluateClaim({})).toMatchObject([
    { requested: "recent", message: expect.stringContaining("cluster default") },
  ]);
  expect(evaluateClaim({ storageClassName: "recent" })).toMatchObject([
    { message: expect.not.stringContaining("cluster default") },
  ]);
});

test.for([
  [{ matchLabels: { tier: "paid" } }, "unseen", ["unseen"]],
  [{ maxValue: 5 }, "unseen", ["unseen"]],
  [{ default: "unseen" }, undefined, ["unseen"]],
  [{ allowed: ["gold"] }, "unseen", []],
  [{ allowed: ["unseen"] }, "unseen", []],
])("under %j, a pod of class %s depends on the unknown classes %j", ([priorityClasses, priorityClassName, names]) => {
  const { unknownClasses } = evaluate(createTestCluster({ priorityClasses }), "Pod", { spec: { priorityClassName } });
  expect(unknownClasses).toEqual(names.map((name) => ({ kind: "PriorityClass", name })));
});

test("reports why a manifest was not evaluated", () => {
  const policy = createTestCluster({ priorityClasses: {} });
  putObject(policy, "namespaces", { metadata: { name: "free" } });
  putObject(policy, "namespaces", {
    metadata: { name: "exempt", labels: { team: "oil", "classgate.dev/exempt": "" } },
  });
  putObject(policy, "namespaces", { metadata: { name: "orphan", labels: { team: "gas" } } });
  const pod = { spec: { priorityClassName: "gold" } };
  expect(evaluate(policy, "ConfigMap", { metadata: { labels: { "kueue.x-k8s.io/queue-name": "a" } } }).skipped).toBe(
    "resource",
  );
  expect(evaluate(policy, "Pod", pod, "free").skipped).toBe("label");
  expect(evaluate(policy, "Pod", pod, "exempt").skipped).toBe("exempt");
  expect(evaluate(policy, "Pod", pod, "orphan").missing).toBe("tenant");
  expect(evaluate(policy, "Pod", pod, "unseen").missing).toBe("namespace");
});
