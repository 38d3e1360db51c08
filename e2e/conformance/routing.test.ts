// Which requests reach admission, and which of them an outage stops. Each is sent as a dry run, with admission up
// and then down.

import { defaultJobKinds, governedResources, QUEUE_LABEL, WORKLOAD_PRIORITY_LABEL } from "@classgate/policy";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { buildObject } from "../harness/conformance-cases.ts";
import { createTenant, dryRun, expectCreateDenied, expectDenial } from "../harness/expectations.ts";
import { getReviewCount } from "../harness/metrics.ts";
import {
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  type Sandbox,
  startTestSandbox,
} from "../harness/mod.ts";
import { buildStubCrd, buildStubCrdForKind, caseStubCrds, clusterQueueStubCrd } from "../harness/stub-crds.ts";
import { getConfigurationRef } from "../harness/wait-for-routes.ts";
import { registerKueueWebhook } from "./mutating-webhook.ts";

const trainers = { group: "example.com", versions: ["v1"], resource: "trainers", kind: "Trainer" };
const customJobs = governedResources.filter(({ kueueOnly }) => kueueOnly).map(({ kind }) => buildStubCrdForKind(kind));

const buildLabels = (labels) => ({ metadata: { labels } });
const queued = buildLabels({ [QUEUE_LABEL]: "main" });
const queuedByAnnotation = { metadata: { annotations: { [QUEUE_LABEL]: "main" } } };
const low = buildLabels({ [WORKLOAD_PRIORITY_LABEL]: "low" });
const urgent = buildLabels({ [WORKLOAD_PRIORITY_LABEL]: "urgent" });
const queuedLow = buildLabels({ ...queued.metadata.labels, ...low.metadata.labels });
const edited = buildLabels({ edited: "yes" });
const buildAnnotation = (key, value) => ({ metadata: { annotations: { [key]: value } } });

