import { describe, expect, test } from "vitest";
import { createClassRequest, createTestCluster } from "../testing/cluster.ts";
import { createPatch } from "./patch.ts";
import { mutateAndMark, validateWithUnappliedDefaults } from "./recheck.ts";

const policy = createTestCluster({
  priorityClasses: { default: "silver" },
  runtimeClasses: { allowed: ["kata"] },
  storageClasses: { default: "fast" },
  ingressClasses: { allowed: ["public"], enforcement: "warn" },
  deviceClasses: {},
});
const LABELS = "/metadata/labels";
const MARK = `${LABELS}/classgate.dev~1recheck`;
const labelled = { metadata: { labels: { app: "a" } } };
const forbidden = { metadata: {}, spec: { priorityClassName: "gold" } };
const claim = { ...labelled, spec: { devices: { requests: [{ exactly: { deviceClassName: "gpu" } }] } } };

test.for([
  ["a forbidden pod is marked", ["Pod", forbidden], [LABELS, MARK]],
  [
    "a default for one kind hides no violation of another",
    ["Pod", { ...labelled, spec: { runtimeClassName: "gvisor" } }],
    ["/spec/priorityClassName", MARK],
  ],
  ["a kind that has no defaults is marked too", ["ResourceClaim", claim], [MARK]],
  [
    "an object that its default makes valid is not marked",
    ["PersistentVolumeClaim", { spec: {} }],
    ["/spec/storageClassName"],
  ],
  ["an allowed object is not marked", ["Pod", { spec: { priorityClassName: "silver" } }], []],
  ["a violation under warn is not marked", ["Ingress", { spec: { ingressClassName: "private" } }], []],
  ["a workload is not marked", ["Deployment", { spec: { template: forbidden } }], []],
  ["an update is not marked", ["PersistentVolumeClaim", { spec: { storageClassName: "vault" } }, { spec: {} }], []],
])("%s", ([, request, paths]) => {
  const { edits = [], denial, staleResources } = mutateAndMark(policy, createClassRequest(...request), false);
  expect(createPatch(request[1], edits).map(({ path }) => path)).toEqual(paths);
  expect([denial, staleResources !== undefined]).toEqual([undefined, paths.includes(MARK)]);
});

test("a default label and the recheck label share one new map of labels", () => {
  const cluster = createTestCluster({ priorityClasses: {}, workloadPriorityClasses: { default: "nightly" } });
  const pod = { ...forbidden, metadata: { annotations: { "kueue.x-k8s.io/queue-name": "main" } } };
  const { edits } = mutateAndMark(cluster, createClassRequest("Pod", pod), false);
  expect(createPatch(pod, edits).map(({ path }) => path)).toEqual([
    LABELS,
    `${LABELS}/kueue.x-k8s.io~1priority-class`,
    MARK,
  ]);
});

test("observe mode marks nothing", () => {
  expect(mutateAndMark(policy, createClassRequest("Pod", forbidden), true).edits).toBeUndefined();
});

describe.for([
  ["runtimeClasses", "kata", "Pod", { spec: {} }],
  ["storageClasses", "fast", "PersistentVolumeClaim", { spec: {} }],
  [
    "priorityClasses",
    "silver",
    "Job",
    { metadata: { labels: { "kueue.x-k8s.io/queue-name": "main" } }, spec: { template: {} } },
  ],
])("validation under %s with the default %s, of a %s", ([key, name, kind, object]) => {
  test.for([
    ["audit", false, true],
    ["deny", true, true],
    ["deny", false, false],
  ])("under %s with observe %s records the unapplied default: %s", ([enforcement, observe, isRecorded]) => {
    const cluster = createTestCluster({ [key]: { default: name, enforcement } });
    const { findings } = validateWithUnappliedDefaults(cluster, createClassRequest(kind, object), observe);
    const expected = isRecorded ? [{ applied: name, enforced: false }] : [];
    expect(findings.filter(({ outcome }) => outcome === "defaulted")).toMatchObject(expected);
  });
});
