import { buildPolicyFromManifests } from "@classgate/policy";
import { expect, test } from "vitest";
import { QuotaChecker } from "../check/quota-checker.ts";
import { explainQuotas } from "./quotas.ts";

const policy = buildPolicyFromManifests([
  { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } },
  { apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass", metadata: { name: "gold" }, value: 100 },
  {
    apiVersion: "classgate.dev/v1alpha1",
    kind: "ClassQuota",
    metadata: { name: "main" },
    spec: { namespaceSelector: {}, priorityClasses: [{ names: ["gold"], hard: { "requests.cpu": 3 } }] },
  },
]);

test.for([
  ["a container's limit", {}, { limits: { cpu: 2 } }, "allowed"],
  ["a container's limit over the quota", {}, { limits: { cpu: 4 } }, "denied"],
  ["a pod-level limit", { limits: { cpu: 2 } }, {}, "allowed"],
  ["a pod-level limit over the quota", { limits: { cpu: 4 } }, {}, "denied"],
  ["a container's request below a pod-level limit", { limits: { cpu: 4 } }, { requests: { cpu: 1 } }, "allowed"],
])("explain and check derive the same request from %s", async ([, podResources, resources, expected]) => {
  const spec = { priorityClassName: "gold", resources: podResources, containers: [{ name: "app", resources }] };
  const pod = { kind: "Pod", group: "", resource: "pods", object: { spec }, getLocation: () => ({ file: "pod.yaml" }) };
  const [{ result }] = await explainQuotas(pod, [], { policy, namespace: "shop" }, async () => undefined);
  expect(result).toBe(expected);
  expect(new QuotaChecker(policy, 0).checkObject(pod, "shop").length > 0).toBe(expected === "denied");
});
