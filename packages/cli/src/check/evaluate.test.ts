import { PolicyStore, toEntry } from "@classgate/policy";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { evaluateFileObject } from "./evaluate.ts";

const policy = new PolicyStore();
const rules = {
  priorityClasses: { allowed: ["gold"] },
  storageClasses: { allowed: ["standard"] },
  customClasses: { schedulers: { allowed: ["volcano"] } },
};
const schedulers = {
  kind: "Scheduler",
  clusterDefault: "default-scheduler",
  references: [{ resource: { group: "", resource: "pods" }, path: "spec.schedulerName" }],
};
policy.set(
  "classdefinitions",
  "schedulers",
  toEntry("classdefinitions", { metadata: { name: "schedulers" }, spec: schedulers }, "team"),
);
policy.set("tenants", "t", toEntry("tenants", { metadata: { name: "t" }, spec: rules }, "team"));
policy.set("namespaces", "n", toEntry("namespaces", { metadata: { name: "n", labels: { team: "t" } } }, "team"));

function evaluateSpec(spec, kind = "Thing", namespace = "n") {
  const { findings = [], notes = [] } =
    evaluateFileObject(policy, { group: "example.com", kind, object: { spec } }, { namespace, now: 0 }) ?? {};
  return { violations: findings.filter(({ message }) => message), warnings: notes.map(({ field }) => field) };
}

const containers = [{ name: "app" }];
const expression = `$\{schema.spec.value}`;
const bucket = { apiVersion: "objectbucket.io/v1alpha1", kind: "ObjectBucketClaim", spec: { storageClassName: "x" } };

test.each([
  ["Thing", { containers, volumes: expression }, ["spec.volumes"]],
  ["Thing", { containers, priorityClassName: expression }, ["spec.priorityClassName"]],
  ["Thing", { containers, priorityClassName: { from: "parameter" } }, ["spec.priorityClassName"]],
  ["Thing", { resources: [{ template: bucket }] }, ["spec.resources[0].template.spec.storageClassName"]],
  ["ObjectBucketClaim", { storageClassName: "x" }, ["spec.storageClassName"]],
  ["ObjectBucketClaim", { storageClassName: "standard" }, []],
])("a %s with spec %j has no violation, and warnings at %j", (kind, spec, warnings) => {
  expect(evaluateSpec(spec, kind)).toEqual({ violations: [], warnings });
});

test("an expression in one field does not hide a violation in another", () => {
  expect(evaluateSpec({ containers, volumes: expression, priorityClassName: "platinum" })).toMatchObject({
    violations: [{ field: "spec.priorityClassName", requested: "platinum" }],
    warnings: ["spec.volumes"],
  });
});

test("a custom kind in an embedded pod is evaluated only where the pod names it", () => {
  expect(evaluateSpec({ tasks: [{ containers }, { containers, schedulerName: "other" }] }).violations).toMatchObject([
    { field: "spec.tasks[1].schedulerName", requested: "other" },
  ]);
});

test("a bucket claim in an unknown namespace is not undecided", () => {
  expect(evaluateSpec(bucket.spec, bucket.kind, "unknown")).toEqual({ violations: [], warnings: [] });
});

test("no value in an object of unknown kind is an input error", async () => {
  const keys = ["spec", "metadata", "annotations", "volumes", "ephemeral", "priorityClassName", "storageClassNames"];
  const value = fc.anything({ key: fc.constantFrom(...keys), maxDepth: 4 });
  const fields = fc.dictionary(fc.constantFrom(...keys), value);
  await fc.assert(
    fc.property(fields, value, (spec, metadata) => {
      const { violations } = evaluateSpec({ template: { metadata, spec: { ...spec, containers } } });
      expect(violations.filter(({ rule }) => rule === "malformed")).toEqual([]);
    }),
    { seed: 7, numRuns: 300 },
  );
});
