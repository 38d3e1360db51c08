import { describe, expect, test } from "vitest";
import { createClassRequest, createTestCluster, putObject, putPolicy } from "../testing/cluster.ts";
import { createManagedFields, getPatch } from "../testing/mutation.ts";
import { evaluateManifest } from "./manifest.ts";
import { mutate } from "./mutate.ts";
import { validate } from "./validate.ts";

const CLAIM = "PersistentVolumeClaim";
const ATTRIBUTES = "/spec/volumeAttributesClassName";

function createStorageCluster(rules = {}) {
  const policy = createTestCluster({ volumeAttributesClasses: { default: "slow" }, ...rules });
  const annotations = { "storageclass.kubernetes.io/is-default-class": "true" };
  putObject(policy, "volumeattributesclasses", { metadata: { name: "slow" }, driverName: "disk.example.com" });
  putObject(policy, "storageclasses", { metadata: { name: "disk" }, provisioner: "disk.example.com" });
  putObject(policy, "storageclasses", { metadata: { name: "share", annotations }, provisioner: "share.example.com" });
  return policy;
}

function createClaim(spec, annotatedClass) {
  const annotations = { "volume.beta.kubernetes.io/storage-class": annotatedClass };
  const managedFields = createManagedFields(...Object.keys(spec).map((key) => ["spec", key]));
  return { metadata: { annotations, managedFields }, spec };
}

describe("a default VolumeAttributesClass", () => {
  const onDisk = { storageClassName: "disk" };
  const diskByDefault = { storageClasses: { default: "disk", allowed: ["share"] } };

  test.for([
    ["a claim of its driver", {}, createClaim(onDisk), true],
    ["a claim with an empty volumeName", {}, createClaim({ ...onDisk, volumeName: "" }), true],
    ["a claim whose annotation names its driver", {}, createClaim({ storageClassName: "share" }, "disk"), true],
    ["a claim that gets a default of its driver", diskByDefault, createClaim({}), true],
    ["a claim whose annotation names another driver", {}, createClaim(onDisk, "share"), false],
    ["a claim of another driver", diskByDefault, createClaim({ storageClassName: "share" }), false],
    [
      "a claim whose default is only audited",
      { storageClasses: { default: "disk", enforcement: "audit" } },
      createClaim({}),
      false,
    ],
    ["a claim that names a volume", {}, createClaim({ ...onDisk, volumeName: "data" }), false],
    ["a claim with a selector", {}, createClaim({ ...onDisk, selector: {} }), false],
    ["a claim with an empty StorageClass", {}, createClaim({ storageClassName: "" }), false],
    ["a claim with an unknown StorageClass", {}, createClaim({ storageClassName: "manual" }), false],
    ["a claim with an empty name", {}, createClaim({ ...onDisk, volumeAttributesClassName: "" }), false],
  ])("mutation, validation and manifests agree on %s", ([, rules, claim, isDefaulted]) => {
    const policy = createStorageCluster(rules);
    const request = createClassRequest(CLAIM, claim);
    const filterFindings = ({ findings }, outcome) =>
      findings.filter((finding) => finding.classKind === "VolumeAttributesClass" && finding.outcome === outcome);
    expect(getPatch(policy, request)[ATTRIBUTES]).toBe(isDefaulted ? "slow" : undefined);
    expect(filterFindings(evaluateManifest(policy, request), "defaulted")).toHaveLength(Number(isDefaulted));
    expect(filterFindings(validate(policy, request, false), "refused")).toHaveLength(Number(isDefaulted));
  });

  test("follows the default that replaces an injected StorageClass", () => {
    const claim = { ...createClaim({}), spec: { storageClassName: "share" } };
    expect(getPatch(createStorageCluster(diskByDefault), createClassRequest(CLAIM, claim))).toEqual({
      "/spec/storageClassName": "disk",
      [ATTRIBUTES]: "slow",
    });
  });

  test.for([
    ["disk", undefined],
    ["share", undefined],
    ["", undefined],
    ["manual", ["volumeattributesclasses", "storageclasses"]],
  ])("with the StorageClass %j refreshes %j", ([storageClassName, expected]) => {
    const request = createClassRequest(CLAIM, createClaim({ storageClassName }));
    expect(mutate(createStorageCluster(), request, false).staleResources).toEqual(expected);
  });

  test.for([
    [{}, "slow"],
    [{ volumeName: "data" }, undefined],
    [{ volumeAttributesClassName: "" }, undefined],
  ])("after an update to %j is %j", ([spec, expected]) => {
    const stored = { ...createClaim(onDisk), spec: { ...onDisk, volumeAttributesClassName: "slow" } };
    const request = createClassRequest(CLAIM, createClaim({ ...onDisk, ...spec }), stored);
    expect(getPatch(createStorageCluster(), request)[ATTRIBUTES]).toBe(expected);
  });
});

describe("an object that reaches validation without its default", () => {
  const QUEUE = ["metadata", "labels", "kueue.x-k8s.io/queue-name"];
  const createQueued = (ownedPath) => ({
    metadata: { labels: { [QUEUE[2]]: "main" }, managedFields: createManagedFields(ownedPath) },
  });
  const createCluster = (rules) => {
    const policy = createTestCluster({});
    putPolicy(policy, "shared", rules);
    return policy;
  };

  describe.for([
    ["runtimeClasses", "kata", "Pod", { spec: {} }],
    ["priorityClasses", "silver", "Pod", { spec: { priority: 0 } }],
    ["priorityClasses", "silver", "PodGroup", { spec: {} }],
    ["workloadPriorityClasses", "nightly", "Job", createQueued(QUEUE)],
    ["storageClasses", "fast", CLAIM, { spec: {} }],
    ["ingressClasses", "public", "Ingress", { spec: {} }],
    ["loadBalancerClasses", "example.com/internal", "Service", { spec: { type: "LoadBalancer" } }],
  ])("%s with the default %s, on a %s", ([key, name, kind, object]) => {
    test.for([
      ["deny", {}, false, "refused"],
      ["warn", {}, false, "violation"],
      ["audit", {}, false, undefined],
      ["deny", {}, true, undefined],
      ["deny", { stored: true }, false, undefined],
    ])("under %s with %j and observe %s: %s", ([enforcement, options, observe, outcome]) => {
      const policy = createCluster({ [key]: { default: name, enforcement } });
      const { findings } = validate(policy, { ...createClassRequest(kind, object), ...options }, observe);
      const expected = { outcome, rule: "defaultNotApplied", message: expect.stringContaining(`${name} (default)`) };
      expect(findings.filter(({ message }) => message)).toMatchObject(outcome ? [expected] : []);
    });
  });

  test("is admitted if a later webhook queued it, because mutation saw no queue", () => {
    const policy = createCluster({ workloadPriorityClasses: { default: "nightly" } });
    expect(validate(policy, createClassRequest("Pod", createQueued(["spec"])), false).denial).toBeUndefined();
  });
});
