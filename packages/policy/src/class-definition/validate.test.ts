import { expect, test } from "vitest";
import { describeFieldError } from "../fields/error.ts";
import { EACH_ITEM, type JsonObject } from "../json.ts";
import { createTestCluster, putObject, putPolicy } from "../testing/cluster.ts";
import { type RuleResource, validatePolicyObject } from "../validate-policy-object.ts";
import { parseReferencePath } from "./path.ts";
import { getDefinitionDeletionDenial } from "./usage.ts";

const widgets = { group: "example.com", resource: "widgets" };
const reference = { resource: widgets, path: "spec.size" };

function buildDefinition(name: string, spec: JsonObject = {}): JsonObject {
  return { metadata: { name }, spec: { kind: "Size", references: [reference], ...spec } };
}

function getErrors(resource: RuleResource, object: JsonObject, policy = createTestCluster({})): string[] {
  return validatePolicyObject(resource, object, { policy, besideCapsule: false }).errors.map(describeFieldError);
}

test.for([
  ["spec.issuerRef.name", ["spec", "issuerRef", "name"]],
  ["metadata.annotations['cert-manager.io/issuer']", ["metadata", "annotations", "cert-manager.io/issuer"]],
  ['metadata.labels["a.b/c"]', ["metadata", "labels", "a.b/c"]],
  ["spec.data[].ref.names[]", ["spec", "data", EACH_ITEM, "ref", "names", EACH_ITEM]],
] as const)("parses the path %s", ([text, steps]) => {
  expect(parseReferencePath(text, [])).toEqual({ steps, errors: [] });
});

test.for([
  [".spec", "at character 1: expected a field name"],
  ["[]", "at character 1: expected a field name"],
  ["spec..name", "at character 6: expected a field name"],
  ["spec.", "at character 6: expected a field name"],
  ["spec.*", "at character 6: expected a field name"],
  ["spec.data[0].name", "at character 11: expected ]"],
  ["spec.data[*]", "at character 11: expected ]"],
  ["spec['a\"]", "at character 6: expected ]"],
  ["spec['[*]']", "at character 6: expected ]"],
  ["spec.data[]name", "at character 12: expected . or ["],
  ["metadata.labels.a/b", "at character 18: expected . or ["],
  ["spec.a[][]", "at character 9: a list of lists"],
  ["a[].b[].c[].d[]", "at character 14: a path has at most 3 lists"],
  ["spec.constructor", "at character 5: constructor is a reserved name"],
  [Array(17).fill("a").join("."), "at character 32: a path has at most 16 steps"],
] as const)("the error in the path %s names the field and the position", ([path, detail]) => {
  const errors = getErrors(
    "classdefinitions",
    buildDefinition("a", { references: [reference, { ...reference, path }] }),
  );
  expect(errors).toEqual([expect.stringMatching(/^spec\.references\[1\]\.path: /)]);
  expect(errors[0]).toContain(detail);
});

test.for([
  ["*", "widgets", "wildcard"],
  ["example.com", "*", "wildcard"],
  ["", "serviceaccounts/token", "DNS label"],
  ["", "secrets", "Secrets"],
  ["coordination.k8s.io", "leases", "Leases"],
  ["", "events", "Events"],
  ["events.k8s.io", "events", "Events"],
  ["authentication.k8s.io", "tokenreviews", "review resources"],
  ["authorization.k8s.io", "localsubjectaccessreviews", "review resources"],
  ["", "nodes", "cluster-scoped"],
  ["rbac.authorization.k8s.io", "clusterroles", "cluster-scoped"],
] as const)("denies the referrer %s %s", ([group, resource, detail]) => {
  const definition = buildDefinition("a", { references: [{ ...reference, resource: { group, resource } }] });
  expect(getErrors("classdefinitions", definition)).toEqual([
    expect.stringMatching(new RegExp(`^spec.references\\[0\\].resource.*${detail}`)),
  ]);
});

