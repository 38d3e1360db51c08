import { describe, expect, test } from "vitest";
import { createClassRequest, createTestCluster, putObject } from "../testing/cluster.ts";
import { getPatchOperations } from "../testing/mutation.ts";
import { mutate } from "./mutate.ts";

const QUEUE = "kueue.x-k8s.io/queue-name";
const PRIORITY = "kueue.x-k8s.io/priority-class";
const createAddOperation = (path, value) => ({ op: "add", path, value });
const createOwnedFields = (...fields) => ({
  managedFields: [{ fieldsV1: { "f:spec": Object.fromEntries(fields.map((f) => [`f:${f}`, {}])) } }],
});
const getOperations = (policy, ...request) => getPatchOperations(policy, createClassRequest(...request));

const defaults = {
  priorityClasses: { default: "silver" },
  runtimeClasses: { default: "kata" },
  storageClasses: { default: "fast" },
  ingressClasses: { default: "public" },
  gatewayOptions: { allowedClasses: { default: "edge" } },
  workloadPriorityClasses: { default: "nightly" },
};

describe("the patch", () => {
  const policy = createTestCluster(defaults);
  const names = [
    createAddOperation("/spec/priorityClassName", "silver"),
    createAddOperation("/spec/runtimeClassName", "kata"),
  ];
  const label = createAddOperation("/metadata/labels/kueue.x-k8s.io~1priority-class", "nightly");
  const withAnnotation = (key) => ({ metadata: { annotations: { [key]: "other" } }, spec: {} });

  test.for([
    [
      "removes a Pod's derived fields",
      ["Pod", { spec: { priority: 0, preemptionPolicy: "Never" } }],
      [{ op: "remove", path: "/spec/priority" }, { op: "remove", path: "/spec/preemptionPolicy" }, ...names],
    ],
    ["creates a missing spec once", ["Pod", {}], [createAddOperation("/spec", {}), ...names]],
    ["labels a queued job", ["Job", { metadata: { labels: { [QUEUE]: "main" } } }], [label]],
    ["labels a queued job of a custom kind", ["Trainer", { metadata: { labels: { [QUEUE]: "main" } } }], [label]],
    ["skips a job outside any queue", ["Job", { metadata: { labels: {} } }], []],
    ["skips templates", ["Deployment", { spec: { template: { spec: {} } } }], []],
    ["skips a claim for no class", ["PersistentVolumeClaim", { spec: { storageClassName: "" } }], []],
    [
      "skips an annotated claim",
      ["PersistentVolumeClaim", withAnnotation("volume.beta.kubernetes.io/storage-class")],
      [],
    ],
    ["skips an annotated Ingress", ["Ingress", withAnnotation("kubernetes.io/ingress.class")], []],
    ["skips a name of the wrong type", ["Gateway", { spec: { gatewayClassName: 0 } }], []],
    [
      "defaults a cleared class",
      ["Gateway", { spec: {} }, { spec: { gatewayClassName: "core" } }],
      [createAddOperation("/spec/gatewayClassName", "edge")],
    ],
    ["skips an Ingress that never had a class", ["Ingress", { spec: {} }, { spec: {} }], []],
    ["skips an updated claim", ["PersistentVolumeClaim", { spec: {} }, { spec: { storageClassName: "vault" } }], []],
    [
      "keeps the default that a claim has",
      ["PersistentVolumeClaim", { spec: {} }, { spec: { storageClassName: "fast" } }],
      [{ op: "add", path: "/spec/storageClassName", value: "fast" }],
    ],
    ["skips a job that joins a queue", ["Job", { metadata: { labels: { [QUEUE]: "main" } } }, {}], []],
  ])("%s", ([, request, expected]) => {
    expect(getOperations(policy, ...request)).toEqual(expected);
  });

  test("replaces Kueue's class `default` unless the client wrote it", () => {
    const store = createTestCluster(defaults);
    putObject(store, "workloadpriorityclasses", { metadata: { name: "default" }, value: 1 });
    const labels = { [QUEUE]: "main", [PRIORITY]: "default" };
    const managedFields = [{ fieldsV1: { "f:metadata": { "f:labels": { [`f:${PRIORITY}`]: {} } } } }];
    expect(getOperations(store, "Job", { metadata: { labels } })).toEqual([label]);
    expect(getOperations(store, "Job", { metadata: { labels, managedFields } })).toEqual([]);
  });
});

