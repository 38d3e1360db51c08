import { classKinds, evaluateManifest, PolicyStore, toEntry } from "@classgate/policy";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { findEmbeddedObjects } from "./embedded-objects.ts";

const policy = new PolicyStore();
const spec = Object.fromEntries(
  classKinds.map(({ tenantPaths: [[first, second]] }) => [first, second ? { [second]: {} } : {}]),
);
policy.set("tenants", "t", toEntry("tenants", { metadata: { name: "t" }, spec }, "team"));
policy.set("namespaces", "n", toEntry("namespaces", { metadata: { name: "n", labels: { team: "t" } } }, "team"));

/** Returns the violations in `object` under a Tenant that allows no class. */
function listViolations(object, group = "example.com", kind = "Thing") {
  return [...findEmbeddedObjects(group, kind, object)].flatMap(
    ({ api, object, determinesClass: settles, getSourceField: fieldOf }) =>
      evaluateManifest(policy, { ...api, namespace: "n", object })
        .findings.filter(({ message, classKind }) => message && settles(classKind))
        .map(({ field, classKind, requested }) => `${fieldOf(field)} ${classKind} ${requested}`),
  );
}

const containers = [{ name: "app", image: "app" }];
const resources = { requests: { storage: "1Gi" } };

test.each([
  [
    "an Argo Rollout",
    { template: { spec: { containers, priorityClassName: "x", runtimeClassName: "y" } } },
    ["spec.template.spec.priorityClassName PriorityClass x", "spec.template.spec.runtimeClassName RuntimeClass y"],
  ],
  [
    "a KEDA ScaledJob with an ephemeral volume",
    {
      jobTargetRef: {
        template: { spec: { containers, volumes: [{ ephemeral: { volumeClaimTemplate: { spec: { resources } } } }] } },
      },
    },
    [
      "spec.jobTargetRef.template.spec.volumes[0].ephemeral.volumeClaimTemplate.spec.storageClassName StorageClass null",
    ],
  ],
  [
    "a Prometheus",
    { priorityClassName: "x", storage: { volumeClaimTemplate: { spec: { resources, storageClassName: "" } } } },
    ["spec.priorityClassName PriorityClass x", "spec.storage.volumeClaimTemplate.spec.storageClassName StorageClass "],
  ],
  [
    "a Prometheus with a sidecar",
    { containers, priorityClassName: "x", storage: { volumeClaimTemplate: { spec: { resources } } } },
    [
      "spec.priorityClassName PriorityClass x",
      "spec.storage.volumeClaimTemplate.spec.storageClassName StorageClass null",
    ],
  ],
  [
    "a CloudNativePG Cluster, whose template inherits its parent's class",
    { storage: { storageClass: "x", pvcTemplate: { resources } }, tablespaces: [{ storage: { storageClass: "y" } }] },
    ["spec.storage.storageClass StorageClass x", "spec.tablespaces[0].storage.storageClass StorageClass y"],
  ],
  [
    "a claim template's annotation",
    {
      claims: [{ metadata: { annotations: { "volume.beta.kubernetes.io/storage-class": "x" } }, spec: { resources } }],
    },
    ["spec.claims[0].metadata.annotations[volume.beta.kubernetes.io/storage-class] StorageClass x"],
  ],
  [
    "other field names and kinds",
    {
      podPriorityClassName: "a",
      ingress: { annotations: { "kubernetes.io/ingress.class": "b" } },
      gpu: { deviceClassName: "c" },
    },
    [
      "spec.podPriorityClassName PriorityClass a",
      "spec.ingress.annotations[kubernetes.io/ingress.class] IngressClass b",
      "spec.gpu.deviceClassName DeviceClass c",
    ],
  ],
  [
    "a map of names, as in a Rook CephCluster",
    { priorityClassNames: { mon: "x", osd: "y", mgr: "", all: 1 }, storageClassNames: ["filter"] },
    ["spec.priorityClassNames.mon PriorityClass x", "spec.priorityClassNames.osd PriorityClass y"],
  ],
  [
    "embedded manifests, of which only some use a class",
    {
      resources: [
        { apiVersion: "v1", kind: "PersistentVolume", spec: { accessModes: [], storageClassName: "x" } },
        { apiVersion: "v1", kind: "PersistentVolumeClaim", spec: { resources, storageClassName: "y" } },
        { apiVersion: "v1", kind: "Pod", spec: { containers, priorityClassName: "z" } },
      ],
    },
    [
      "spec.resources[1].spec.storageClassName StorageClass y",
      "spec.resources[2].spec.priorityClassName PriorityClass z",
    ],
  ],
  [
    "values that are not class names",
    { storageClass: "STANDARD", priorityClassName: "", a: { runtimeClassName: { type: "string" } } },
    [],
  ],
])("finds the classes in %s", (_, spec, expected) => {
  expect(listViolations({ spec, status: { storageClass: "old" } })).toEqual(expected);
});

test.each([
  ["", "PersistentVolume", 0],
  ["", "PodTemplate", 1],
  ["kyverno.io", "Policy", 0],
  ["cert-manager.io", "ClusterIssuer", 0],
  ["postgresql.cnpg.io", "Cluster", 1],
  ["sparkoperator.k8s.io", "SparkApplication", 1],
])("in the group %j, a %s has %i class references", (group, kind, uses) => {
  expect(listViolations({ spec: { storageClassName: "x" } }, group, kind)).toHaveLength(uses);
});

test("finds a pod spec exactly once, with its field path, at any depth", async () => {
  const step = fc.oneof(fc.constantFrom("a", "spec", "template", "items"), fc.nat(2));
  await fc.assert(
    fc.property(fc.array(step, { maxLength: 8 }), fc.boolean(), (path, isPodSpec) => {
      const spec = path.reduceRight(
        (inner, key) => (typeof key === "number" ? [...Array(key).fill(null), inner] : { [key]: inner }),
        { priorityClassName: "x", ...(isPodSpec && { containers }) },
      );
      const field = path.map((key) => (typeof key === "number" ? `[${key}]` : `.${key}`)).join("");
      expect(listViolations({ spec })).toEqual([`spec${field}.priorityClassName PriorityClass x`]);
    }),
    { seed: 7, numRuns: 300 },
  );
});