const { template } = buildObject("Deployment", "", "").spec;
const buildTemplateSpec = (priorityClassName) => ({
  template: { ...template, spec: { ...template.spec, priorityClassName } },
});
const buildEphemeralVolume = (storageClassName) => ({
  name: "scratch",
  ephemeral: {
    volumeClaimTemplate: { spec: { ...buildObject("PersistentVolumeClaim", "", "").spec, storageClassName } },
  },
});
const buildVolumePatch = (volume) => ({ spec: { template: { spec: { volumes: [volume] } } } });
const buildCronJobFields = (name) => ({
  spec: {
    schedule: "0 0 * * *",
    jobTemplate: { spec: { template: { spec: { ...buildTemplateSpec(name).template.spec, restartPolicy: "Never" } } } },
  },
});
const buildDaemonSetFields = (name) => ({
  spec: { selector: { matchLabels: { app: "a" } }, ...buildTemplateSpec(name) },
});
const buildJobSetFields = (...names) => ({
  spec: { replicatedJobs: names.map((name) => ({ template: { spec: buildTemplateSpec(name) } })) },
});
const createRoles = (name) => ({
  spec: { roles: [{ spec: { leaderWorkerTemplate: { workerTemplate: buildTemplateSpec(name).template } } }] },
});
const devices = { devices: { requests: [{ name: "a", exactly: { deviceClassName: "large" } }] } };
const createBuilder = (kind, fields) => (name) => buildObject(kind, "oil", name, fields);
const createTrainerBuilder = (fields) => (name) => ({
  apiVersion: "example.com/v1",
  kind: "Trainer",
  ...fields,
  metadata: { name, namespace: "oil", ...fields.metadata },
});
const buildReplicationController = (name) => ({
  apiVersion: "v1",
  kind: "ReplicationController",
  metadata: { name, namespace: "oil" },
  spec: buildTemplateSpec("gold"),
});
const createServiceBuilder = (spec) => (name) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name, namespace: "oil" },
  spec: { ports: [{ port: 80 }], ...spec },
});
const buildLoadBalancerSpec = (loadBalancerClass) => ({ type: "LoadBalancer", loadBalancerClass });
const buildUnusedPolicy = (name) =>
  buildClassPolicy(name, { namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": "none" } } });
const buildUnusedGrant = (name) =>
  buildClassGrant(name, { namespaces: ["none"], priorityClasses: ["gold"], reason: "A launch" });
const buildClusterQueue = (name) => ({
  apiVersion: "kueue.x-k8s.io/v1beta1",
  kind: "ClusterQueue",
  metadata: { name },
});

// SKIPPED calls no webhook. FAIL_OPEN calls one validating webhook and ignores an outage. FAIL_CLOSED denies in one.
const SKIPPED = { reviews: 0, failsClosed: false };
const UNVALIDATED = { ...SKIPPED };
const FAIL_OPEN = { reviews: 1, failsClosed: false };
const FAIL_CLOSED = { reviews: 1, failsClosed: true };
const WARNED = { ...FAIL_OPEN, warned: true };
const DENIED = { ...FAIL_CLOSED, denied: true };

const creates = [
  ["a pod", createBuilder("Pod"), FAIL_CLOSED],
  ["a queued pod", createBuilder("Pod", queuedLow), FAIL_CLOSED],
  [
    "a pod with a forbidden ephemeral volume",
    createBuilder("Pod", { spec: { volumes: [buildEphemeralVolume("vault")] } }),
    { ...FAIL_CLOSED, warned: true },
  ],
  ["a pod outside any tenant", (name) => buildPod("default", {}, name), SKIPPED],
  ["a pod in kube-system", (name) => buildPod("kube-system", {}, name), SKIPPED],
  ["a pod in Classgate's namespace", (name) => buildPod("classgate", {}, name), SKIPPED],
  ["a ResourceClaimTemplate", createBuilder("ResourceClaimTemplate", { spec: { spec: devices } }), DENIED],
  ["a Service", createServiceBuilder(), SKIPPED],
  ["a LoadBalancer", createServiceBuilder(buildLoadBalancerSpec("example.com/public")), DENIED],
  ["a ConfigMap", (name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name, namespace: "oil" } }), SKIPPED],
  ["an administrator's namespace", (name) => buildNamespace(name, "oil"), SKIPPED],
  ["a Tenant", buildTenant, FAIL_CLOSED],
  ["a ClassPolicy", buildUnusedPolicy, FAIL_CLOSED],
  ["a ClassGrant", buildUnusedGrant, FAIL_CLOSED],
  ["a Deployment", createBuilder("Deployment", { spec: buildTemplateSpec("gold") }), WARNED],
  ["a DaemonSet", createBuilder("DaemonSet", buildDaemonSetFields("gold")), WARNED],
  ["a ReplicaSet", createBuilder("ReplicaSet", buildDaemonSetFields("gold")), WARNED],
  ["a CronJob", createBuilder("CronJob", buildCronJobFields("gold")), WARNED],
  [
    "a DaemonSet with a workload priority",
    createBuilder("DaemonSet", { ...urgent, ...buildDaemonSetFields() }),
    FAIL_OPEN,
  ],
  ["a queued CronJob", createBuilder("CronJob", { ...queued, ...buildCronJobFields("gold") }), DENIED],
  ["a queued Job", createBuilder("Job", queued), FAIL_CLOSED],
  ["a Job with a workload priority", createBuilder("Job", low), FAIL_CLOSED],
  ["a Job with both labels", createBuilder("Job", queuedLow), FAIL_CLOSED],
  ["a JobSet outside any queue", createBuilder("JobSet", buildJobSetFields("gold")), UNVALIDATED],
  ["a ReplicationController", buildReplicationController, WARNED],
  [
    "a JobSet queued by annotation",
    createBuilder("JobSet", { ...queuedByAnnotation, ...buildJobSetFields("gold") }),
    DENIED,
  ],
  ["a Job outside any queue", createBuilder("Job"), FAIL_OPEN],
  ["a Job queued by annotation", createBuilder("Job", queuedByAnnotation), FAIL_CLOSED],
  ["a queued JobSet", createBuilder("JobSet", { ...queued, ...buildJobSetFields("gold") }), DENIED],
  ["a queued DisaggregatedSet", createBuilder("DisaggregatedSet", { ...queued, ...createRoles("gold") }), DENIED],
  ["a RayJob with a workload priority", createBuilder("RayJob", urgent), DENIED],
  ["a job of a listed custom kind", createTrainerBuilder(urgent), DENIED],
];