test.for<[JsonObject, string]>([
  [{ kind: "PriorityClass" }, "spec.kind: Duplicate"],
  [{ kind: "my kind" }, "spec.kind: Invalid"],
  [{ classResource: { group: "", resource: "secrets" } }, "spec.classResource: Forbidden"],
  [{ references: [] }, "spec.references: Required"],
  [{ references: Array(21).fill(reference) }, "spec.references: Too many"],
  [{ references: [{ ...reference, when: null }] }, "spec.references[0].when: Required"],
  [{ references: [{ ...reference, when: { field: "size", equals: "a" } }] }, "spec.references[0].when.field"],
  [{ references: [{ ...reference, path: "a[]", when: { field: "b", equals: "c" } }] }, "spec.references[0].when"],
  [{ references: [{ ...reference, path: "a[].b", defaultable: true }] }, "spec.references[0].defaultable"],
  [{ references: Array(2).fill({ ...reference, required: true }) }, "spec.references[1].required"],
  [{ references: [{ ...reference, requird: true }] }, 'did you mean "required"'],
])("denies the spec %j", ([spec, error]) => {
  expect(getErrors("classdefinitions", buildDefinition("a", spec))).toEqual([expect.stringContaining(error)]);
});

test("denies a second definition of a kind, and a 51st definition", () => {
  const policy = createTestCluster({});
  for (let index = 0; index < 50; index++)
    putObject(policy, "classdefinitions", buildDefinition(`d${index}`, { kind: `K${index}` }));
  expect(getErrors("classdefinitions", buildDefinition("d0", { kind: "K0" }), policy)).toEqual([]);
  expect(getErrors("classdefinitions", buildDefinition("d0", { kind: "K1" }), policy).join()).toContain('"d1" has');
  expect(getErrors("classdefinitions", buildDefinition("other"), policy).join()).toContain("at most 50");
});

test.for<[JsonObject | null, string]>([
  [{ sizes: { maxValue: 1 } }, "spec.customClasses.sizes.maxValue: Forbidden"],
  [{ sizes: { alowed: [] } }, 'did you mean "allowed"'],
  [{ sizes: { matchLabels: { a: "b" } } }, "a selector needs spec.classResource"],
  [{ sizes: null }, "spec.customClasses.sizes: Required"],
  [{ Sizes: {} }, "must be a DNS label"],
  [null, "spec.customClasses: Required"],
])("denies customClasses %j in a Tenant and in a policy", ([customClasses, error]) => {
  const policy = createTestCluster({});
  putObject(policy, "classdefinitions", buildDefinition("sizes"));
  const expected = [expect.stringContaining(error)];
  const metadata = { name: "a" };
  expect(getErrors("tenants", { metadata, spec: { customClasses } }, policy)).toEqual(expected);
  expect(getErrors("classpolicies", { metadata, spec: { namespaceSelector: {}, customClasses } }, policy)).toEqual(
    expected,
  );
});

test.for<[RuleResource, JsonObject]>([
  ["tenants", { customClasses: { sizes: {} } }],
  ["classpolicies", { namespaceSelector: {}, customClasses: { sizes: {} } }],
  ["classgrants", { namespaces: ["oil-dev"], reason: "a", customClasses: { sizes: ["a"] } }],
])("warns about a missing definition in %s", ([resource, spec]) => {
  const options = { policy: createTestCluster({}), besideCapsule: false };
  expect(validatePolicyObject(resource, { metadata: { name: "a" }, spec }, options)).toMatchObject({
    errors: [],
    warnings: ['spec.customClasses.sizes: ClassDefinition "sizes" does not exist, so this has no effect'],
    missing: [{ list: "classdefinitions" }],
  });
});

test("denies the deletion of a definition only while a block names it", () => {
  const policy = createTestCluster({ customClasses: { sizes: {} } });
  putPolicy(policy, "all", { customClasses: { sizes: {} } });
  expect(getDefinitionDeletionDenial(policy, "sizes")).toMatch(/used by ClassPolicy "all".* Tenant "oil"/);
  expect(getDefinitionDeletionDenial(policy, "other")).toBeUndefined();
});
