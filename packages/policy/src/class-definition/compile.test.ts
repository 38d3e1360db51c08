import { expect, test } from "vitest";
import { buildPolicyFromManifests } from "../apply-manifests.ts";
import { evaluateManifest } from "../decide/manifest.ts";
import type { ClassRequest } from "../decide/result.ts";
import { validate } from "../decide/validate.ts";
import type { JsonObject } from "../json.ts";
import { toCustomResource } from "../kinds/custom.ts";
import type { PolicyStore } from "../policy-store.ts";
import { OUTAGES } from "../resources/table.ts";
import { createClassRequest, createTestCluster, putGrant, putObject } from "../testing/cluster.ts";
import { getPatch, getPatchOperations } from "../testing/mutation.ts";

const widgets = { group: "example.com", resource: "widgets" };
const when = { field: "kind", equals: "Issuer" };
const issuers = {
  kind: "Issuer",
  classResource: { group: "example.com", resource: "issuers" },
  references: [
    { resource: widgets, path: "spec.items[].ref.name", when },
    { resource: widgets, path: "spec.ref.name", when: { ...when, default: "Issuer" }, defaultable: true },
    { resource: { group: "example.com", resource: "gadgets" }, path: "spec.issuer", required: true },
    { resource: { group: "networking.k8s.io", resource: "ingresses" }, path: "metadata.annotations['a/issuer']" },
  ],
};
const schedulers = {
  kind: "Scheduler",
  clusterDefault: "default-scheduler",
  references: [{ resource: { group: "", resource: "pods" }, path: "spec.schedulerName", defaultable: true }],
};

function createCluster(customClasses: unknown, annotations: JsonObject = {}): PolicyStore {
  const policy = createTestCluster({ customClasses }, annotations);
  const resource = toCustomResource("issuers");
  // A class can arrive before its definition.
  putObject(policy, resource, { metadata: { name: "shared", labels: { audience: "tenants" } } });
  putObject(policy, resource, { metadata: { name: "old", annotations: { "classgate.dev/replaced-by": "shared" } } });
  for (const [name, spec] of Object.entries({ issuers, schedulers }))
    putObject(policy, "classdefinitions", { metadata: { name }, spec });
  return policy;
}

const getDenial = (policy: PolicyStore, kind: string, object: unknown, oldObject?: unknown): string | undefined =>
  validate(policy, createClassRequest(kind, object, oldObject), false).denial;

const selected = { issuers: { matchLabels: { audience: "tenants" } } };

test.for<[string, JsonObject, string | undefined]>([
  ["Widget", { spec: { ref: { name: "shared" } } }, undefined],
  [
    "Widget",
    { spec: { ref: { name: "old" } } },
    '"old" is not allowed for tenant "oil" (spec.ref.name). Use one of: shared.',
  ],
  ["Widget", { spec: { ref: { name: "old", kind: "" } } }, "(spec.ref.name)"],
  ["Widget", { spec: { ref: { name: "old", kind: "Local" } } }, undefined],
  ["Widget", { spec: { items: [{ ref: { name: "old" } }] } }, undefined],
  ["Widget", { spec: { items: [{}, { ref: { name: "old", kind: "Issuer" } }] } }, "(spec.items[1].ref.name)"],
  ["Widget", { spec: { items: { a: 1 } } }, "has the wrong type"],
  ["Widget", { spec: {} }, undefined],
  ["Gadget", { spec: {} }, 'No Issuer is set, and tenant "oil" requires one (spec.issuer)'],
  ["Gadget", { spec: { issuer: "shared", ref: { name: "old" } } }, undefined],
  ["Ingress", { metadata: { annotations: { "a/issuer": "old" } } }, "(metadata.annotations[a/issuer])"],
  ["Ingress", { spec: { ref: { name: "old" } } }, undefined],
  ["Pod", { spec: { schedulerName: "any" } }, undefined],
])("evaluates the %s %j", ([kind, object, denial]) => {
  expect(getDenial(createCluster(selected), kind, object)).toEqual(denial && expect.stringContaining(denial));
});

test("an update is evaluated for the names that are new", () => {
  const policy = createCluster(selected);
  const buildWidget = (ref: JsonObject, size = 1): JsonObject => ({ spec: { ref, size } });
  const forbidden = buildWidget({ name: "old" });
  expect(getDenial(policy, "Widget", buildWidget({ name: "old" }, 2), forbidden)).toBeUndefined();
  expect(getDenial(policy, "Widget", forbidden, buildWidget({ name: "shared" }))).toContain('"old"');
  expect(getDenial(policy, "Widget", forbidden, buildWidget({ name: "old", kind: "Local" }))).toContain('"old"');
  expect(getDenial(policy, "Gadget", { spec: {} }, { spec: { issuer: "shared" } })).toContain("No Issuer is set");
});

