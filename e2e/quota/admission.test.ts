import { expect, test } from "vitest";
import {
  buildClassPolicy,
  buildClassQuota,
  buildPod,
  createUniqueName,
  expectSuccess,
  type Json,
  waitUntil,
} from "../harness/mod.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";
import {
  applyQuota,
  buildSizedClaim,
  buildSizedPod,
  CASE_LABEL,
  createNamespace,
  expectDenied,
  getLedger,
  readAdmissionCounters,
  resizePod,
  useQuotaSandbox,
  waitForUsage,
} from "./fixture.ts";

const getSandbox = useQuotaSandbox();

test("limits a team across its namespaces, and frees the share of a deleted or finished pod", async () => {
  const { api } = getSandbox();
  const first = await createNamespace(api, "teams", "shop");
  const existing = await expectSuccess(api.create(buildSizedPod(first, "gold", "600m")));
  const quota = await applyQuota(getSandbox(), "teams", {
    priorityClasses: [{ names: ["gold"], hard: { count: 3, "requests.cpu": 1.5 } }],
  });
  await expectSuccess(api.create(buildSizedPod(first, "gold", "900m"), { query: { dryRun: "All" } }));
  expect((await getLedger(api, quota, "shop")).reservations).toEqual({});

  const second = await createNamespace(api, "teams", "shop");
  const pod = await expectSuccess(api.create(buildSizedPod(second, "gold", "600m")));
  const message =
    'ClassQuota "teams" is exceeded for PriorityClass "gold" in group team="shop": requests.cpu: requested 301m, used 1200m, limit 1500m.';
  await expectDenied(api, buildSizedPod(await createNamespace(api, "teams", "shop"), "gold", "301m"), message);
  await expectDenied(api, buildPod(first, { priorityClassName: "gold" }), 'container "app" must set requests.cpu');
  await expectSuccess(api.create(buildSizedPod(await createNamespace(api, "teams", "bank"), "gold", "1500m")));
  await expectDenied(api, buildSizedPod(await createNamespace(api, "teams"), "gold", "2"), "without the label team");

  expect((await resizePod(api, pod, "901m")).body).toMatchObject({
    code: 403,
    message: expect.stringMatching(/requested 301m/),
  });
  await expectSuccess(resizePod(api, pod, "900m"));
  await waitForUsage(api, quota, "shop", { count: "2", "requests.cpu": "1500m" });
  await expectSuccess(api.patch(existing, { status: { phase: "Succeeded" } }, { subresource: "status" }));
  await expectSuccess(api.delete(pod));
  await waitForUsage(api, quota, "shop", { count: "0", "requests.cpu": "0" });

  const metrics = await getSandbox().getReplica("quota").scrapeMetrics();
  const labels = {
    quota: "teams",
    group: "bank",
    class_kind: "PriorityClass",
    classes: "gold",
    resource: "requests.cpu",
  };
  expect(["used", "hard"].map((field) => metrics.getValue(`classgate_quota_${field}`, labels))).toEqual([1.5, 1.5]);
});

test("calls no webhook for a pod of a class that no quota limits", async () => {
  const { api } = getSandbox();
  const namespace = await createNamespace(api, "unlimited");
  await applyQuota(getSandbox(), "unlimited", {
    priorityClasses: [{ minValue: 300, hard: { count: 0 }, overflowClass: "bronze" }],
  });
  const before = await readAdmissionCounters(getSandbox(), "classgate_reviews_total");
  for (const className of ["silver", undefined]) await expectSuccess(api.create(buildSizedPod(namespace, className)));
  await expectSuccess(api.create(buildSizedClaim(namespace, "1Gi", { storageClassName: "fast" })));
  expect(await readAdmissionCounters(getSandbox(), "classgate_reviews_total")).toEqual(before);
});

test("admits a pod that fits without an uncached read, in a namespace that only a quota selects", async () => {
  const sandbox = getSandbox();
  const namespace = await createNamespace(sandbox.api, "cached", "shop");
  await applyQuota(sandbox, "cached", {
    priorityClasses: [{ names: ["gold"], hard: { count: 10 }, overflowClass: "silver" }],
  });
  const before = await readAdmissionCounters(sandbox, "classgate_confirmations_total");
  for (let count = 0; count < 3; count++) await expectSuccess(sandbox.api.create(buildSizedPod(namespace, "gold")));
  expect(await readAdmissionCounters(sandbox, "classgate_confirmations_total")).toEqual(before);
});

