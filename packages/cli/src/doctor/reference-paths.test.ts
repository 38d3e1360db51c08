import { buildPolicyFromManifests } from "@classgate/policy";
import { expect, test } from "vitest";
import { diagnoseReferencePaths } from "./reference-paths.ts";

const text = { type: "string" };
const withSpec = (spec) => ({ type: "object", properties: { metadata: { type: "object" }, spec } });
const withFields = (properties, fields = {}) => withSpec({ type: "object", properties, ...fields });
const plan = withFields({ planName: text });
const preserved = { "x-kubernetes-preserve-unknown-fields": true };

function listMessages(reference, versions) {
  const resource = { group: "db.example.com", resource: "databases" };
  const [definition] = buildPolicyFromManifests([
    {
      apiVersion: "classgate.dev/v1alpha1",
      kind: "ClassDefinition",
      metadata: { name: "plans" },
      spec: { kind: "Plan", references: [{ resource, ...reference }] },
    },
  ]).list("classdefinitions");
  const crds = new Map(versions && [["databases.db.example.com", { spec: { versions } }]]);
  return diagnoseReferencePaths(definition, crds).map(({ message }) => message);
}
const buildVersion = (openAPIV3Schema, served = true) => ({ served, schema: { openAPIV3Schema } });

test.for([
  ["spec.planName", "a property", true, plan],
  ["spec.planname", "a misspelt property", false, plan],
  ["spec.planName.name", "a field of a string", false, plan],
  ["spec.planName[]", "an item of a string", false, plan],
  ["spec.plans[]", "a list item", true, withFields({ plans: { type: "array", items: text } })],
  ["spec.plans.name", "a field of a list", false, withFields({ plans: { type: "array", items: text } })],
  ["spec.a[].b", "a preserved field", true, withFields({}, preserved)],
  ["spec.a.b", "an unknown field of a known property", false, withFields({ a: { type: "object" } }, preserved)],
  ["spec.a[].b", "a field of a preserved list", true, withFields({ a: { items: { type: "object" }, ...preserved } })],
  ["spec['a.b/c']", "a map key", true, withSpec({ additionalProperties: text })],
  ["spec.a.b", "a field of a map's string", false, withSpec({ additionalProperties: text })],
  ["spec.a", "any map value", true, withSpec({ additionalProperties: true })],
  ["metadata.labels.plan", "metadata", true, plan],
  ["spec.metadata.name", "embedded metadata", true, withSpec({ "x-kubernetes-embedded-resource": true })],
  ["spec.metadata.name", "other metadata", false, plan],
])("%s as %s exists: %s", ([path, , exists, schema]) => {
  expect(listMessages({ path }, [buildVersion(schema)])).toEqual(exists ? [] : [expect.stringContaining(path)]);
});

test("the field of a condition must exist", () => {
  expect(listMessages({ path: "spec.planName", when: { field: "knd", equals: "a" } }, [buildVersion(plan)])).toEqual([
    'ClassDefinition "plans" reads spec.knd, but the schema of databases.db.example.com has no such field.',
  ]);
});

test("one served version with the field is enough, and an unread CRD is skipped", () => {
  const reference = { path: "spec.planName" };
  const other = buildVersion(withFields({}));
  expect(listMessages(reference, [other, buildVersion(plan)])).toEqual([]);
  expect(listMessages(reference, [other, buildVersion(plan, false)])).toHaveLength(1);
  expect(listMessages(reference, undefined)).toEqual([]);
});
