/** Reviews of every type that admission handles, for one tenant with a rule for each kind. */

import { buildPod, buildTenant, type Json } from "../e2e/harness/mod.ts";
import { createRange } from "../e2e/harness/range.ts";
import { createPodCalls, NAMESPACE_PLACEHOLDER, type ReviewCall, readCapturedPodRequest } from "./reviews.ts";

export const allKindRules = {
  priorityClasses: { default: "silver", allowed: ["gold", "silver"] },
  runtimeClasses: { allowed: ["gvisor"] },
  storageClasses: { default: "fast", allowedRegex: "^ssd-" },
  ingressOptions: { allowedClasses: { default: "public", allowed: ["private"] } },
  gatewayOptions: { allowedClasses: { allowed: ["edge"] } },
  deviceClasses: { allowed: ["small-gpu"] },
  workloadPriorityClasses: { default: "nightly" },
};

function createRequest(api: string, kind: string, object: Json, oldObject?: Json): Json {
  const [resource, version, group = ""] = api.split("/");
  const completeObject = (body: Json) => ({
    kind,
    ...body,
    metadata: { name: "app", namespace: NAMESPACE_PLACEHOLDER, ...body.metadata },
  });
  return {
    ...readCapturedPodRequest(),
    kind: { group, version, kind },
    resource: { group, version, resource },
    operation: oldObject ? "UPDATE" : "CREATE",
    object: completeObject(object),
    oldObject: oldObject ? completeObject(oldObject) : null,
  };
}

const createValidatingCall = (review: Json, expected: Partial<ReviewCall> = {}): ReviewCall => ({
  path: "/validate",
  request: review,
  ...expected,
});
const createMutatingCall = (review: Json, patched: ReviewCall["patched"]): ReviewCall => ({
  path: "/mutate",
  request: review,
  patched,
});

function createClusterQueueCall(groups: number, flavors: number, resources: number): ReviewCall {
  const resourceGroups = createRange(groups, (group) => {
    const coveredResources = createRange(resources, (index) => `example.com/r${group}-${index}`);
    const quotas = coveredResources.map((name) => ({ name, nominalQuota: "36Gi", borrowingLimit: "1.5e3" }));
    return {
      coveredResources,
      flavors: createRange(flavors, (index) => ({ name: `f${group}-${index}`, resources: quotas })),
    };
  });
  const review = createRequest("clusterqueues/v1beta1/kueue.x-k8s.io", "ClusterQueue", {
    spec: { cohort: "all", resourceGroups },
  });
  return { path: "/validate-kueue-x-k8s-io-v1beta1-clusterqueue", request: review };
}

export function createWideCalls(): Record<string, ReviewCall> {
  const { spec } = readCapturedPodRequest().object;
  const createPodRequest = (fields: Json) => createRequest("pods/v1", "Pod", { spec: { ...spec, ...fields } });
  const hugeEnv = createRange(16_000, (index) => ({
    name: `SETTING_${index}`,
    value: `value-${index}-${"x".repeat(20)}`,
  }));
  const createClaimRequest = (fields: Json) =>
    createRequest("persistentvolumeclaims/v1", "PersistentVolumeClaim", { spec: fields });
  const createIngressBody = (name?: string) => ({
    spec: { ingressClassName: name, rules: [{ host: "app.example.com" }] },
  });
  const ingresses = "ingresses/v1/networking.k8s.io";
  const createDeploymentBody = (name: string) => ({
    spec: { template: { spec: { ...spec, priorityClassName: name } } },
  });
  const deployments = "deployments/v1/apps";
  const queuedJob = createRequest("jobs/v1/batch", "Job", {
    metadata: { labels: { "kueue.x-k8s.io/queue-name": "main" } },
    ...createDeploymentBody("gold"),
  });
  const devices = {
    requests: createRange(32, (index) => ({ name: `r${index}`, exactly: { deviceClassName: "small-gpu" } })),
  };
  const createTenantRequest = (rule: Json) =>
    createRequest("tenants/v1beta2/capsule.clastix.io", "Tenant", buildTenant("oil", { priorityClasses: rule }));
  const [defaulting, validating] = createPodCalls();

  return {
    "Pod, defaulted": defaulting,
    "Pod, admitted": validating,
    "Pod, small, with a RuntimeClass": createValidatingCall(
      createRequest("pods/v1", "Pod", buildPod(NAMESPACE_PLACEHOLDER, { runtimeClassName: "gvisor" })),
    ),
    "Pod, 1 MB": createValidatingCall(createPodRequest({ containers: [{ name: "app", env: hugeEnv }] })),
    "Pod, denied": createValidatingCall(createPodRequest({ priorityClassName: "platinum" }), { deniedCode: 403 }),
    "Claim, defaulted": createMutatingCall(createClaimRequest({}), (object) => object.spec.storageClassName === "fast"),
    "Claim, admitted by regex": createValidatingCall(createClaimRequest({ storageClassName: "ssd-west" })),
    "Ingress, defaulted": createMutatingCall(
      createRequest(ingresses, "Ingress", createIngressBody()),
      (object) => object.spec.ingressClassName === "public",
    ),
    "Ingress, updated": createValidatingCall(
      createRequest(ingresses, "Ingress", createIngressBody("private"), createIngressBody("public")),
    ),
    Gateway: createValidatingCall(
      createRequest("gateways/v1/gateway.networking.k8s.io", "Gateway", { spec: { gatewayClassName: "edge" } }),
    ),
    "ResourceClaim, 32 requests": createValidatingCall(
      createRequest("resourceclaims/v1/resource.k8s.io", "ResourceClaim", { spec: { devices } }),
    ),
    "Queued Job, defaulted": createMutatingCall(
      queuedJob,
      (object) => object.metadata.labels["kueue.x-k8s.io/priority-class"] === "nightly",
    ),
    "Deployment, admitted": createValidatingCall(
      createRequest(deployments, "Deployment", createDeploymentBody("gold")),
    ),
    "Deployment, updated and warned": createValidatingCall(
      createRequest(deployments, "Deployment", createDeploymentBody("platinum"), createDeploymentBody("gold")),
      { warned: true },
    ),
    "Tenant, small": createValidatingCall(createTenantRequest(allKindRules.priorityClasses)),
    "Tenant, 1,000 names and a regex": createValidatingCall(
      createTenantRequest({
        allowed: createRange(1000, (index) => `class-${index}`),
        allowedRegex: "^(tier|team)-[a-z]+$",
      }),
    ),
    "Tenant, misspelt": createValidatingCall(createTenantRequest({ alowed: ["gold"], allowedRegex: "(" }), {
      deniedCode: 422,
    }),
    "ClusterQueue, 2 quotas": createClusterQueueCall(1, 1, 2),
    "ClusterQueue, 4,096 quotas": createClusterQueueCall(16, 16, 16),
  };
}
