import { buildPolicyFromManifests } from "@classgate/policy";
import { expect, test } from "vitest";
import { checkSelectors } from "./selectors.ts";

const key = "kubernetes.io/metadata.name";
const policy = buildPolicyFromManifests([
  { apiVersion: "v1", kind: "Namespace", metadata: { name: "gke-managed-cim" } },
  {
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name: "gke-oil", labels: { "capsule.clastix.io/tenant": "oil" } },
  },
]);
const entry = { name: "classes.classgate.dev", clientConfig: {} };
const annotations = {
  "admissions.enforcer/disabled": "true",
  "classgate.dev/roles": JSON.stringify({ [entry.name]: "creates" }),
  "classgate.dev/entries": JSON.stringify([entry]),
  "classgate.dev/settings": JSON.stringify({
    tenantLabel: policy.tenantLabel,
    excludedNamespaces: [],
    jobKinds: [],
    labelEditors: { users: [], groups: [] },
    observe: false,
    skipWebhook: true,
    nativeDefaults: false,
  }),
};

test.each([
  ["namespaceSelector", { key, operator: "NotIn", values: ["kube-system", "gke-gmp-system", "gke-managed-cim"] }, "ok"],
  ["namespaceSelector", { key, operator: "NotIn", values: ["kube-system", "oil"] }, "error"],
  ["namespaceSelector", { key, operator: "NotIn", values: ["gke-oil"] }, "error"],
  ["namespaceSelector", { key, operator: "In", values: ["kube-system"] }, "error"],
  ["namespaceSelector", { key: "name", operator: "NotIn", values: ["kube-system"] }, "error"],
  ["objectSelector", { key, operator: "NotIn", values: ["kube-system"] }, "error"],
])("a term added to the %s, %j, has the status %s", (selector, term, expected) => {
  const webhooks = [{ ...entry, [selector]: { matchExpressions: [term] } }];
  const diagnoses = checkSelectors([{ metadata: { name: "classgate", annotations }, webhooks }], policy);
  expect(diagnoses.map(({ status }) => status)).toEqual([expected]);
});