const queuedJobSet = createBuilder("JobSet", { ...queued, ...buildJobSetFields("silver") });
const pyTorchJob = createBuilder("PyTorchJob", {
  ...queued,
  spec: { pytorchReplicaSpecs: { Master: buildTemplateSpec("silver") } },
});
const ingress = createBuilder("Ingress", { spec: { ingressClassName: "public" } });
const gateway = createBuilder("Gateway", { spec: { gatewayClassName: "edge" } });
const claim = createBuilder("PersistentVolumeClaim", { spec: { storageClassName: "fast" } });

const updates = [
  ["a pod's labels", createBuilder("Pod"), edited, SKIPPED],
  ["a queued pod's labels", createBuilder("Pod", queuedLow), edited, SKIPPED],
  ["a queued pod's spec", createBuilder("Pod", queuedLow), { spec: { activeDeadlineSeconds: 9 } }, SKIPPED],
  ["a queued pod's status", createBuilder("Pod", queuedLow), { status: { phase: "Running" } }, SKIPPED, "status"],
  ["a pod's workload priority, through its status", createBuilder("Pod"), urgent, DENIED, "status"],
  ["a claim's finalizers", claim, { metadata: { finalizers: null } }, SKIPPED],
  [
    "a claim's class, through its status",
    claim,
    buildAnnotation("volume.beta.kubernetes.io/storage-class", "vault"),
    DENIED,
    "status",
  ],
  ["an Ingress's annotations", ingress, buildAnnotation("note", "a"), SKIPPED],
  [
    "an Ingress's status",
    ingress,
    { status: { loadBalancer: { ingress: [{ hostname: "example.com" }] } } },
    SKIPPED,
    "status",
  ],
  ["an Ingress's class", ingress, { spec: { ingressClassName: "private" } }, FAIL_CLOSED],
  ["a Service's type", createServiceBuilder(), { spec: { type: "NodePort" } }, SKIPPED],
  ["a Service that becomes a LoadBalancer", createServiceBuilder(), { spec: buildLoadBalancerSpec() }, FAIL_CLOSED],
  [
    "a LoadBalancer's ports",
    createServiceBuilder(buildLoadBalancerSpec()),
    { spec: { ports: [{ port: 81 }] } },
    SKIPPED,
  ],
  ["a Gateway's listeners", gateway, { spec: { listeners: [] } }, SKIPPED],
  ["a Gateway's class", gateway, { spec: { gatewayClassName: "core" } }, FAIL_CLOSED],
  ["a Deployment's replicas", createBuilder("Deployment"), { spec: { replicas: 2 } }, SKIPPED],
  [
    "a Deployment's plain volumes",
    createBuilder("Deployment"),
    buildVolumePatch({ name: "a", emptyDir: {} }),
    FAIL_OPEN,
  ],
  [
    "the template of a Deployment that breaks a rule",
    createBuilder("Deployment", { spec: buildTemplateSpec("gold") }),
    { spec: { template: edited } },
    WARNED,
  ],
  [
    "a CronJob's schedule",
    createBuilder("CronJob", buildCronJobFields("gold")),
    { spec: { schedule: "1 1 * * *" } },
    SKIPPED,
  ],
  ["a Deployment's status", createBuilder("Deployment"), { status: { replicas: 1 } }, SKIPPED, "status"],
  ["a Job that joins a queue by annotation", createBuilder("Job"), queuedByAnnotation, FAIL_CLOSED],
  ["a pod that joins a queue", createBuilder("Pod"), queued, SKIPPED],
  ["a pod with a workload priority that joins a queue", createBuilder("Pod", low), queued, FAIL_CLOSED],
  [
    "a Deployment's ephemeral volumes",
    createBuilder("Deployment"),
    buildVolumePatch(buildEphemeralVolume("vault")),
    WARNED,
  ],
  ["a CronJob's class", createBuilder("CronJob", buildCronJobFields("silver")), buildCronJobFields("gold"), WARNED],
  [
    "a queued Deployment's volumes",
    createBuilder("Deployment", queuedLow),
    buildVolumePatch(buildEphemeralVolume("vault")),
    WARNED,
  ],
  ["a queued Deployment's class", createBuilder("Deployment", queuedLow), { spec: buildTemplateSpec("gold") }, DENIED],
  [
    "a Deployment's class and workload priority",
    createBuilder("Deployment"),
    { ...low, spec: buildTemplateSpec("gold") },
    { ...FAIL_CLOSED, warned: true },
  ],
  ["a queued Job's suspension", createBuilder("Job", queuedLow), { spec: { suspend: false } }, SKIPPED],
  ["a Job that joins a queue", createBuilder("Job", low), queued, FAIL_CLOSED],
  ["a Job that leaves its queue", createBuilder("Job", queuedLow), buildLabels({ [QUEUE_LABEL]: null }), SKIPPED],
  [
    "a Job that leaves its queue for a new priority",
    createBuilder("Job", queuedLow),
    buildLabels({ [QUEUE_LABEL]: null, ...urgent.metadata.labels }),
    DENIED,
  ],
  ["a queued JobSet's suspension", queuedJobSet, { spec: { suspend: false } }, SKIPPED],
  ["a queued JobSet that gains a job of the same class", queuedJobSet, buildJobSetFields("silver", "silver"), SKIPPED],
  ["a queued JobSet that gains a job of another class", queuedJobSet, buildJobSetFields("silver", "gold"), DENIED],
  ["a queued DisaggregatedSet's roles", createBuilder("DisaggregatedSet", queued), createRoles("gold"), DENIED],
  [
    "a queued RayCluster's workers",
    createBuilder("RayCluster", queued),
    { spec: { workerGroupSpecs: [buildTemplateSpec("gold")] } },
    DENIED,
  ],
  ["a queued PyTorchJob's suspension", pyTorchJob, { spec: { runPolicy: { suspend: false } } }, SKIPPED],
  [
    "a queued PyTorchJob's workers",
    pyTorchJob,
    { spec: { pytorchReplicaSpecs: { Worker: buildTemplateSpec("gold") } } },
    DENIED,
  ],
  [
    "a queued MPIJob's scheduling policy",
    createBuilder("MPIJob", queued),
    { spec: { runPolicy: { schedulingPolicy: { priorityClass: "gold" } } } },
    DENIED,
  ],
  ["a custom job's labels", createTrainerBuilder({ ...queued, spec: buildTemplateSpec("silver") }), edited, SKIPPED],
  [
    "a custom job's template",
    createTrainerBuilder({ ...queued, spec: buildTemplateSpec("silver") }),
    { spec: buildTemplateSpec("gold") },
    DENIED,
  ],
  ["a Tenant's labels", buildTenant, edited, FAIL_OPEN],
  ["a Tenant's labels and rules", buildTenant, { ...edited, spec: { runtimeClasses: {} } }, FAIL_CLOSED],
  ["a Tenant's finalizers", buildTenant, { metadata: { finalizers: ["example.com/hold"] } }, SKIPPED],
  ["a Tenant's status", buildTenant, { status: { size: 1 } }, SKIPPED, "status"],
  ["a Tenant's rules", buildTenant, { spec: { runtimeClasses: {} } }, FAIL_CLOSED],
  ["a ClassPolicy's labels", buildUnusedPolicy, edited, SKIPPED],
  ["a ClassPolicy's status", buildUnusedPolicy, { status: { observedGeneration: 1 } }, SKIPPED, "status"],
  ["a ClassPolicy's weight", buildUnusedPolicy, { spec: { weight: 5 } }, FAIL_CLOSED],
  ["a ClassGrant's expiry", buildUnusedGrant, { spec: { expires: "2100-01-01T00:00:00Z" } }, FAIL_CLOSED],
  ["a ClusterQueue's finalizers", buildClusterQueue, { metadata: { finalizers: null } }, SKIPPED],
  ["a namespace's labels", (name) => buildNamespace(name, "oil"), edited, FAIL_OPEN],
];

