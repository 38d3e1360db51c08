// Compares the usage that a ClassQuota reports with that of a ResourceQuota, for random pods and claims.
import { NAME_LABEL, parseQuantity } from "@classgate/policy";
import { expect, test } from "vitest";
import { type ApiClient, buildPod, expectSuccess, type Json, waitUntil } from "../harness/mod.ts";
import { Random } from "../harness/random.ts";
import { applyQuota, buildSizedClaim, createNamespace, useQuotaSandbox } from "./fixture.ts";

const getSandbox = useQuotaSandbox();

const NAMESPACE_COUNT = 5;
const OBJECTS_PER_NAMESPACE = 10;
const POD_RESOURCES = [
  ...["cpu", "memory", "ephemeral-storage"].flatMap((name) => [`requests.${name}`, `limits.${name}`]),
  "requests.hugepages-2Mi",
  "requests.example.com/gpu",
];
const SIZES = ["1", "1500m", "100Ki", "0.3Gi", "1.500G", "12e6", "129M"];
/** No double holds it. Each namespace has one such claim, since a ResourceQuota cannot store twice as much. */
const LARGE_SIZE = "9007199254740993";
const OVERHEAD = { cpu: "125m", memory: "33Mi" };

function generateRequests(random: Random): Record<string, string> {
  return { cpu: random.pick(["0", "1m", "0.1", "333m", "1.5", "2"]), memory: random.pick(SIZES) };
}

/** Kubernetes 1.38 omits a limit that only some of a pod's containers set, and earlier versions sum it. */
function generateContainer(random: Random, name: string, hasLimits: boolean): Json {
  const devices = {
    ...(random.nextBoolean(20) && { "example.com/gpu": random.pick(["1", "3"]) }),
    ...(random.nextBoolean(20) && { "hugepages-2Mi": random.pick(["2Mi", "8Mi"]) }),
  };
  const requests = { ...generateRequests(random), "ephemeral-storage": random.pick(["1Gi", "250M"]) };
  const limits = hasLimits && { cpu: random.pick(["2", "2500m"]), memory: "2Gi", "ephemeral-storage": "1.5Gi" };
  return { name, image: "example.com/app", resources: { requests, limits: { ...limits, ...devices } } };
}

/**
 * Returns the status of a finished pod, of one that is being resized, or of a new one. Only one container is resized:
 * Kubernetes 1.38 takes the larger of the totals, as Classgate does, and 1.34 sums the larger value of each container.
 */
function generatePodStatus(random: Random, { metadata, spec }: Json): Json {
  if (random.nextBoolean(15)) return { phase: random.pick(["Succeeded", "Failed"]) };
  if (random.nextBoolean(60)) return {};
  const createStatus = ({ name, image, resources }: Json, isResized: boolean): Json => {
    const generateActual = () => ({ ...resources.requests, ...(isResized && generateRequests(random)) });
    return {
      ...{ name, image, imageID: "", ready: true, restartCount: 0 },
      allocatedResources: generateActual(),
      resources: { ...resources, requests: generateActual() },
    };
  };
  const containerStatuses = spec.containers.map((container: Json, index: number) =>
    createStatus(container, index === 0),
  );
  const initContainerStatuses = spec.initContainers?.map((container: Json) => createStatus(container, false));
  const reason = random.pick(["Deferred", "Infeasible"]);
  const condition = { type: "PodResizePending", status: "True", reason, observedGeneration: metadata.generation };
  return { phase: "Running", containerStatuses, initContainerStatuses, conditions: [condition] };
}

async function createRandomPod(api: ApiClient, random: Random, namespace: string): Promise<void> {
  const hasLimits = random.nextBoolean(50);
  const generateContainers = (prefix: string, min: number): Json[] =>
    Array.from({ length: random.nextInteger(min, 3) }, (_, index) =>
      generateContainer(random, `${prefix}-${index}`, hasLimits),
    );
  const spec = {
    priorityClassName: random.pick(["gold", "gold", "silver", "bronze", undefined]),
    containers: generateContainers("app", 1),
    initContainers: generateContainers("init", 0).map((container) => ({
      ...container,
      ...(random.nextBoolean(50) && { restartPolicy: "Always" }),
    })),
    ...(random.nextBoolean(30) && { runtimeClassName: "sandboxed" }),
    ...(random.nextBoolean(25) && { resources: { requests: { cpu: "13", memory: "11Gi" } } }),
  };
  const pod = await expectSuccess(api.create(buildPod(namespace, spec)));
  await expectSuccess(api.patch(pod, { status: generatePodStatus(random, pod) }, { subresource: "status" }));
}

