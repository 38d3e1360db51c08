// Names that a mutating webhook wrote, and that no field manager therefore owns.
import { describe, expect, test } from "vitest";
import { createClassRequest, createTestCluster, putObject } from "../testing/cluster.ts";
import { createManagedFields, getPatch } from "../testing/mutation.ts";
import { evaluateManifest } from "./manifest.ts";
import { listClassUses } from "./uses.ts";
import { validate } from "./validate.ts";

const QUEUE = "kueue.x-k8s.io/queue-name";
const PRIORITY = "kueue.x-k8s.io/priority-class";
const OWNS_NOTHING = createManagedFields(["spec", "other"]);

describe("a forbidden workload priority", () => {
  const policy = createTestCluster({ workloadPriorityClasses: { allowed: ["nightly"] } });
  const createJob = (managedFields, labels = { [PRIORITY]: "default" }) => ({ metadata: { managedFields, labels } });
  const unowned = createJob(OWNS_NOTHING);
  const owned = createJob(createManagedFields(["metadata", "labels", PRIORITY]));
  const queued = createJob(OWNS_NOTHING, { [PRIORITY]: "default", [QUEUE]: "main" });
  const queuedByAnnotation = { metadata: { ...unowned.metadata, annotations: { [QUEUE]: "main" } } };

  describe.for(["Pod", "Job", "Deployment", "StatefulSet", "DisaggregatedSet", "Trainer"])("on a %s", (kind) => {
    test.for([
      ["is ignored if unowned and not queued", [unowned], false],
      ["is ignored if a webhook adds it in an update", [unowned, createJob(OWNS_NOTHING, {})], false],
      ["is not evaluated again when only its owner changes", [owned, unowned], false],
      ["is denied if the client wrote it", [owned], true],
      ["is denied if the client cleared managedFields", [createJob([])], true],
      ["is denied if unowned and queued", [queued], true],
      ["is denied when the object joins a queue", [queued, unowned], true],
      ["is denied when the object joins a queue by annotation", [queuedByAnnotation, unowned], true],
    ])("%s", ([, objects, isDenied]) => {
      const { findings } = validate(policy, createClassRequest(kind, ...objects), false);
      expect(findings).toMatchObject(isDenied ? [{ outcome: "refused", requested: "default" }] : []);
    });
  });

  test("is no use of the class in a scan, and counts as written in a manifest", () => {
    const request = createClassRequest("Job", unowned);
    expect(listClassUses(policy, request)).toEqual([]);
    expect(evaluateManifest(policy, request).findings).toMatchObject([{ outcome: "refused" }]);
  });
});

test.for([
  ["replaces the copy that Kueue made", OWNS_NOTHING, ["nightly", "nightly"]],
  [
    "keeps a label that the client wrote",
    createManagedFields(["spec", "template", "metadata", "labels", PRIORITY]),
    ["nightly"],
  ],
])("in a pod template, a default workload priority %s", ([, managedFields, expected]) => {
  const policy = createTestCluster({ workloadPriorityClasses: { default: "nightly" } });
  putObject(policy, "workloadpriorityclasses", { metadata: { name: "default" }, value: 1 });
  const labels = { [QUEUE]: "default", [PRIORITY]: "default" };
  const deployment = { metadata: { labels, managedFields }, spec: { template: { metadata: { labels }, spec: {} } } };
  expect(Object.values(getPatch(policy, createClassRequest("Deployment", deployment)))).toEqual(expected);
});

describe("a default load balancer class", () => {
  const INTERNAL = "example.com/internal";
  const PUBLIC = "example.com/public";
  const policy = createTestCluster({ loadBalancerClasses: { default: INTERNAL, allowed: [PUBLIC] } });
  const OWNS_CLASS = createManagedFields(["spec", "loadBalancerClass"]);
  const createService = (loadBalancerClass, managedFields = OWNS_NOTHING, type = "LoadBalancer") => ({
    metadata: { managedFields },
    spec: { type, loadBalancerClass },
  });
  const clusterIp = createService(undefined, OWNS_NOTHING, "ClusterIP");

  test.for([
    ["replaces an unowned name", [createService(PUBLIC)], INTERNAL],
    ["replaces an unowned name when the type changes", [createService(PUBLIC), clusterIp], INTERNAL],
    ["does not replace an owned name", [createService(PUBLIC, OWNS_CLASS)], undefined],
    ["does not replace a name if there are no managedFields", [createService(PUBLIC, [])], undefined],
    ["does not replace a stored name", [createService(PUBLIC), createService(PUBLIC)], undefined],
    ["is restored when an update omits it", [createService(), createService(INTERNAL)], INTERNAL],
    ["is restored when a webhook overwrites it", [createService(PUBLIC), createService(INTERNAL)], INTERNAL],
    [
      "is restored after the default has changed",
      [createService(), createService("example.com/old")],
      "example.com/old",
    ],
    ["is not restored over an owned name", [createService(PUBLIC, OWNS_CLASS), createService(INTERNAL)], undefined],
    ["is not restored when the type changes", [clusterIp, createService(INTERNAL)], undefined],
    [
      "is not applied when the client removes its own name",
      [createService(), createService(PUBLIC, OWNS_CLASS)],
      undefined,
    ],
  ])("%s", ([, objects, expected]) => {
    expect(getPatch(policy, createClassRequest("Service", ...objects))["/spec/loadBalancerClass"]).toBe(expected);
  });
});