test("limits claims and their expansion", async () => {
  const { api } = getSandbox();
  const namespace = await createNamespace(api, "claims", "shop");
  const quota = await applyQuota(getSandbox(), "claims", {
    storageClasses: [{ names: ["fast"], hard: { "requests.storage": "10Gi" } }],
    volumeAttributesClasses: [{ names: ["iops"], hard: { count: 0 } }],
  });
  const volume = {
    apiVersion: "v1",
    kind: "PersistentVolume",
    metadata: { name: namespace },
    spec: {
      storageClassName: "fast",
      accessModes: ["ReadWriteOnce"],
      capacity: { storage: "4Gi" },
      csi: { driver: "example.com", volumeHandle: "a" },
    },
  };
  await expectSuccess(api.create(volume));
  const claim = await expectSuccess(
    api.create(buildSizedClaim(namespace, "4Gi", { storageClassName: "fast", volumeName: namespace })),
  );
  const annotated = buildSizedClaim(namespace, "7Gi", {});
  annotated.metadata.annotations = { "volume.beta.kubernetes.io/storage-class": "fast" };
  await expectDenied(api, annotated, "requests.storage: requested 7Gi, used 4Gi, limit 10Gi");

  await waitUntil(async () => (await expectSuccess(api.get(claim))).status.phase === "Bound");
  const expandClaim = (storage: string) => api.patch(claim, { spec: { resources: { requests: { storage } } } });
  expect((await expandClaim("11Gi")).body).toMatchObject({
    code: 403,
    message: expect.stringMatching(/requested 7Gi, used 4Gi/),
  });
  await expectSuccess(expandClaim("10Gi"));
  await waitForUsage(api, quota, "shop", { "requests.storage": "10Gi" });
});

