/** @module-tag long */
import { afterAll, beforeAll, expect, test } from "vitest";
import {
  createNode,
  expectSuccess,
  type Json,
  type Manifest,
  pipeline,
  type Sandbox,
  waitUntil,
} from "../harness/mod.ts";
import { applyQuota, buildSizedPod, createNamespace, expectDenied, startQuotaSandbox } from "./fixture.ts";

const NAME = "scheduler";
let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startQuotaSandbox({ services: [...pipeline, "routes", "quota"], controllers: true });
  await sandbox.startScheduler();
  await createNode(sandbox.api, "node-1", { cpu: "4", memory: "8Gi" });
});
afterAll(() => sandbox?.stop());

/** No kubelet would end a grace period. */
function buildOneCorePod(namespace: string, className: string): Manifest {
  const pod = buildSizedPod(namespace, className, "1");
  return { ...pod, spec: { ...pod.spec, terminationGracePeriodSeconds: 0 } };
}

async function listPods(namespace: string): Promise<Manifest[]> {
  const { items } = await expectSuccess(sandbox.api.list("v1", "Pod", namespace));
  return items.map((pod: Json) => ({ ...pod, apiVersion: "v1", kind: "Pod" }));
}

function getPlacement({ spec, status }: Manifest): string {
  const isUnschedulable = status.conditions?.some(({ reason }: Json) => reason === "Unschedulable");
  return `${spec.priorityClassName} ${spec.nodeName ?? (isUnschedulable ? "unschedulable" : "pending")}`;
}

function waitForPlacements(namespace: string, expected: string[]): Promise<void> {
  return waitUntil(async () => expect((await listPods(namespace)).map(getPlacement).sort()).toEqual(expected), {
    interval: 200,
  });
}

/** Reports the bound pods as Ready, as a kubelet would, until `deployment` has rolled out its current generation. */
function waitForRollout(deployment: Manifest): Promise<void> {
  const { api } = sandbox;
  const running = { status: { phase: "Running", conditions: [{ type: "Ready", status: "True" }] } };
  const checkRollout = async () => {
    for (const pod of await listPods(deployment.metadata.namespace))
      if (pod.spec.nodeName && pod.status.phase === "Pending") await api.patch(pod, running, { subresource: "status" });
    const { metadata, spec, status } = await expectSuccess(api.get(deployment));
    const { replicas } = spec;
    expect(status).toMatchObject({
      observedGeneration: metadata.generation,
      replicas,
      updatedReplicas: replicas,
      availableReplicas: replicas,
    });
  };
  return waitUntil(checkRollout, { interval: 200, timeout: 90_000 });
}

test("a team at its gold limit preempts nothing, and with overflowClass its rollout finishes", {
  timeout: 300_000,
}, async () => {
  const { api } = sandbox;
  const shop = await createNamespace(api, NAME, "shop");
  const blog = await createNamespace(api, NAME, "blog");
  const applyGoldLimit = async (count: number, overflowClass?: string) => {
    await applyQuota(sandbox, NAME, { priorityClasses: [{ names: ["gold"], hard: { count }, overflowClass }] });
  };
  const listBlogUids = async () => (await listPods(blog)).map(({ metadata }) => metadata.uid);
  await applyGoldLimit(2);
  for (let index = 0; index < 4; index++) await expectSuccess(api.create(buildOneCorePod(blog, "silver")));
  await waitForPlacements(blog, Array(4).fill("silver node-1"));

  // Within its limit, the team does preempt.
  const labels = { app: "web" };
  const template = { metadata: { labels }, spec: buildOneCorePod(shop, "gold").spec };
  const deployment = {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name: "web", namespace: shop },
    spec: { replicas: 1, selector: { matchLabels: labels }, template },
  };
  await expectSuccess(api.create(deployment));
  await waitForRollout(deployment);
  // One at a time, because the scheduler can evict more victims than two concurrent preemptors need.
  await expectSuccess(api.patch(deployment, { spec: { replicas: 2 } }));
  await waitForRollout(deployment);
  const survivorUids = await listBlogUids();
  expect(survivorUids).toHaveLength(2);
  await expectDenied(api, buildOneCorePod(await createNamespace(api, NAME, "shop"), "gold"), "used 2, limit 2");

  await applyGoldLimit(2, "silver");
  await expectSuccess(api.patch(deployment, { spec: { replicas: 4 } }));
  await waitForPlacements(shop, ["gold node-1", "gold node-1", "silver unschedulable", "silver unschedulable"]);
  expect(await listBlogUids()).toEqual(survivorUids);

  await createNode(api, "node-2", { cpu: "4", memory: "8Gi" });
  await waitForRollout(deployment);
  const strategy = { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } };
  await expectSuccess(
    api.patch(deployment, { spec: { strategy, template: { metadata: { labels: { version: "2" } } } } }),
  );
  await waitForRollout(deployment);
  const pods = await listPods(shop);
  expect(pods.map(({ metadata }) => metadata.labels.version)).toEqual(Array(4).fill("2"));
  expect(pods.filter(({ spec }) => spec.priorityClassName === "gold").length).toBeLessThanOrEqual(2);
  expect(await listBlogUids()).toEqual(survivorUids);
});
