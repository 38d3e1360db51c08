/** @module-tag long */
import { afterAll, beforeAll, expect, test } from "vitest";
import {
  buildNamespace,
  buildPod,
  buildTenant,
  expectSuccess,
  installExamples,
  type Sandbox,
  startTestSandbox,
  waitUntil,
} from "../harness/mod.ts";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startTestSandbox({
    presets: ["beside-capsule", "observe"],
    values: { global: { tenantLabel: "lost", logLevel: "debug" }, admission: { shutdownDelay: 3 } },
    set: ["global.tenantLabel=example.com/team", "global.excludedNamespaces={one,two},global.logLevel=warn"],
    proxy: ["watcher", "tenancy"],
    controllers: true,
  });
  await installExamples(sandbox.api, sandbox.values);
});
afterAll(() => sandbox?.stop());

const createPlatinumPod = () => sandbox.api.create(buildPod("oil-dev", { priorityClassName: "platinum" }));

test("presets, values and --set override each other as in Helm", async () => {
  expect(sandbox.values.global).toEqual({
    besideCapsule: true,
    observe: true,
    tenantLabel: "example.com/team",
    excludedNamespaces: ["one", "two"],
    logLevel: "warn",
  });
  expect(sandbox.getReplica("admission").env).toMatchObject({
    CLASSGATE_TENANT_LABEL: "example.com/team",
    CLASSGATE_LOG_LEVEL: "warn",
  });
  expect((await createPlatinumPod()).status).toBe(201);
});

test("beside Capsule, a stub of its CRD prunes what Capsule would", async () => {
  const { spec } = await expectSuccess(
    sandbox.api.create(buildTenant("coal", { priorityClasses: { default: "gold", maxValue: 5 } })),
  );
  expect(spec.priorityClasses).toEqual({ default: "gold" });
});

test("each service that is named has a proxy of its own", () => {
  expect(sandbox.proxy).toBe(sandbox.getProxy("watcher"));
  expect(sandbox.proxy.requests).not.toEqual([]);
  expect(sandbox.getProxy("tenancy").requests).toEqual([]);
});

test("a ResourceQuota is enforced, and a deleted pod frees its share", async () => {
  const { api } = sandbox;
  await expectSuccess(api.create(buildNamespace("limited")));
  const metadata = { name: "one-pod", namespace: "limited" };
  const quota = await expectSuccess(
    api.create({ apiVersion: "v1", kind: "ResourceQuota", metadata, spec: { hard: { pods: 1 } } }),
  );
  await waitUntil(async () => expect((await expectSuccess(api.get(quota))).status.used).toEqual({ pods: "0" }));
  const first = await waitUntil(() => expectSuccess(api.create(buildPod("limited"))));
  const second = buildPod("limited");
  expect(await api.create(second)).toMatchObject({
    status: 403,
    body: { reason: "Forbidden", message: expect.stringContaining("exceeded quota: one-pod") },
  });
  expect((await api.get(second)).status).toBe(404);
  await expectSuccess(api.delete(first));
  await waitUntil(() => expectSuccess(api.create(second)));
});

test("a claim binds to a static volume, and both can be deleted", async () => {
  const { api } = sandbox;
  const size = { storage: "1Gi" };
  const spec = { accessModes: ["ReadWriteOnce"], storageClassName: "static" };
  const volume = await expectSuccess(
    api.create({
      apiVersion: "v1",
      kind: "PersistentVolume",
      metadata: { name: "static" },
      spec: { ...spec, capacity: size, csi: { driver: "example.com", volumeHandle: "static" } },
    }),
  );
  await waitUntil(async () => expect((await expectSuccess(api.get(volume))).status.phase).toBe("Available"));
  const claim = await expectSuccess(
    api.create({
      apiVersion: "v1",
      kind: "PersistentVolumeClaim",
      metadata: { name: "data", namespace: "default" },
      spec: { ...spec, resources: { requests: size } },
    }),
  );
  const bound = { spec: { volumeName: "static" }, status: { phase: "Bound" } };
  await waitUntil(async () => expect(await expectSuccess(api.get(claim))).toMatchObject(bound));
  for (const object of [claim, volume]) {
    await expectSuccess(api.delete(object));
    await waitUntil(async () => (await api.get(object)).status === 404);
  }
});

test("an upgrade rolls changed pods to new ones, scales, and fails no request meanwhile", async () => {
  const presets = ["beside-capsule"];
  await sandbox.upgrade({ presets });
  const [first] = sandbox.listReplicas("admission");
  const watcher = sandbox.getReplica("watcher");
  expect(first.name).toBe("admission-0");
  expect(await createPlatinumPod()).toMatchObject({
    status: 403,
    body: { message: expect.stringContaining('"platinum"') },
  });

  let upgrading = true;
  const admission = { replicas: 2, extraEnv: [{ name: "CLASSGATE_DEBUG", value: "true" }] };
  const upgrade = sandbox.upgrade({ presets, values: { admission } }).finally(() => {
    upgrading = false;
  });
  const classes = new Set();
  while (upgrading) {
    const { body } = await sandbox.api.create(buildPod("oil-dev"), { query: { dryRun: "All" } });
    classes.add(body.spec?.priorityClassName ?? body.message);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  await upgrade;
  expect([...classes]).toEqual(["tier-bronze"]);
  expect(first.running).toBe(false);
  expect(sandbox.listReplicas("admission").map(({ name, running }) => [name, running])).toEqual([
    ["admission-1", true],
    ["admission-2", true],
  ]);
  expect(sandbox.listReplicas("watcher")).toEqual([watcher]);
});

test("the API server can be made to serve MutatingAdmissionPolicy", async () => {
  await sandbox.controlPlane.serveMutatingPolicies();
  const served = ["v1", "v1beta1", "v1alpha1"].map((version) =>
    sandbox.api.serves({ apiVersion: `admissionregistration.k8s.io/${version}`, kind: "MutatingAdmissionPolicy" }),
  );
  expect(await Promise.all(served)).toContain(true);
});