const deletions = [
  ["a pod", createBuilder("Pod"), SKIPPED],
  ["a Tenant", buildTenant, FAIL_CLOSED],
  ["a ClassPolicy", buildUnusedPolicy, FAIL_OPEN],
  ["a ClassGrant", buildUnusedGrant, FAIL_OPEN],
  ["a PriorityClass", buildPriorityClass, FAIL_OPEN],
];

let sandbox: Sandbox;
const requests = [
  ...creates.map(([description, build, route], index) => [
    `creating ${description}`,
    route,
    () => sandbox.api.create(build(`new-${index}`), dryRun),
  ]),
  ...updates.map(([description, build, patch, route, subresource], index) => [
    `updating ${description}`,
    route,
    () => sandbox.api.patch(build(`old-${index}`), patch, { ...dryRun, subresource }),
  ]),
  ...deletions.map(([description, build, route]) => [
    `deleting ${description}`,
    route,
    () => sandbox.api.delete(build("to-delete"), dryRun),
  ]),
];

beforeAll(async () => {
  const jobKinds = [...defaultJobKinds, trainers].map(({ group, versions, resource }) => ({
    group,
    version: versions[0],
    resource,
  }));
  const manifests = [...caseStubCrds, ...customJobs, clusterQueueStubCrd, buildStubCrd(trainers, "Namespaced")];
  sandbox = await startTestSandbox({ manifests, values: { global: { jobKinds } } });
  const { api } = sandbox;
  const rules = {
    priorityClasses: { allowed: ["silver"] },
    storageClasses: { allowed: ["fast"] },
    deviceClasses: {},
    loadBalancerClasses: { default: "example.com/private" },
    workloadPriorityClasses: { allowed: ["low"] },
  };
  for (const object of [
    buildPriorityClass("silver"),
    buildPriorityClass("gold"),
    buildTenant("oil", rules),
    buildNamespace("oil", "oil"),
  ])
    await expectSuccess(api.create(object));
  for (const name of ["kube-system", "classgate"])
    await expectSuccess(api.patch(buildNamespace(name), buildNamespace(name, "oil")));
  for (const [index, [, build]] of updates.entries()) await expectSuccess(api.create(build(`old-${index}`)));
  for (const [, build] of deletions) await expectSuccess(api.create(build("to-delete")));
});
afterAll(() => sandbox?.stop());

