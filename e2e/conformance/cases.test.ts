import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { runClassgate } from "../harness/cli.ts";
import { buildObject, createClasses, getTypeMeta } from "../harness/conformance-cases.ts";
import { testEachCase } from "../harness/each-case.ts";
import { createTenant, expectCreateDenied, expectDenial } from "../harness/expectations.ts";
import { getReviewCount } from "../harness/metrics.ts";
import {
  type ApiClient,
  expectSuccess,
  pipeline,
  runtimes,
  type Sandbox,
  type SandboxOptions,
  startTestSandbox,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { caseStubCrds, clusterQueueStubCrd } from "../harness/stub-crds.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";
import { registerKueueWebhook, registerMutatingWebhook } from "./mutating-webhook.ts";

const INTERNAL = "example.com/internal";
const PUBLIC = "example.com/public";

/** Tests the defaults that the YAML steps cannot express: other webhooks, replacement, CSI drivers and nodes. */
function testDefaults(getSandbox: () => Sandbox): void {
  const createService = (namespace, name, spec = {}) =>
    buildObject("Service", namespace, name, { spec: { type: "LoadBalancer", ...spec } });

  test("a default replaces the load balancer class of an earlier webhook, and not the author's", async () => {
    const { api } = getSandbox();
    const namespace = await createTenant(api, { loadBalancerClasses: { default: INTERNAL } });
    await registerMutatingWebhook(getSandbox(), {
      name: "aws-load-balancer-webhook",
      namespace,
      resources: ["services"],
      createPatch: ({ spec }) => [
        { op: "add", path: "/spec/loadBalancerClass", value: spec.loadBalancerClass ?? PUBLIC },
      ],
    });

    const created = await expectSuccess(api.create(createService(namespace, "created")));
    const applied = await expectSuccess(api.apply(createService(namespace, "applied")));
    const replaced = await expectSuccess(api.replace(createService(namespace, "created")));
    for (const { spec } of [created, applied, replaced]) expect(spec.loadBalancerClass).toBe(INTERNAL);
    await expectCreateDenied(api, createService(namespace, "typed", { loadBalancerClass: PUBLIC }), [PUBLIC]);
  });

  test("a defaulted Service can be replaced from its own manifest", async () => {
    const { api } = getSandbox();
    const service = createService(await createTenant(api, { loadBalancerClasses: { default: INTERNAL } }), "web");
    await expectSuccess(api.create(service));
    expect((await expectSuccess(api.replace(service))).spec.loadBalancerClass).toBe(INTERNAL);
  });

  test("a default VolumeAttributesClass goes only to claims that its driver provisions", async ({ skip }) => {
    const { api } = getSandbox();
    const attributes = { ...getTypeMeta("VolumeAttributesClass"), metadata: { name: "throttled" } };
    skip(!(await api.serves(attributes)), "this Kubernetes serves no VolumeAttributesClass");
    await expectSuccess(api.create({ ...attributes, driverName: "disk.example.com", parameters: { iops: "500" } }));
    await expectSuccess(
      api.create({ ...getTypeMeta("StorageClass"), metadata: { name: "csi" }, provisioner: "disk.example.com" }),
    );
    const namespace = await createTenant(api, {
      storageClasses: { default: "csi", allowed: ["fast", ""] },
      volumeAttributesClasses: { default: "throttled" },
    });

    for (const [name, spec, expected] of [
      ["defaulted", {}, "throttled"],
      ["typed", { storageClassName: "csi" }, "throttled"],
      ["other-driver", { storageClassName: "fast" }, undefined],
      ["no-class", { storageClassName: "" }, undefined],
      ["static", { volumeName: "share" }, undefined],
      ["empty", { volumeAttributesClassName: "" }, ""],
    ]) {
      const claim = buildObject("PersistentVolumeClaim", namespace, name, { spec });
      expect((await expectSuccess(api.create(claim))).spec.volumeAttributesClassName, name).toBe(expected);
      expect((await expectSuccess(api.replace(claim))).spec.volumeAttributesClassName, name).toBe(expected);
    }
  });

  test("a pod is denied if a later webhook removes its default RuntimeClass", async () => {
    const { api } = getSandbox();
    const namespace = await createTenant(api, { runtimeClasses: { default: "gvisor" } });
    await registerMutatingWebhook(getSandbox(), {
      name: "sidecar-injector",
      namespace,
      resources: ["pods"],
      createPatch: () => [{ op: "remove", path: "/spec/runtimeClassName" }],
    });
    await expectCreateDenied(api, buildObject("Pod", namespace, "web"), ["No RuntimeClass is set", "gvisor (default)"]);
  });

  test("a node's mirror pod is admitted unchanged and found by a scan, and another client's is denied", async () => {
    const { api } = getSandbox();
    const namespace = await createTenant(api, { priorityClasses: {}, runtimeClasses: { default: "gvisor" } });
    const rbac = "rbac.authorization.k8s.io";
    await expectSuccess(
      api.create({
        apiVersion: `${rbac}/v1`,
        kind: "RoleBinding",
        metadata: { name: "nodes", namespace },
        roleRef: { apiGroup: rbac, kind: "ClusterRole", name: "system:node" },
        subjects: [{ apiGroup: rbac, kind: "Group", name: "system:nodes" }],
      }),
    );
    const node = api.as("system:node:node-1", ["system:nodes"]);
    await waitUntil(() => expectSuccess(node.list("v1", "Pod", namespace)));
    const pod = buildObject("Pod", namespace, "vip-node-1", {
      metadata: { annotations: { "kubernetes.io/config.mirror": "abc123" } },
      spec: { nodeName: "node-1", priorityClassName: "system-node-critical" },
    });

    await expectCreateDenied(api, pod, ["system-node-critical"]);
    const response = await node.create(pod);
    const { spec } = await expectSuccess(response);
    expect([spec.priorityClassName, spec.runtimeClassName]).toEqual(["system-node-critical", undefined]);
    expect(response.warnings).toEqual([
      expect.stringContaining('"system-node-critical" is not allowed'),
      expect.stringContaining("No RuntimeClass is set"),
    ]);

    const env = { KUBECONFIG: getSandbox().kubeconfig };
    const { stdout } = await runClassgate(["scan", "-n", namespace, "-o", "json"], { env });
    expect(JSON.parse(stdout).violations).toMatchObject([
      { classKind: "PriorityClass", className: "system-node-critical" },
      { classKind: "RuntimeClass", rule: "defaultNotApplied" },
    ]);
  });

  test("a pod that Kueue labels and does not queue skips the webhook", async () => {
    const sandbox = getSandbox();
    const namespace = await createTenant(sandbox.api, { workloadPriorityClasses: { allowed: ["nightly"] } });
    await registerKueueWebhook(sandbox, namespace);
    await waitForRoutes(sandbox);
    const labels = { "kueue.x-k8s.io/priority-class": "default" };

    const reviewCount = await getReviewCount(sandbox);
    expect((await expectSuccess(sandbox.api.create(buildObject("Pod", namespace, "plain")))).metadata.labels).toEqual(
      labels,
    );
    expect(await getReviewCount(sandbox)).toBe(reviewCount);
    await expectCreateDenied(sandbox.api, buildObject("Pod", namespace, "typed", { metadata: { labels } }), [
      "nightly",
    ]);
    expect(await getReviewCount(sandbox)).toBeGreaterThan(reviewCount);
  });
}

const installations = runtimes.flatMap((runtime) => [
  {
    title: `the full installation on ${runtime}`,
    options: { runtime, services: [...pipeline, "tenancy", "routes"] },
    isLong: runtime === "node",
  },
  { title: `compact on ${runtime}`, options: { runtime, presets: ["compact"] }, isLong: true },
]);

for (const { title, options, isLong } of installations) {
  describe(title, { tags: isLong ? ["long"] : [] }, () => testInstallation(options));
}

function testInstallation(options: SandboxOptions): void {
  let sandbox: Sandbox;
  let api: ApiClient;

  beforeAll(async () => {
    sandbox = await startTestSandbox({ ...options, manifests: [...caseStubCrds, clusterQueueStubCrd] });
    api = sandbox.api;
    await createClasses(api);
  });
  afterAll(() => sandbox?.stop());

  testEachCase(() => ({ api, settled: (...args) => waitForCacheSync(sandbox, ...args) }));
  testDefaults(() => sandbox);

  test("a ClusterQueue is defaulted, denied, updated and deleted", async () => {
    const buildClusterQueue = (name, spec) => ({
      apiVersion: "kueue.x-k8s.io/v1beta1",
      kind: "ClusterQueue",
      metadata: { name },
      spec,
    });
    const buildResourceGroups = (nominalQuota) => [
      { coveredResources: ["cpu"], flavors: [{ name: "a", resources: [{ name: "cpu", nominalQuota }] }] },
    ];

    const stored = await expectSuccess(
      api.create(
        buildClusterQueue("main", { queueingStrategy: "StrictFIFO", resourceGroups: buildResourceGroups("4") }),
      ),
    );
    expect(stored.metadata.finalizers).toEqual(["kueue.x-k8s.io/resource-in-use"]);
    expect(stored.spec.preemption).toEqual({ withinClusterQueue: "Never", reclaimWithinCohort: "Never" });

    const { body } = await expectCreateDenied(
      api,
      buildClusterQueue("bad", { cohort: "A", resourceGroups: buildResourceGroups("-1n") }),
      ["spec.cohort"],
      422,
    );
    expect(body.reason).toBe("Invalid");
    expect(body.details.causes).toMatchObject([
      { reason: "FieldValueInvalid", field: "spec.cohort" },
      { reason: "FieldValueInvalid", field: "spec.resourceGroups[0].flavors[0].resources[0].nominalQuota" },
    ]);

    expectDenial(
      await api.patch(stored, { spec: { queueingStrategy: "BestEffortFIFO" } }),
      ["field is immutable"],
      422,
    );
    const updated = await expectSuccess(api.patch(stored, { spec: { cohort: "west", preemption: null } }));
    expect(updated.spec).toEqual({
      cohort: "west",
      queueingStrategy: "StrictFIFO",
      resourceGroups: buildResourceGroups("4"),
    });

    await expectSuccess(api.delete(stored));
    await expectSuccess(api.patch(stored, { metadata: { finalizers: null } }));
    expect((await api.get(stored)).status).toBe(404);
  });
}
