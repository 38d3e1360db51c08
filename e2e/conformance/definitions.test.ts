/** @module-tag long */
import { afterAll, beforeAll, expect, test } from "vitest";
import { createTenant, dryRun, expectCreateDenied, expectDenial } from "../harness/expectations.ts";
import {
  buildClassDefinition,
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildTenant,
  createUniqueName,
  expectSuccess,
  type Json,
  type Manifest,
  pipeline,
  type Sandbox,
  startTestSandbox,
  waitUntil,
} from "../harness/mod.ts";
import { buildStubCrd } from "../harness/stub-crds.ts";
import { getReport, waitForRoutes } from "../harness/wait-for-routes.ts";
import { getWebhookCallCount } from "../routes/agreement.ts";

let sandbox: Sandbox;

beforeAll(async () => {
  sandbox = await startTestSandbox({ services: [...pipeline, "routes", "tenancy"], controllers: true, proxy: true });
});
afterAll(() => sandbox?.stop());

/** Returns the objects of a project whose Orders name its cluster-scoped Issuers, in an API group of its own. */
function buildProject() {
  const name = createUniqueName("issuers");
  const group = `${name}.example.com`;
  const apiVersion = `${group}/v1`;
  const reference = { path: "spec.ref.name", when: { field: "kind", equals: "Issuer", default: "Issuer" } };
  return {
    name,
    group,
    classCrd: buildStubCrd({ group, versions: ["v1"], resource: "issuers", kind: "Issuer" }, "Cluster"),
    referrerCrd: buildStubCrd({ group, versions: ["v1"], resource: "orders", kind: "Order" }, "Namespaced"),
    definition: buildClassDefinition(name, {
      kind: `Issuer${name.slice(-8)}`,
      classResource: { group, resource: "issuers" },
      references: [{ resource: { group, resource: "orders" }, ...reference, defaultable: true }],
    }),
    role: {
      apiVersion: "rbac.authorization.k8s.io/v1",
      kind: "ClusterRole",
      metadata: { name, labels: { "classgate.dev/aggregate-to-reader": "true" } },
      rules: [{ apiGroups: [group], resources: ["issuers", "orders"], verbs: ["get", "list", "watch"] }],
    },
    selectorBlocks: { customClasses: { [name]: { allowed: ["listed"], matchLabels: { audience: "tenants" } } } },
    buildIssuer: (issuer: string): Manifest => ({
      apiVersion,
      kind: "Issuer",
      metadata: { name: issuer, labels: { audience: "tenants" } },
    }),
    buildOrder: (namespace: string, issuer?: string): Manifest => ({
      apiVersion,
      kind: "Order",
      metadata: { name: createUniqueName("order"), namespace },
      spec: { ref: { name: issuer } },
    }),
  };
}

async function createAll(...objects: Manifest[]): Promise<void> {
  for (const object of objects) await expectSuccess(sandbox.api.create(object));
  for (const { kind, spec } of objects as Json[])
    if (kind === "CustomResourceDefinition")
      await waitUntil(async () => (await sandbox.api.request("GET", `/apis/${spec.group}/v1/${spec.names.plural}`)).ok);
}

function waitForCondition(object: Manifest, type: string, reason: string): Promise<Json> {
  const findCondition = async (): Promise<Json> => {
    const { status } = await expectSuccess(sandbox.api.get(object));
    return (
      status?.conditions.find((condition: Json) => condition.type === type && condition.reason === reason) ?? false
    );
  };
  return waitUntil(findCondition, { what: `${type} with the reason ${reason}` });
}

test("governs creates and updates of a custom resource, with no call for an allowed name", async () => {
  const { api } = sandbox;
  const { name, classCrd, referrerCrd, definition, role, buildIssuer, buildOrder } = buildProject();
  await createAll(classCrd, referrerCrd, role, definition);
  await createAll(buildIssuer("shared"), buildIssuer("public"));
  const namespace = createUniqueName("shop");
  const policy = buildClassPolicy(namespace, {
    namespaceSelector: { matchLabels: { team: namespace } },
    customClasses: { [name]: { matchLabels: { audience: "tenants" }, default: "shared" } },
  });
  await createAll(policy, buildNamespace(namespace, undefined, { team: namespace }));
  await waitForCondition(definition, "Readable", "Allowed");
  await waitForCondition(definition, "Ready", "Reconciled");
  await waitForRoutes(sandbox);

  const order = buildOrder(namespace, "public");
  const callCount = await getWebhookCallCount(sandbox);
  await expectSuccess(api.create(order));
  await expectSuccess(api.patch(order, { spec: { ref: { name: "shared" } } }));
  await expectSuccess(api.patch(order, { spec: { ref: { name: "private", kind: "Local" } } }));
  expect(await getWebhookCallCount(sandbox)).toBe(callCount);

  await expectCreateDenied(api, buildOrder(namespace, "private"), ["(spec.ref.name)", "public, shared (default)"]);
  expectDenial(await api.patch(order, { spec: { ref: { kind: "Issuer" } } }), ['"private" is not allowed']);
  expect((await expectSuccess(api.create(buildOrder(namespace)))).spec.ref.name).toBe("shared");
  // A class or a grant works on the first try.
  await createAll(buildIssuer("new"), buildOrder(namespace, "new"));
  const grant = buildClassGrant(namespace, {
    namespaces: [namespace],
    customClasses: { [name]: ["private"] },
    reason: "A test",
  });
  await createAll(grant, buildOrder(namespace, "private"));

  expect((await api.delete(buildIssuer("shared"))).warnings).toEqual([expect.stringContaining("is the default of")]);
  expectDenial(await api.delete(definition), [`is used by ClassPolicy "${namespace}"`]);
  await expectSuccess(api.delete(policy));
  await expectSuccess(api.delete(definition));
});