test("the chart's conditions, which are copied for each policy's selector, stay short", async () => {
  const { webhooks } = await expectSuccess(sandbox.api.get(getConfigurationRef("validating")));
  const conditions = webhooks.flatMap(({ matchConditions = [] }) => matchConditions.map((it) => it.expression));
  expect(conditions.length).toBeGreaterThan(5);
  expect(conditions.join("").length).toBeLessThan(12_000);
});

describe("with admission up", () => {
  async function getReviewCounts() {
    const metrics = await sandbox.getReplica("admission").scrapeMetrics();
    return [
      metrics.getValue("classgate_reviews_total", { webhook: "validate" }),
      metrics.getValue("classgate_reviews_total"),
    ];
  }

  test.for(requests)("%s is routed as %j", async ([, route, send]) => {
    const [validatedBefore, allBefore] = await getReviewCounts();
    const response = await send();
    const [validated, all] = await getReviewCounts();
    if (route.denied) expectDenial(response, ['is not allowed for tenant "oil"']);
    else await expectSuccess(response);
    expect(response.warnings.filter((text) => text.includes("is not allowed"))).toHaveLength(route.warned ? 1 : 0);
    expect(route === SKIPPED ? all - allBefore : validated - validatedBefore).toBe(route.reviews);
  });
});

