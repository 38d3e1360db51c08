import { setTimeout as sleep } from "node:timers/promises";
import { killAll, startAll, wipeStore } from "../../e2e/harness/fault-controls.ts";
import { Loop } from "../../e2e/harness/loop.ts";
import {
  getCacheEntry,
  type Json,
  pipeline,
  type Replica,
  type ReviewClient,
  type Sandbox,
  sendHttpRequest,
  waitUntil,
} from "../../e2e/harness/mod.ts";
import { measureMs } from "../report.ts";
import { type ClusterSize, getNamespaceName } from "./population.ts";

export interface ScaleContext {
  sandbox: Sandbox;
  size: ClusterSize;
  soakMinutes: number;
}

export interface Measurement {
  label: string;
  measured: string;
  target?: string;
  met?: boolean;
}

export function compareWithLimit(label: string, value: number, limit: number, unit: string): Measurement {
  return { label, measured: formatQuantity(value, unit), target: `${limit} ${unit}`, met: value <= limit };
}

export function formatQuantity(value: number, unit: string): string {
  return `${value.toFixed(value < 10 ? 2 : 0)} ${unit}`;
}

export function getPercentile(values: readonly number[], percent: number): number {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1] ?? Number.NaN;
}

export function listRunningReplicas(sandbox: Sandbox, service: (typeof pipeline)[number]): Replica[] {
  return sandbox.listReplicas(service).filter((replica) => replica.running);
}

/** Like `waitForCacheSync`, but polls all replicas concurrently, and often enough to time them. */
export async function waitForCacheEntry(
  sandbox: Sandbox,
  resource: string,
  name: string,
  predicate: (entry: Json) => boolean,
): Promise<void> {
  const start = performance.now();
  await Promise.all(
    listRunningReplicas(sandbox, "admission").map(async (replica) => {
      while (!predicate(await getCacheEntry(replica, resource, name))) {
        const elapsedMs = performance.now() - start;
        if (elapsedMs > 300_000) throw new Error(`${resource}/${name} did not reach ${replica.name} within 300 s`);
        await sleep(Math.max(1, elapsedMs / 50));
      }
    }),
  );
}

/** Starts `connections` loops that send reviews for each namespace in turn and check the responses. */
export function startReviewLoad(client: ReviewClient, size: ClusterSize, connections: number, delayMs = 0): Loop[] {
  let next = 0;
  const sendReviews = async () => {
    const index = next++ % size.namespaces;
    const expected = `class-${(index % size.tenants) % size.classes}`;
    const { applied: defaultClass } = await client.defaultPod(getNamespaceName(index));
    const { allowed } = await client.validatePod(getNamespaceName(index), expected);
    if (defaultClass !== expected || !allowed)
      throw new Error(
        `${getNamespaceName(index)} got default ${defaultClass}, expected ${expected}; allowed: ${allowed}`,
      );
  };
  return Array.from({ length: connections }, () => new Loop(sendReviews, delayMs).start());
}

/** Restarts with empty stores. Returns the milliseconds until NATS has a leader, and then until the pipeline is ready. */
export async function measureColdStart(sandbox: Sandbox): Promise<{ natsMs: number; pipelineMs: number }> {
  const replicas = pipeline.flatMap((service) => listRunningReplicas(sandbox, service));
  const servers = sandbox.listReplicas("nats");
  await Promise.all([killAll(sandbox, "nats"), ...replicas.map((replica) => replica.kill())]);
  await Promise.all(servers.map(wipeStore));
  const hasLeader = async () =>
    JSON.parse((await sendHttpRequest(`${servers[0].healthUrl}/jsz`)).text).meta_cluster?.leader;
  const natsMs = await measureMs(async () => {
    await startAll(sandbox, "nats");
    if (servers.length > 1) await waitUntil(hasLeader, { what: "NATS to elect a leader" });
  });
  const pipelineMs = await measureMs(() => {
    for (const replica of replicas) replica.launch();
    return Promise.all(replicas.map((replica) => replica.waitUntilReady(300_000)));
  });
  return { natsMs, pipelineMs };
}