test("defaults a pod's scheduler unless an apply typed it, and warns about templates", async () => {
  const { api } = sandbox;
  const references = [{ resource: { group: "", resource: "pods" }, path: "spec.schedulerName", defaultable: true }];
  await createAll(
    buildClassDefinition("schedulers", { kind: "Scheduler", clusterDefault: "default-scheduler", references }),
  );
  const block = { allowed: ["default-scheduler"], default: "volcano" };
  const namespace = await createTenant(
    api,
    {},
    { "classgate.dev/classes": JSON.stringify({ customClasses: { schedulers: block } }) },
  );
  await waitForRoutes(sandbox);
  await waitUntil(() =>
    expectSuccess(api.get({ apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "default", namespace } })),
  );

  const isNative = (await getReport(api))?.nativeDefaults === "on";
  await waitUntil(async () => {
    const callCount = await getWebhookCallCount(sandbox);
    expect((await expectSuccess(api.create(buildPod(namespace)))).spec.schedulerName).toBe("volcano");
    // The API server takes up to a second to load a native default.
    return !isNative || (await getWebhookCallCount(sandbox)) === callCount;
  });
  expect((await expectSuccess(api.apply(buildPod(namespace)))).spec.schedulerName).toBe("volcano");
  const typed = buildPod(namespace, { schedulerName: "default-scheduler" });
  expect((await expectSuccess(api.apply(typed))).spec.schedulerName).toBe("default-scheduler");
  const annotations = { "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(typed) };
  const applied = { ...typed, metadata: { name: "applied", namespace, annotations } };
  expect((await expectSuccess(api.create(applied))).spec.schedulerName).toBe("default-scheduler");
  const { spec } = buildPod(namespace, { schedulerName: "kai", restartPolicy: "Never" });
  await expectCreateDenied(api, buildPod(namespace, spec as object), ['Scheduler "kai" is not allowed']);
  const job = { apiVersion: "batch/v1", kind: "Job", metadata: { name: "a", namespace }, spec: { template: { spec } } };
  expect((await api.create(job, dryRun)).warnings).toEqual([
    expect.stringContaining("spec.template.spec.schedulerName"),
  ]);
  await waitUntil(async () => {
    const { status } = await expectSuccess(api.get(buildTenant(namespace)));
    expect(status.classes.customClasses).toEqual({
      schedulers: { allowed: ["default-scheduler", "volcano"], default: "volcano" },
    });
    return true;
  });
});

test("denies a malformed definition, and one whose resources have the wrong scope", async () => {
  const { group, classCrd, referrerCrd } = buildProject();
  await createAll(classCrd, referrerCrd);
  const buildDefinition = (resource: string, path: string, spec = {}): Manifest =>
    buildClassDefinition("invalid", {
      kind: "Invalid",
      references: [{ resource: { group, resource }, path }],
      ...spec,
    });
  const cases: [Manifest, string[]][] = [
    [buildDefinition("orders", "spec.items[0]"), ["spec.references[0].path", "at character 12"]],
    [buildDefinition("issuers", "spec.name"), ["spec.references[0].resource", "is cluster-scoped"]],
    [buildDefinition("orders", "spec.name", { classResource: { group, resource: "orders" } }), ["is namespaced"]],
  ];
  for (const [definition, substrings] of cases) await expectCreateDenied(sandbox.api, definition, substrings, 422);
});

test("a definition applies to CRDs that are installed later, or removed and installed again", async () => {
  const { api } = sandbox;
  const { classCrd, referrerCrd, definition, role, selectorBlocks, buildIssuer, buildOrder } = buildProject();
  await createAll(role, definition);
  const namespace = await createTenant(api, selectorBlocks);
  expect((await waitForCondition(definition, "Ready", "Reconciled")).message).toContain("does not serve issuers.");
  await waitForCondition(definition, "Readable", "Allowed");
  await waitForRoutes(sandbox);
  for (const [present, absent] of [
    ["first", "second"],
    ["second", "first"],
  ] as const) {
    await createAll(classCrd, referrerCrd);
    await createAll(buildIssuer(present), buildOrder(namespace, present));
    await waitForRoutes(sandbox);
    await expectCreateDenied(api, buildOrder(namespace, absent), ["No such class exists"]);
    for (const crd of [classCrd, referrerCrd]) {
      await expectSuccess(api.delete(crd));
      await waitUntil(async () => (await api.get(crd)).status === 404);
    }
  }
});