describe("an existing class name", () => {
  const policy = createTestCluster({ storageClasses: { default: "fast", allowed: ["vault", "unseen", "old", "new"] } });
  const putDefaultClass = (name, key) =>
    putObject(policy, "storageclasses", { metadata: { name, annotations: { [key]: "true" } } });
  putDefaultClass("old", "storageclass.beta.kubernetes.io/is-default-class");
  putDefaultClass("new", "storageclass.kubernetes.io/is-default-class");
  putObject(policy, "storageclasses", { metadata: { name: "forbidden" } });

  test.for([
    ["is replaced if it is an injected cluster default", "new", createOwnedFields("resources"), true, false],
    ["is replaced if the beta annotation marks it", "old", createOwnedFields("resources"), true, false],
    ["counts as injected without managed fields", "new", {}, true, false],
    ["is kept if the client wrote it", "new", createOwnedFields("storageClassName"), false, false],
    ["is kept if another webhook chose it", "vault", createOwnedFields("resources"), false, false],
    ["causes a refresh if the class is unknown", "unseen", createOwnedFields("resources"), false, true],
    [
      "causes a refresh if it would be denied, since it may just have become the default",
      "forbidden",
      createOwnedFields("resources"),
      false,
      true,
    ],
    ["is left to validation if the client wrote it", "forbidden", createOwnedFields("storageClassName"), false, false],
  ])("%s", ([, storageClassName, metadata, isPatched, isRefreshed]) => {
    const result = mutate(
      policy,
      createClassRequest("PersistentVolumeClaim", { metadata, spec: { storageClassName } }),
      false,
    );
    expect([result.edits !== undefined, result.staleResources !== undefined, result.denial]).toEqual([
      isPatched,
      isRefreshed,
      undefined,
    ]);
  });
});

test("a claim that lacks a default causes a refresh while a patch is still possible", () => {
  const result = mutate(
    createTestCluster({ storageClasses: {} }),
    createClassRequest("PersistentVolumeClaim", { spec: {} }),
    false,
  );
  expect(result).toMatchObject({ staleResources: ["storageclasses"], denial: undefined, findings: [] });
});

test.for([
  ["warn", false],
  ["audit", false],
  ["deny", true],
])("a claim that %s with observe %s admits anyway waits for no uncached read", ([enforcement, observe]) => {
  const policy = createTestCluster({ storageClasses: { enforcement } });
  expect(
    mutate(policy, createClassRequest("PersistentVolumeClaim", { spec: {} }), observe).staleResources,
  ).toBeUndefined();
});

describe("a missing default PriorityClass", () => {
  const mutatePod = (enforcement) => {
    const policy = createTestCluster({
      priorityClasses: { default: "gone", enforcement },
      runtimeClasses: { default: "kata" },
    });
    return mutate(policy, createClassRequest("Pod", { spec: {} }), false);
  };
  const message = expect.stringContaining('PriorityClass "gone", the default for tenant "oil", does not exist');

  test("denies the pod, and records no other default", () => {
    const findings = [{ outcome: "refused", rule: "defaultMissing" }];
    expect(mutatePod("deny")).toMatchObject({
      denial: message,
      edits: undefined,
      staleResources: ["priorityclasses"],
      findings,
    });
  });

  test("is not patched in under warn, where the API server would reject the pod", () => {
    const edits = [{ path: ["spec", "runtimeClassName"], name: "kata" }];
    expect(mutatePod("warn")).toMatchObject({ denial: undefined, warnings: [message], edits });
  });
});

test.for([
  ["audit", false],
  ["deny", true],
])("%s with observe %s records the default and patches nothing", ([enforcement, observe]) => {
  const policy = createTestCluster({ priorityClasses: { defaults: [{ value: "silver" }], enforcement } });
  const findings = [{ outcome: "defaulted", enforced: false, applied: "silver", rule: "defaults[0]" }];
  expect(mutate(policy, createClassRequest("Pod", { spec: {} }), observe)).toMatchObject({
    edits: undefined,
    findings,
  });
});
