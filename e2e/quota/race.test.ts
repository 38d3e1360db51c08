// 64 clients race through three admission replicas for a quota that fits 100 pods.
import { createInterface } from "node:readline";
import { KubeClient } from "@classgate/kube";
import { expect, onTestFinished, test } from "vitest";
import { type ApiResponse, buildPod, expectSuccess, type Json, type Manifest, type Sandbox } from "../harness/mod.ts";
import { Random } from "../harness/random.ts";
import { registerWebhook } from "../harness/webhook.ts";
import {
  applyQuota,
  buildSizedPod,
  CASE_LABEL,
  createNamespace,
  readAdmissionCounters,
  resizePod,
  useQuotaSandbox,
  waitForUsage,
} from "./fixture.ts";

const getSandbox = useQuotaSandbox();

const CLIENT_COUNT = 64;
const MAX_PODS = 100;
const MAX_MILLICORES = 10_000;
const SPEC = {
  priorityClasses: [{ names: ["gold"], hard: { count: MAX_PODS, "requests.cpu": `${MAX_MILLICORES}m` } }],
};

interface Usage {
  count: number;
  millicores: number;
}

/**
 * Returns a function that returns the usage after each revision of etcd that changed a gold pod of the case `caseName`
 * since this call. A watch delivers every revision in order, or fails.
 */
async function recordHistory({ api, kubeconfig }: Sandbox, caseName: string): Promise<() => Promise<Usage[]>> {
  const client = new KubeClient({ kubeconfig });
  onTestFinished(() => client.close());
  const { metadata } = await client.call<Json>("GET", "/api/v1/pods", { query: { limit: "1" } });
  const query = { watch: "true", resourceVersion: metadata.resourceVersion };
  const input = await client.open("GET", "/api/v1/pods", { query, timeoutMs: 120_000 });
  const endMarker = buildPod("default");
  const readHistory = async (): Promise<Usage[]> => {
    const history: Usage[] = [];
    const millicoresByUid = new Map<string, number>();
    for await (const line of createInterface({ input })) {
      const { type, object } = JSON.parse(line);
      if (type === "ERROR") break;
      if (object.metadata.name === endMarker.metadata.name) return history;
      if (!object.metadata.namespace.startsWith(`${caseName}-`)) continue;
      if (type === "DELETED") millicoresByUid.delete(object.metadata.uid);
      else
        millicoresByUid.set(object.metadata.uid, Number.parseInt(object.spec.containers[0].resources.requests.cpu, 10));
      history.push({
        count: millicoresByUid.size,
        millicores: millicoresByUid.values().reduce((sum, value) => sum + value, 0),
      });
    }
    throw new Error("the watch on pods ended before the end marker");
  };
  const history = readHistory().finally(() => input.on("error", () => {}).destroy());
  // A test that fails earlier never awaits it.
  history.catch(() => {});
  return async () => {
    await expectSuccess(api.create(endMarker));
    return history;
  };
}

function generateCpu(random: Random): string {
  return `${random.nextInteger(40, 160)}m`;
}

function runClients(runClient: (index: number) => Promise<void>): Promise<unknown> {
  return Promise.all(Array.from({ length: CLIENT_COUNT }, (_, index) => runClient(index)));
}

function classifyResponse({ ok, status, body }: ApiResponse): string {
  if (ok) return "admitted";
  if (status === 403 && body.message.includes("is exceeded")) return "exceeded";
  return status === 400 && body.message.includes("other.example.com") ? "other webhook" : `${status} ${body.message}`;
}

test("admits exactly 100 of 192 concurrent pods", async () => {
  const { api } = getSandbox();
  const namespaces = await Promise.all([1, 2, 3, 4].map(() => createNamespace(api, "race", "shop")));
  const quota = await applyQuota(getSandbox(), "race", SPEC);
  const countReviews = () => readAdmissionCounters(getSandbox(), "classgate_reviews_total");
  const reviewCounts = await countReviews();
  const stopRecording = await recordHistory(getSandbox(), "race");
  const results: string[] = [];
  await runClients(async (index) => {
    for (let round = 0; round < 3; round++)
      results.push(classifyResponse(await api.create(buildSizedPod(namespaces[index % 4] as string, "gold"))));
  });

  expect(results.sort()).toEqual([...Array(100).fill("admitted"), ...Array(92).fill("exceeded")]);
  expect((await stopRecording()).at(-1)).toEqual({ count: MAX_PODS, millicores: MAX_MILLICORES });
  expect((await countReviews()).map((count, index) => count > (reviewCounts[index] as number))).toEqual([
    true,
    true,
    true,
  ]);
  await waitForUsage(api, quota, "shop", { count: "100", "requests.cpu": "10" });
});

test("is never over the limit with deletions, resizes, other denials and new namespaces", {
  tags: "long",
  timeout: 240_000,
}, async () => {
  const sandbox = getSandbox();
  const { api } = sandbox;
  const namespaces = [await createNamespace(api, "mixed", "shop")];
  const quota = await applyQuota(getSandbox(), "mixed", SPEC);
  await registerWebhook(sandbox, {
    kind: "ValidatingWebhookConfiguration",
    name: "other",
    resources: ["pods"],
    namespaceLabels: { [CASE_LABEL]: "mixed" },
    respond: ({ metadata }) => ({ allowed: !metadata.name.startsWith("denied-") }),
  });
  const stopRecording = await recordHistory(sandbox, "mixed");
  const results = new Set<string>();
  const createPod = async (random: Random, pods: Manifest[], round: number): Promise<void> => {
    const namespace = random.nextBoolean(2) ? await createNamespace(api, "mixed", "shop") : random.pick(namespaces);
    if (!namespaces.includes(namespace)) namespaces.push(namespace);
    const pod = buildSizedPod(namespace, "gold", generateCpu(random));
    // A denied pod's reservation lasts until it expires, so the first rounds, which fill the quota, have none.
    if (round > 3 && random.nextBoolean(5)) pod.metadata.name = `denied-${pod.metadata.name}`;
    const response = await api.create(pod);
    results.add(classifyResponse(response));
    if (response.ok) pods.push(pod);
  };
  await runClients(async (index) => {
    const random = new Random(`client-${index}`);
    const pods: Manifest[] = [];
    for (let round = 0; round < 25; round++) {
      if (pods.length === 0 || random.nextBoolean(55)) await createPod(random, pods, round);
      else if (random.nextBoolean(45)) await expectSuccess(api.delete(pods.shift() as Manifest));
      else results.add(`resize ${classifyResponse(await resizePod(api, random.pick(pods), generateCpu(random)))}`);
    }
  });

  const history = await stopRecording();
  expect
    .soft([...results].sort())
    .toEqual(["admitted", "exceeded", "other webhook", "resize admitted", "resize exceeded"]);
  expect(history.filter(({ count, millicores }) => count > MAX_PODS || millicores > MAX_MILLICORES)).toEqual([]);
  expect(history.some(({ count, millicores }) => count > 0.85 * MAX_PODS || millicores > 0.85 * MAX_MILLICORES)).toBe(
    true,
  );
  // The reservations of the pods that the other webhook denied expire.
  const { count, millicores } = history.at(-1) as Usage;
  const cpu = millicores % 1000 === 0 ? String(millicores / 1000) : `${millicores}m`;
  await waitForUsage(api, quota, "shop", { count: String(count), "requests.cpu": cpu });
});