test("without the right to list classes, a list works and the status names the right", async () => {
  const { api } = sandbox;
  const { name, group, classCrd, referrerCrd, definition, role, selectorBlocks, buildIssuer, buildOrder } =
    buildProject();
  const tenant = buildTenant(name, selectorBlocks);
  expect((await api.create(tenant)).warnings).toEqual([expect.stringContaining(`"${name}" does not exist`)]);
  await waitForCondition(tenant, "Ready", "DefinitionMissing");
  await createAll(classCrd, referrerCrd, definition, buildNamespace(name, name));
  await createAll(buildIssuer("shared"));
  await waitForCondition(tenant, "Ready", "Reconciled");
  expect((await waitForCondition(definition, "Ready", "RightMissing")).message).toContain(`list issuers.${group}`);
  expect((await waitForCondition(definition, "Readable", "RightMissing")).message).toContain(`list orders.${group}`);
  await sandbox.waitForAdmissionConfig();
  await createAll(buildOrder(name, "listed"));
  await expectCreateDenied(api, buildOrder(name, "shared"), ['"shared" is not allowed']);

  await createAll(role);
  await waitForCondition(definition, "Ready", "Reconciled");
  await createAll(buildOrder(name, "shared"));
});

test("denies a name that the ephemeralcontainers subresource adds to a pod", async () => {
  const { api } = sandbox;
  const references = [{ resource: { group: "", resource: "pods" }, path: "spec.ephemeralContainers[].image" }];
  await createAll(buildClassDefinition("debug-images", { kind: "DebugImage", references }));
  const namespace = await createTenant(api, { customClasses: { "debug-images": { allowed: ["busybox"] } } });
  await waitForRoutes(sandbox);
  const pod = await expectSuccess(api.create(buildPod(namespace)));
  const path = `/api/v1/namespaces/${namespace}/pods/${pod.metadata.name}/ephemeralcontainers`;
  const addContainer = (image: string) =>
    api.request(
      "PATCH",
      path,
      { spec: { ephemeralContainers: [{ name: "debug", image }] } },
      "application/merge-patch+json",
    );

  expectDenial(await addContainer("netshoot"), ['"netshoot" is not allowed']);
  expect((await expectSuccess(api.get(pod))).spec.ephemeralContainers).toBeUndefined();
  await expectSuccess(addContainer("busybox"));
});

test("a class API that hangs makes only its own kind deny-all", async () => {
  const { api, proxy } = sandbox;
  const [hanging, healthy] = [buildProject(), buildProject()];
  proxy.hangOn = new RegExp(hanging.group);
  for (const { classCrd, referrerCrd, role, definition } of [hanging, healthy])
    await createAll(classCrd, referrerCrd, role, definition);
  const customClasses = { ...hanging.selectorBlocks.customClasses, ...healthy.selectorBlocks.customClasses };
  const namespace = await createTenant(api, { customClasses, runtimeClasses: { allowed: ["a"] } });
  await waitForCondition(healthy.definition, "Readable", "Allowed");
  await waitForRoutes(sandbox);
  const expectHealthyKindWorks = async (): Promise<void> => {
    const issuer = createUniqueName("issuer");
    await createAll(healthy.buildIssuer(issuer), healthy.buildOrder(namespace, issuer));
    await expectCreateDenied(api, healthy.buildOrder(namespace, "absent"), ["No such class exists"]);
  };
  await expectHealthyKindWorks();
  await waitUntil(
    async () =>
      (await api.create(hanging.buildOrder(namespace, "absent"))).body.message.includes("cannot list issuers"),
    { what: "the outage", timeout: 60_000, interval: 500 },
  );
  await expectHealthyKindWorks();
  proxy.hangOn = undefined;
});

test("without the bus, admission watches custom classes itself", async () => {
  const { classCrd, referrerCrd, definition, role, selectorBlocks, buildIssuer, buildOrder } = buildProject();
  await sandbox.getReplica("nats").kill();
  await waitUntil(
    async () => (await sandbox.getReplica("admission").scrapeMetrics()).getValue("classgate_policy_failover") === 1,
    {
      what: "the failover",
      timeout: 60_000,
      interval: 500,
    },
  );
  await createAll(classCrd, referrerCrd, role, definition);
  const namespace = await createTenant(sandbox.api, selectorBlocks);
  await waitForCondition(definition, "Readable", "Allowed");
  await waitForRoutes(sandbox);
  await createAll(buildIssuer("shared"), buildOrder(namespace, "shared"));
  await expectCreateDenied(sandbox.api, buildOrder(namespace, "absent"), ["Use one of: shared."]);
});
