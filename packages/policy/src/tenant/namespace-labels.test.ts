import { expect, test } from "vitest";
import { createTestCluster } from "../testing/cluster.ts";
import { validateTenant } from "./validate.ts";

const buildSpec = (labels, others = {}) => ({ namespaceOptions: { additionalMetadata: { labels, ...others } } });
const listErrors = (spec, besideCapsule = false) =>
  validateTenant({ metadata: { name: "oil" }, spec }, createTestCluster({}), besideCapsule).errors;

test("valid labels are stored, and the rest of namespaceOptions stays unenforced", () => {
  const labels = { environment: "dev" };
  expect(createTestCluster(buildSpec(labels)).getTenant("oil").namespaceLabels).toEqual(labels);
  expect(listErrors(buildSpec(labels))).toEqual([]);
  expect(listErrors(buildSpec(labels, { annotations: { a: "b" } }))).toMatchObject([
    { field: "spec.namespaceOptions" },
  ]);
});

test.for([
  { "classgate.dev/exempt": "true" },
  { team: "gas" },
  { "kubernetes.io/metadata.name": "kube-system" },
  { environment: "{{ tenant.name }}" },
  { environment: null },
  "environment=dev",
])("the labels %j are invalid, except beside Capsule", (labels) => {
  expect(listErrors(buildSpec(labels))[0].field).toContain("spec.namespaceOptions.additionalMetadata.labels");
  expect(listErrors(buildSpec(labels), true)).toEqual([]);
  expect(createTestCluster(buildSpec(labels)).getTenant("oil").namespaceLabels).toBeNull();
});