test("gives a Deployment's further pods the overflowClass, also if a default chose their class", async () => {
  const { api } = getSandbox();
  const namespace = await createNamespace(api, "overflow", "shop");
  const namespaceSelector = { matchLabels: { [CASE_LABEL]: "overflow" } };
  const applyPolicy = (allowed: string[]) =>
    expectSuccess(
      api.apply(buildClassPolicy("overflow", { namespaceSelector, priorityClasses: { allowed, default: "gold" } })),
    );
  await applyPolicy(["gold", "silver", "bronze"]);
  await applyQuota(getSandbox(), "overflow", {
    priorityClasses: [
      { minValue: 300, hard: { count: 2 }, overflowClass: "silver" },
      { names: ["silver"], hard: { count: 3 }, overflowClass: "bronze" },
    ],
  });
  await waitForRoutes(getSandbox());
  const labels = { app: "web" };
  const template = { metadata: { labels }, spec: buildPod(namespace).spec };
  const spec = { replicas: 6, selector: { matchLabels: labels }, template };
  await expectSuccess(
    api.create({ apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web", namespace }, spec }),
  );
  await waitUntil(async () => {
    const { items } = await expectSuccess(api.list("v1", "Pod", namespace));
    expect(items.map(({ spec }: Json) => spec.priority).sort()).toEqual([100, 200, 200, 200, 300, 300]);
  });

  const { body, warnings } = await api.create(buildSizedPod(namespace, "gold"));
  expect(body.spec).toMatchObject({ priorityClassName: "bronze", priority: 100 });
  expect(warnings).toEqual([
    expect.stringMatching(/^This pod gets PriorityClass "bronze"\. ClassQuota "overflow" is exceeded/),
  ]);

  await applyPolicy(["gold", "silver"]);
  await waitForRoutes(getSandbox());
  await expectDenied(
    api,
    buildSizedPod(namespace, "gold"),
    'used 2, limit 2. A new pod gets the overflowClass "silver" only if',
  );
});

test("a pod that one quota denies holds no share of another, and a raised limit applies at once", async () => {
  const { api } = getSandbox();
  const namespace = await createNamespace(api, "outer", "shop");
  const createSpec = (count: number) => ({
    namespaceSelector: { matchLabels: { [CASE_LABEL]: "outer" } },
    groupBy: "team",
    priorityClasses: [{ names: ["gold"], hard: { count } }],
  });
  const [outer] = await Promise.all([
    applyQuota(getSandbox(), "outer", createSpec(5)),
    applyQuota(getSandbox(), "zero", createSpec(0)),
  ]);
  await expectDenied(api, buildSizedPod(namespace, "gold"), 'ClassQuota "zero" is exceeded');
  expect((await getLedger(api, outer, "shop")).reservations).toEqual({});
  await expectSuccess(api.apply(buildClassQuota("zero", createSpec(1))));
  await expectSuccess(api.create(buildSizedPod(namespace, "gold")));
});

test.for([
  ["warn", 1],
  ["audit", 0],
] as const)(
  "admits and counts a pod over the limit under %s",
  { tags: "long" },
  async ([enforcement, warningCount]) => {
    const { api } = getSandbox();
    const namespace = await createNamespace(api, enforcement, "shop");
    const priorityClasses = [{ names: ["gold"], hard: { count: 0 }, overflowClass: "silver" }];
    const quota = await applyQuota(getSandbox(), enforcement, { enforcement, priorityClasses });
    const { body, warnings } = await api.create(buildSizedPod(namespace, "gold"));
    expect(body.spec.priorityClassName).toBe("gold");
    expect(warnings).toEqual(Array(warningCount).fill(expect.stringContaining("requested 1, used 0, limit 0")));
    await waitForUsage(api, quota, "shop", { count: "1" });
  },
);

test("rejects an invalid quota, and lets only label editors change the label of groupBy", async () => {
  const { api } = getSandbox();
  const invalid = buildClassQuota("invalid", {
    namespaceSelector: {},
    priorityClasses: [{ names: ["gold"], hard: { cpu: 1 } }],
  });
  expect((await api.create(invalid)).body).toMatchObject({
    code: 422,
    message: expect.stringMatching(/Unsupported value: "cpu"/),
  });
  expect((await api.get(invalid)).status).toBe(404);

  const name = await createNamespace(api, "guard");
  await applyQuota(getSandbox(), "guard", {
    groupBy: "example.com/cost-center",
    priorityClasses: [{ names: ["gold"], hard: { count: 1 } }],
  });
  const rbac = { apiVersion: "rbac.authorization.k8s.io/v1", metadata: { name } };
  const rules = [{ apiGroups: [""], resources: ["namespaces"], verbs: ["patch"] }];
  await expectSuccess(api.create({ ...rbac, kind: "ClusterRole", rules }));
  const binding = { roleRef: { kind: "ClusterRole", name }, subjects: [{ kind: "User", name: "alice" }] };
  await expectSuccess(api.create({ ...rbac, kind: "ClusterRoleBinding", ...binding }));
  const patch = { metadata: { labels: { "example.com/cost-center": "other" } } };
  await waitUntil(async () => {
    const { body } = await api
      .as("alice")
      .patch({ apiVersion: "v1", kind: "Namespace", metadata: { name } }, patch, { query: { dryRun: "All" } });
    expect(body).toMatchObject({
      code: 403,
      message: expect.stringMatching(/global\.labelEditors.*example\.com\/cost-center/),
    });
  });
});

test.for(["deleted", "Succeeded", "Failed", "past its grace period"])(
  "admits a pod to a full group once another pod is %s",
  { tags: "long" },
  async (state) => {
    const { api } = getSandbox();
    const name = createUniqueName("freed");
    const namespace = await createNamespace(api, name, "shop");
    const quota = await applyQuota(getSandbox(), name, { priorityClasses: [{ names: ["gold"], hard: { count: 1 } }] });
    const pod = buildSizedPod(namespace, "gold");
    if (state === "past its grace period") {
      pod.metadata.finalizers = ["example.com/keep"];
      Object.assign(pod.spec, { nodeName: "absent", terminationGracePeriodSeconds: 1 });
    }
    await expectSuccess(api.create(pod));
    await waitForUsage(api, quota, "shop", { count: "1" });
    await expectDenied(api, buildSizedPod(namespace, "gold"), "requested 1, used 1, limit 1");
    const isPhase = state === "Succeeded" || state === "Failed";
    await expectSuccess(
      isPhase ? api.patch(pod, { status: { phase: state } }, { subresource: "status" }) : api.delete(pod),
    );
    await waitForUsage(api, quota, "shop", { count: "0" });
    await expectSuccess(api.create(buildSizedPod(namespace, "gold")));
  },
);

test("limits the pods of a RuntimeClass, including its overhead", { tags: "long" }, async () => {
  const { api } = getSandbox();
  const namespace = await createNamespace(api, "runtime", "shop");
  const runtimeClass = { apiVersion: "node.k8s.io/v1", kind: "RuntimeClass", metadata: { name: namespace } };
  await expectSuccess(api.create({ ...runtimeClass, handler: "kata", overhead: { podFixed: { cpu: "250m" } } }));
  await applyQuota(getSandbox(), "runtime", { runtimeClasses: [{ names: [namespace], hard: { "requests.cpu": 1 } }] });
  const buildRuntimePod = (cpu: string) => {
    const pod = buildSizedPod(namespace, undefined, cpu);
    return { ...pod, spec: { ...pod.spec, runtimeClassName: namespace } };
  };
  await expectSuccess(api.create(buildRuntimePod("250m")));
  await expectDenied(api, buildRuntimePod("251m"), "requests.cpu: requested 501m, used 500m, limit 1");
  await expectSuccess(api.create(buildRuntimePod("250m")));
  await expectSuccess(api.create(buildSizedPod(namespace, undefined, "2")));
});

test("limits the claims of a VolumeAttributesClass, and frees a deleted claim's share", { tags: "long" }, async () => {
  const { api } = getSandbox();
  const namespace = await createNamespace(api, "attributes", "shop");
  const quota = await applyQuota(getSandbox(), "attributes", {
    volumeAttributesClasses: [{ names: ["iops"], hard: { count: 1 } }],
  });
  const buildClaim = (volumeAttributesClassName: string) =>
    buildSizedClaim(namespace, "1Gi", { storageClassName: "slow", volumeAttributesClassName });
  const limited = await expectSuccess(api.create(buildClaim("iops")));
  const message = 'VolumeAttributesClass "iops" in group team="shop": count: requested 1, used 1, limit 1';
  await expectDenied(api, buildClaim("iops"), message);

  const other = await expectSuccess(api.create(buildClaim("standard")));
  const changeClass = async () => {
    // Only a bound claim can change its class.
    await expectSuccess(api.patch(other, { status: { phase: "Bound" } }, { subresource: "status" }));
    return (await api.patch(other, { spec: { volumeAttributesClassName: "iops" } })).body;
  };
  await waitUntil(async () =>
    expect(await changeClass()).toMatchObject({ code: 403, message: expect.stringContaining(message) }),
  );
  await expectSuccess(api.patch(limited, { metadata: { finalizers: null } }));
  await expectSuccess(api.delete(limited));
  await waitForUsage(api, quota, "shop", { count: "0" });
  await expectSuccess(api.create(buildClaim("iops")));
});

test("counts a node's mirror pod over the limit, and denies a user's imitation", { tags: "long" }, async () => {
  const { api } = getSandbox();
  const namespace = await createNamespace(api, "mirror", "shop");
  const quota = await applyQuota(getSandbox(), "mirror", {
    priorityClasses: [{ names: ["gold"], hard: { count: 0 }, overflowClass: "absent" }],
  });
  await expectSuccess(
    api.create({
      apiVersion: "rbac.authorization.k8s.io/v1",
      kind: "RoleBinding",
      metadata: { name: "nodes", namespace },
      roleRef: { kind: "ClusterRole", name: "system:node" },
      subjects: [{ kind: "Group", name: "system:nodes" }],
    }),
  );
  const node = api.as("system:node:node-1", ["system:nodes"]);
  await waitUntil(() => expectSuccess(node.list("v1", "Pod", namespace)));
  const pod = buildPod(namespace, { priorityClassName: "gold", nodeName: "node-1" });
  pod.metadata.annotations = { "kubernetes.io/config.mirror": "digest" };
  await expectDenied(api, pod, "requested 1, used 0, limit 0");
  const { status, warnings } = await node.create(pod);
  expect([status, warnings]).toEqual([201, [expect.stringContaining("requested 1, used 0, limit 0")]]);
  await waitForUsage(api, quota, "shop", { count: "1" });
});

test("checks a resize that follows an infeasible one", { tags: "long" }, async () => {
  const { api } = getSandbox();
  const namespace = await createNamespace(api, "infeasible", "shop");
  await applyQuota(getSandbox(), "infeasible", { priorityClasses: [{ names: ["gold"], hard: { "requests.cpu": 2 } }] });
  const pod = await expectSuccess(api.create(buildSizedPod(namespace, "gold", "1")));
  // Before Kubernetes 1.34, a kubelet sets no observedGeneration.
  const status = {
    conditions: [{ type: "PodResizePending", status: "True", reason: "Infeasible" }],
    containerStatuses: [{ name: "app", allocatedResources: { cpu: "1" }, resources: { requests: { cpu: "1" } } }],
  };
  await expectSuccess(api.patch(pod, { status }, { subresource: "status" }));
  expect((await resizePod(api, pod, "3")).body).toMatchObject({
    code: 403,
    message: expect.stringContaining("requested 2, used 1, limit 2"),
  });
});