test("a default goes only into a defaultable reference whose condition holds, on create", () => {
  const policy = createCluster({ issuers: { default: "shared" } });
  expect(getPatchOperations(policy, createClassRequest("Widget", {}))).toEqual([
    { op: "add", path: "/spec", value: {} },
    { op: "add", path: "/spec/ref", value: {} },
    { op: "add", path: "/spec/ref/name", value: "shared" },
  ]);
  expect(getPatch(policy, createClassRequest("Widget", { spec: { ref: { kind: "Local" } } }))).toEqual({});
  expect(getPatch(policy, createClassRequest("Widget", {}, { spec: { ref: { name: "shared" } } }))).toEqual({});
  expect(getPatch(policy, createClassRequest("Ingress", {}))).toEqual({});
  expect(evaluateManifest(policy, createClassRequest("Gadget", {})).findings).toMatchObject([{ outcome: "refused" }]);
});

function createPodRequest(operation: string, annotations: JsonObject = {}): ClassRequest {
  const managedFields = [{ operation, fieldsV1: { "f:spec": { "f:schedulerName": {} } } }];
  return createClassRequest("Pod", {
    metadata: { annotations, managedFields },
    spec: { schedulerName: "default-scheduler" },
  });
}

test("a default replaces the cluster default, unless an apply shows that the author typed it", () => {
  const policy = createCluster({ schedulers: { default: "volcano" } });
  const replaced = { "/spec/schedulerName": "volcano" };
  const lastApplied = (spec: JsonObject): JsonObject => ({
    "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify({ spec }),
  });
  expect(getPatch(policy, createPodRequest("Update"))).toEqual(replaced);
  expect(getPatch(policy, createPodRequest("Update", lastApplied({})))).toEqual(replaced);
  expect(getPatch(policy, createPodRequest("Update", lastApplied({ schedulerName: "default-scheduler" })))).toEqual({});
  expect(getPatch(policy, createPodRequest("Apply"))).toEqual({});
});

test("a reference in a pod applies to templates, and to manifests without the cluster default", () => {
  const policy = createCluster({ schedulers: { allowed: ["volcano"] } });
  const deployment = createClassRequest("Deployment", { spec: { template: { spec: { schedulerName: "kai" } } } });
  expect(validate(policy, deployment, false)).toMatchObject({
    denial: undefined,
    warnings: [expect.stringContaining("(spec.template.spec.schedulerName). Use one of: volcano.")],
  });
  expect(evaluateManifest(policy, createClassRequest("Pod", { spec: {} })).findings).toMatchObject([
    { outcome: "refused", classKind: "Scheduler", requested: "default-scheduler" },
  ]);
});

test("grants, retirement, warn and the annotation apply to a custom kind", () => {
  const request = createClassRequest("Gadget", { spec: { issuer: "old" } });
  const granted = createCluster(selected);
  putGrant(granted, "old", { customClasses: { issuers: ["old"] } });
  expect(validate(granted, request, false)).toMatchObject({
    denial: undefined,
    warnings: [expect.stringContaining("retired")],
  });
  const warned = createCluster(selected, { "classgate.dev/classes": "customClasses: {issuers: {enforcement: warn}}" });
  expect(validate(warned, request, false).findings).toMatchObject([{ outcome: "violation", classKind: "Issuer" }]);
});

test.for<[string, () => PolicyStore]>([
  ["an unparsable annotation", () => createCluster(undefined, { "classgate.dev/classes": "{" })],
  ["a null customClasses", () => createCluster(null)],
  ["an oversized Tenant", () => createCluster({ other: { allowed: ["a".repeat(2_000_000)] } })],
])("%s denies every custom kind", ([, create]) => {
  expect(getDenial(create(), "Gadget", { spec: { issuer: "shared" } })).toContain("invalid");
});

test.for<[string, (policy: PolicyStore) => unknown]>([
  [
    "is invalid",
    (policy) => putObject(policy, "classdefinitions", { metadata: { name: "issuers" }, spec: { ...issuers, kind: 1 } }),
  ],
  ["cannot list issuers", (policy) => putObject(policy, OUTAGES, { name: toCustomResource("issuers"), reason: "503" })],
])("a definition that %s denies only its own kind", ([reason, breakKind]) => {
  const policy = createCluster({ ...selected, schedulers: { allowed: ["volcano"] } });
  breakKind(policy);
  expect(getDenial(policy, "Gadget", { spec: { issuer: "shared" } })).toContain(reason);
  expect(getDenial(policy, "Pod", { spec: { schedulerName: "volcano" } })).toBeUndefined();
});

test("manifests of classes can precede their definition", () => {
  const policy = buildPolicyFromManifests([
    { apiVersion: "example.com/v1", kind: "Issuer", metadata: { name: "shared" }, spec: { key: "private" } },
    {
      apiVersion: "classgate.dev/v1alpha1",
      kind: "ClassDefinition",
      metadata: { name: "a" },
      spec: { ...issuers, kind: "A" },
    },
  ]);
  expect(policy.listClasses(toCustomResource("a")).map(({ object }) => object)).toEqual([
    { metadata: { name: "shared" } },
  ]);
});
