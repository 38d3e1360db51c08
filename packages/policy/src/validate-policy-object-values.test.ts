// Values that fail validation although their type is plausible: nulls and malformed Unicode.
import { describe, expect, test } from "vitest";
import { toEntry } from "./resources/table.ts";
import { createTestCluster } from "./testing/cluster.ts";
import { validatePolicyObject } from "./validate-policy-object.ts";

const LAST_APPLIED = "kubectl.kubernetes.io/last-applied-configuration";
const CLASSES = "classgate.dev/classes";
const BASE_SPECS = {
  tenants: {},
  classpolicies: { namespaceSelector: {} },
  classgrants: { namespaces: ["oil-dev"], tenants: ["oil"], priorityClasses: ["gold"], reason: "launch" },
};
const createObject = (resource, spec, annotations) => ({
  metadata: { name: "new", annotations },
  spec: spec && { ...BASE_SPECS[resource], ...spec },
});
const getErrorFields = (resource, object, oldObject) =>
  validatePolicyObject(resource, object, { policy: createTestCluster({}), besideCapsule: false, oldObject }).errors.map(
    ({ field }) => field,
  );

/** What client-side `kubectl apply` sends: the manifest without its nulls, and the original in an annotation. */
function toAppliedObject(manifest) {
  const pruned = JSON.parse(JSON.stringify(manifest, (_key, value) => value ?? undefined));
  return { ...pruned, metadata: { name: "new", annotations: { [LAST_APPLIED]: JSON.stringify(manifest) } } };
}

const blockCases = [
  [null, ""],
  ...["allowed", "allowedRegex", "matchLabels", "matchExpressions", "selector", "labelSelector"].map((key) => [
    { [key]: null, maxValue: 5 },
    `.${key}`,
  ]),
  ...["denied", "deniedRegex", "maxValue", "allowPreemption", "default", "defaults"].map((key) => [
    { [key]: null, allowedRegex: "." },
    `.${key}`,
  ]),
  [{ matchLabels: { tier: null, zone: "a" } }, ".matchLabels.tier"],
  [{ defaults: [{ value: "gold", namespaceSelector: null }] }, ".defaults[0].namespaceSelector"],
  [
    { defaults: [{ value: "gold", namespaceSelector: { matchLabels: null } }] },
    ".defaults[0].namespaceSelector.matchLabels",
  ],
];

describe("a null", () => {
  test.for([
    ...["namespaces", "tenants", "serviceAccounts", "expires"].map((key) => [
      "classgrants",
      { [key]: null },
      `spec.${key}`,
    ]),
    ["classpolicies", { namespaceSelector: null }, "spec.namespaceSelector"],
    ["classpolicies", { namespaceSelector: { matchLabels: null } }, "spec.namespaceSelector.matchLabels"],
    [
      "classpolicies",
      { namespaceSelector: { matchLabels: { tier: null } } },
      "spec.namespaceSelector.matchLabels.tier",
    ],
    ["classpolicies", { namespaceSelector: { matchExpressions: null } }, "spec.namespaceSelector.matchExpressions"],
    ["classpolicies", { tenantSelector: null }, "spec.tenantSelector"],
    ["tenants", null, "spec"],
    ["tenants", { forceTenantPrefix: null }, "spec.forceTenantPrefix"],
    ["tenants", { ingressOptions: null }, "spec.ingressOptions"],
    ["tenants", { owners: [{ kind: "User", name: "a", clusterRoles: null }] }, "spec.owners[0].clusterRoles"],
    ...["tenants", "classpolicies"].flatMap((resource) =>
      blockCases.map(([priorityClasses, suffix]) => [resource, { priorityClasses }, `spec.priorityClasses${suffix}`]),
    ),
  ])("in %s with %j is denied at %s", ([resource, spec, field]) => {
    const manifest = createObject(resource, spec);
    expect(getErrorFields(resource, manifest)).toEqual([field]);
    expect(getErrorFields(resource, toAppliedObject(manifest))).toEqual([field]);
    expect(toEntry(resource, manifest, "team").problems).toMatchObject([{ field }]);
  });

  test.for(blockCases)("in the annotation's block %j is denied", ([priorityClasses, suffix]) => {
    const object = createObject("tenants", {}, { [CLASSES]: JSON.stringify({ priorityClasses }) });
    expect(getErrorFields("tenants", object)).toEqual([`metadata.annotations[${CLASSES}].priorityClasses${suffix}`]);
  });

  test.for([
    ["classgrants", { storageClasses: null }],
    ["classpolicies", { fallback: null, weight: null, contact: null }],
    ["classpolicies", { namespaceSelector: { matchExpressions: [{ key: "a", operator: "Exists", values: null }] } }],
    ["tenants", { owners: null, priorityClasses: { enforcement: null, replaceClusterDefault: null } }],
    ["tenants", { priorityClasses: { allowed: null, allowedRegex: "^tier-" } }],
  ])("in %s with %j allows no more than a value would, and is accepted", ([resource, spec]) => {
    expect(getErrorFields(resource, createObject(resource, spec))).toEqual([]);
  });

  test("in a last-applied annotation is denied only by the request that writes the annotation", () => {
    const applied = toAppliedObject(createObject("classgrants", { expires: null }));
    expect(getErrorFields("classgrants", applied, createObject("classgrants", {}))).toEqual(["spec.expires"]);
    expect(getErrorFields("classgrants", { ...applied, spec: { ...applied.spec, reason: "b" } }, applied)).toEqual([]);
  });

  test("in a stale last-applied annotation is ignored where the object has a value", () => {
    const applied = toAppliedObject(createObject("classgrants", { serviceAccounts: null }));
    expect(getErrorFields("classgrants", { ...applied, spec: { ...applied.spec, serviceAccounts: ["a"] } })).toEqual(
      [],
    );
    expect(getErrorFields("classgrants", createObject("classgrants", {}, { [LAST_APPLIED]: "{" }))).toEqual([]);
  });

  test("in an owner's stored clusterRoles binds no role", () => {
    const spec = { owners: [{ kind: "User", name: "a", clusterRoles: null }] };
    expect(toEntry("tenants", { spec }, "team").owners).toEqual([{ kind: "User", name: "a", clusterRoles: [] }]);
  });
});

describe("a lone surrogate", () => {
  const text = "fast\ud83d";

  test.for([
    ["allowed", [text]],
    ["denied", [text]],
    ["allowedRegex", text],
    ["deniedRegex", text],
  ])("in %s is denied", ([key, value]) => {
    const spec = { storageClasses: { [key]: value } };
    for (const resource of ["tenants", "classpolicies"]) {
      expect(getErrorFields(resource, createObject(resource, spec))).toEqual([`spec.storageClasses.${key}`]);
    }
    expect(getErrorFields("tenants", createObject("tenants", {}, { [CLASSES]: JSON.stringify(spec) }))).toEqual([
      `metadata.annotations[${CLASSES}].storageClasses.${key}`,
    ]);
  });

  test("in a grant is denied, and a surrogate pair is accepted", () => {
    const getFields = (name) => getErrorFields("classgrants", createObject("classgrants", { storageClasses: [name] }));
    expect([getFields(text), getFields(`${text}\ude00`)]).toEqual([["spec.storageClasses"], []]);
  });
});