async function createRandomClaim(api: ApiClient, random: Random, namespace: string): Promise<void> {
  const className = random.pick(["fast", "fast", "slow"]);
  const isAnnotated = random.nextBoolean(30);
  const claim = buildSizedClaim(namespace, random.pick(SIZES), isAnnotated ? {} : { storageClassName: className });
  if (isAnnotated) claim.metadata.annotations = { "volume.beta.kubernetes.io/storage-class": className };
  await expectSuccess(api.create(claim));
  const status = random.nextBoolean(40) ? { allocatedResources: { storage: random.pick(SIZES) } } : {};
  await expectSuccess(api.patch(claim, { status }, { subresource: "status" }));
}

/** Returns what a new ResourceQuota reports for each of `names`, by the key of that name. */
async function getNativeUsage(
  api: ApiClient,
  namespace: string,
  names: Record<string, string>,
  scope = {},
): Promise<Json> {
  const hard = Object.fromEntries(Object.values(names).map((name) => [name, "1"]));
  const metadata = { generateName: "reference-", namespace };
  const quota = await expectSuccess(
    api.create({ apiVersion: "v1", kind: "ResourceQuota", metadata, spec: { hard, ...scope } }),
  );
  const used = await waitUntil(async () => (await expectSuccess(api.get(quota))).status.used ?? false);
  return Object.fromEntries(Object.entries(names).map(([key, name]) => [key, used[name]]));
}

const parseAll = (amounts: Json): Json =>
  Object.fromEntries(Object.entries(amounts).map(([name, text]) => [name, parseQuantity(text)]));

test("reports the usage that a ResourceQuota reports", async () => {
  const { api } = getSandbox();
  const runtimeClass = { apiVersion: "node.k8s.io/v1", kind: "RuntimeClass", metadata: { name: "sandboxed" } };
  await expectSuccess(api.apply({ ...runtimeClass, handler: "runsc", overhead: { podFixed: OVERHEAD } }));
  const podNames = { count: "pods", ...Object.fromEntries(POD_RESOURCES.map((name) => [name, name])) };
  // A ResourceQuota with a scope accepts no other standard resource.
  const scopedNames = { count: "pods", "requests.cpu": "requests.cpu", "limits.memory": "limits.memory" };
  const claimNames = {
    count: "fast.storageclass.storage.k8s.io/persistentvolumeclaims",
    "requests.storage": "fast.storageclass.storage.k8s.io/requests.storage",
  };
  const createHard = (names: object) => Object.fromEntries(Object.keys(names).map((name) => [name, "1E"]));
  // Under `warn`, pods without limits are admitted too.
  const quota = await applyQuota(getSandbox(), "differential", {
    groupBy: NAME_LABEL,
    enforcement: "warn",
    priorityClasses: [
      { minValue: 0, hard: createHard(podNames) },
      { names: ["gold", "silver"], hard: createHard(scopedNames) },
    ],
    storageClasses: [{ names: ["fast"], hard: createHard(claimNames) }],
  });
  const scopeSelector = {
    matchExpressions: [{ scopeName: "PriorityClass", operator: "In", values: ["gold", "silver"] }],
  };

  const compareNamespace = async (random: Random): Promise<void> => {
    const namespace = await createNamespace(api, "differential");
    await expectSuccess(api.create(buildSizedClaim(namespace, LARGE_SIZE, { storageClassName: "fast" })));
    for (let index = 0; index < OBJECTS_PER_NAMESPACE; index++)
      await Promise.all([
        createRandomPod(api, random.fork(`pod-${index}`), namespace),
        createRandomClaim(api, random.fork(`claim-${index}`), namespace),
      ]);
    const expected = await Promise.all([
      getNativeUsage(api, namespace, podNames),
      getNativeUsage(api, namespace, scopedNames, { scopeSelector }),
      getNativeUsage(api, namespace, claimNames),
    ]);
    await waitUntil(
      async () => {
        const { usage } = (await expectSuccess(api.get(quota))).status.groups.find(
          ({ name }: Json) => name === namespace,
        );
        expect(usage.map(({ used }: Json) => parseAll(used))).toEqual(expected.map(parseAll));
      },
      { interval: 250 },
    );
  };
  await Promise.all(
    Array.from({ length: NAMESPACE_COUNT }, (_, index) => compareNamespace(new Random(`usage-${index}`))),
  );
});
