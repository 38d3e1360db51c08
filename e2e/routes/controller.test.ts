/** @module-tag long */

import { afterAll, beforeAll, expect, test } from "vitest";
import { dryRun, expectCreateDenied } from "../harness/expectations.ts";
import {
  type ApiClient,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  type Json,
  type Manifest,
  pipeline,
  type Replica,
  type Sandbox,
  startTestSandbox,
  waitUntil,
} from "../harness/mod.ts";
import { createRange } from "../harness/range.ts";
import { getConfigurationRef, waitForRoutes } from "../harness/wait-for-routes.ts";
import { buildClaim, classGrant } from "./random-cluster.ts";

let sandbox: Sandbox;
let api: ApiClient;

const buildOilTenant = (allowed: string[], defaultClass = "bronze"): Manifest =>
  buildTenant("oil", { priorityClasses: { allowed, default: defaultClass } });
const buildPodWithClass = (priorityClassName: string): Manifest => buildPod("oil", { priorityClassName });
const validating = getConfigurationRef("validating");

beforeAll(async () => {
  sandbox = await startTestSandbox({
    services: [...pipeline, "routes", "tenancy"],
    replicas: { routes: 2 },
    controllers: true,
    values: { global: { nativeDefaults: true } },
  });
  api = sandbox.api;
  for (const [index, name] of ["bronze", "silver", "gold"].entries())
    await expectSuccess(api.create(buildPriorityClass(name, index)));
  for (const object of [buildOilTenant(["silver", "gold"]), buildNamespace("oil", "oil")])
    await expectSuccess(api.create(object));
  await waitForRoutes(sandbox);
});
afterAll(() => sandbox?.stop());

function waitForLeader(candidates: readonly Replica[]): Promise<Replica> {
  return waitUntil(async () => {
    const leaderGauges = await Promise.all(
      candidates.map(async (replica) => (await replica.scrapeMetrics()).getValue("classgate_leader")),
    );
    return candidates[leaderGauges.indexOf(1)] ?? false;
  });
}

async function patchAndWaitForReady(object: Manifest): Promise<void> {
  const { metadata } = await expectSuccess(api.patch(object, { spec: object.spec }));
  const isReady = ({ type, status, observedGeneration }: Json): boolean =>
    type === "Ready" && status === "True" && observedGeneration === metadata.generation;
  await waitUntil(async () => (await expectSuccess(api.get(object))).status?.conditions.some(isReady) === true, {
    interval: 10,
  });
}

test("applying the chart again conflicts with nothing and changes nothing", async () => {
  const before = await expectSuccess(api.get(validating));
  const rendered = {
    ...validating,
    metadata: { name: "classgate" },
    webhooks: JSON.parse(before.metadata.annotations["classgate.dev/entries"]),
  };
  const query = { fieldManager: "gitops", force: "false", dryRun: "All" };
  expect((await expectSuccess(api.apply(rendered, { query }))).webhooks).toEqual(before.webhooks);
  await sandbox.setValues({});
  expect((await expectSuccess(api.get(validating))).metadata.generation).toBe(before.metadata.generation);
});

test("once a Tenant is Ready, its new native default and its revocation are applied", async () => {
  for (const [defaultClass, revoked] of [
    ["silver", "bronze"],
    ["bronze", "silver"],
  ] as const) {
    await patchAndWaitForReady(buildOilTenant(["gold"], defaultClass));
    expect((await expectSuccess(api.create(buildPod("oil"), dryRun))).spec.priorityClassName).toBe(defaultClass);
    await expectCreateDenied(api, buildPodWithClass(revoked), [revoked]);
  }
});