test("a Job that Kueue's later webhook queues gets the tenant's defaults, and an explicit class is still evaluated", async () => {
  const { api } = sandbox;
  for (const [name, value] of Object.entries({ default: 500, nightly: 10 })) {
    await expectSuccess(
      api.create({ apiVersion: "kueue.x-k8s.io/v1beta2", kind: "WorkloadPriorityClass", metadata: { name }, value }),
    );
  }
  const sun = await createTenant(api, {
    workloadPriorityClasses: { allowed: ["nightly"], default: "nightly" },
    priorityClasses: { default: "silver" },
  });
  await registerKueueWebhook(sandbox, sun, { [QUEUE_LABEL]: "default" });

  for (const [name, fields, queue] of [
    ["plain", {}, "default"],
    ["queued", queued, "main"],
    ["annotated", queuedByAnnotation, "default"],
  ]) {
    const { metadata, spec } = await expectSuccess(api.create(buildObject("Job", sun, name, fields)));
    expect(metadata.labels, name).toMatchObject({ [QUEUE_LABEL]: queue, [WORKLOAD_PRIORITY_LABEL]: "nightly" });
    expect(spec.template.spec.priorityClassName, name).toBe("silver");
  }
  const typed = buildObject("Job", sun, "typed", buildLabels({ [WORKLOAD_PRIORITY_LABEL]: "default" }));
  await expectCreateDenied(api, typed, ['"default" is not allowed', "nightly"]);
});

test.for(["Pod", "Job", "Deployment", "StatefulSet"])(
  "the label that Kueue adds to a %s is not evaluated until the object joins a queue",
  async (kind) => {
    const { api } = sandbox;
    const name = await createTenant(api, { workloadPriorityClasses: { allowed: ["low"] } });
    const older = await expectSuccess(api.create(buildObject(kind, name, "older")));
    await registerKueueWebhook(sandbox, name);

    const created = await expectSuccess(api.create(buildObject(kind, name, "created")));
    const reviewCount = await getReviewCount(sandbox);
    const updated = await expectSuccess(api.patch(older, edited, dryRun));
    expect(await getReviewCount(sandbox)).toBe(reviewCount);
    for (const { metadata } of [created, updated]) expect(metadata.labels[WORKLOAD_PRIORITY_LABEL]).toBe("default");

    for (const patch of [queued, queuedByAnnotation])
      expectDenial(await api.patch(created, patch), ['"default" is not allowed']);
    for (const managedFields of [[{}], older.metadata.managedFields]) {
      const forged = { metadata: { ...urgent.metadata, managedFields } };
      expectDenial(await api.patch(created, forged), ['"urgent" is not allowed']);
    }
    const { metadata } = await expectSuccess(api.get(created));
    expect([metadata.labels, metadata.annotations?.[QUEUE_LABEL]]).toEqual([created.metadata.labels, undefined]);
  },
);

test("updates through pods/dynamic are validated wherever those through pods/status are", async () => {
  const { webhooks } = await expectSuccess(sandbox.api.get(getConfigurationRef("validating")));
  const rules = webhooks.flatMap(({ rules }) => rules).filter(({ resources }) => resources.includes("pods/status"));
  expect(rules.length).toBeGreaterThan(0);
  for (const { resources } of rules) expect(resources).toContain("pods/dynamic");
});

describe("with admission down", () => {
  beforeAll(async () => {
    await sandbox.getReplica("admission").kill();
    return () => sandbox.getReplica("admission").start();
  });

  test.for(requests)("%s is routed as %j", async ([, route, send]) => {
    const response = await send();
    if (route.failsClosed)
      expect(response).toMatchObject({
        status: 500,
        body: { message: expect.stringContaining("failed calling webhook") },
      });
    else await expectSuccess(response);
  });
});