test("no condition fails on the most expensive pod that the API server accepts", async () => {
  const rules = {
    priorityClasses: { allowed: ["gold"] },
    storageClasses: { allowed: ["disk"] },
    deviceClasses: { allowed: ["gpu"] },
  };
  const grant = {
    namespaces: ["wide"],
    priorityClasses: ["silver"],
    storageClasses: ["tape"],
    deviceClasses: ["fpga"],
  };
  for (const object of [buildTenant("wide", rules), buildNamespace("wide", "wide"), classGrant("wide", grant)])
    await expectSuccess(api.create(object));
  await waitForRoutes(sandbox);
  const limits = Object.fromEntries(createRange(16, (index) => [`example.com/${"d".repeat(50)}${index}`, 1]));
  const createContainers = (length: number, prefix: string) =>
    createRange(length, (index) => ({ name: `${prefix}${index}`, image: "app", resources: { limits } }));
  const createVolumes = (length: number) =>
    createRange(length, (index) => ({
      name: `v${index}`,
      ephemeral: { volumeClaimTemplate: { spec: buildClaim("wide", { storageClassName: "tape" }).spec } },
    }));

  for (const [count, volumeCount] of [
    [32, 256],
    [300, 2000],
  ] as const) {
    const spec = {
      containers: createContainers(count, "c"),
      initContainers: createContainers(count, "i"),
      volumes: createVolumes(volumeCount),
    };
    await waitUntil(() => expectSuccess(api.create(buildPod("wide", { priorityClassName: "gold", ...spec }), dryRun)), {
      timeout: 20_000,
    });
  }
  const long = buildClaim("wide", { storageClassName: "s".repeat(2_000_000) });
  // A condition that failed would return 403 before Kubernetes could find the name invalid.
  expect((await api.create(long)).status).toBe(422);
});

test("the standby replaces a frozen leader, which writes nothing when it resumes", async () => {
  const replicas = sandbox.listReplicas("routes");
  const first = await waitForLeader(replicas);
  const getWriteCount = async (): Promise<number> =>
    (await first.scrapeMetrics()).getValue("classgate_routes_writes_total");
  const before = await getWriteCount();
  first.freeze();
  await patchAndWaitForReady(buildOilTenant(["silver"]));
  first.resume();
  await waitUntil(async () => (await first.scrapeMetrics()).getValue("classgate_leader") === 0);
  expect(await getWriteCount()).toBe(before);
  await expectCreateDenied(api, buildPodWithClass("gold"), ["gold"]);
});

test("an edit that breaks the chart's annotation does not freeze the routes", async () => {
  const { metadata } = await expectSuccess(api.get(validating));
  const key = "classgate.dev/entries";
  await expectSuccess(api.patch(validating, { metadata: { annotations: { [key]: null } } }));
  await patchAndWaitForReady(buildOilTenant(["gold"]));
  await expectCreateDenied(api, buildPodWithClass("silver"), ["silver"]);
  await expectSuccess(api.patch(validating, { metadata: { annotations: { [key]: metadata.annotations[key] } } }));
  await waitForRoutes(sandbox);
});

test("with every process down, a Deployment that names no class keeps replacing its pods", async () => {
  const workloads = [...pipeline, "routes", "tenancy", "nats"] as const;
  await Promise.all(workloads.flatMap((workload) => sandbox.listReplicas(workload)).map((replica) => replica.kill()));
  const labels = { app: "web" };
  const template = { metadata: { labels }, spec: buildPod("oil").spec };
  const metadata = { name: "web", namespace: "oil" };
  await expectSuccess(
    api.create({
      apiVersion: "apps/v1",
      kind: "Deployment",
      metadata,
      spec: { selector: { matchLabels: labels }, template },
    }),
  );
  const waitForOtherPod = (name?: string): Promise<Json> =>
    waitUntil(
      async () =>
        (await expectSuccess(api.list("v1", "Pod", "oil"))).items.find((item: Json) => item.metadata.name !== name) ??
        false,
    );

  const first = await waitForOtherPod();
  await expectSuccess(api.delete(buildPod("oil", {}, first.metadata.name)));
  const second = await waitForOtherPod(first.metadata.name);
  expect([first, second].map(({ spec }) => spec.priorityClassName)).toEqual(["bronze", "bronze"]);
});
