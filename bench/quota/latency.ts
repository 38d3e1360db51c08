// One create at a time, with and without a quota. The cases alternate, so that they share the machine's drift.

import { setTimeout as sleep } from "node:timers/promises";
import { getReviewCount } from "../../e2e/harness/metrics.ts";
import {
  type ApiClient,
  buildNamespace,
  expectSuccess,
  pipeline,
  type Sandbox,
  startTestSandbox,
  waitUntil,
} from "../../e2e/harness/mod.ts";
import { createReadyQuota } from "../../e2e/harness/quotas.ts";
import { startPlainCluster } from "../cluster.ts";
import { formatSpread, getMedian, getRatios, measureMs, printTable } from "../report.ts";
import { createAll, createClasses, type RoundOptions } from "../servers.ts";
import { buildRequestingPod, classQuota, GROUP_LABEL, LIMITED_CLASS, resourceQuotaSpec } from "./objects.ts";

interface LatencyCase {
  name: string;
  api: ApiClient;
  namespace: string;
  className: string;
}

/** Keeps a controller's work for one create out of the next measurement. */
const DELAY_MS = 10;

export async function benchmarkLatency(options: RoundOptions): Promise<void> {
  const sandbox = await startTestSandbox({ services: [...pipeline, "routes", "quota"], controllers: true });
  const { api } = sandbox;
  const plain = await startPlainCluster(["plain"]);
  await createClasses(sandbox);
  await createAll(sandbox, [
    buildNamespace("limited", undefined, { [GROUP_LABEL]: "shop" }),
    ...["native", "unselected"].map((name) => buildNamespace(name)),
  ]);
  await createReadyQuota(sandbox, classQuota);
  const resourceQuota = {
    apiVersion: "v1",
    kind: "ResourceQuota",
    metadata: { name: "gold", namespace: "native" },
    spec: resourceQuotaSpec,
  };
  await expectSuccess(api.create(resourceQuota));
  await waitUntil(async () => (await expectSuccess(api.get(resourceQuota))).status.used !== undefined);

  await compareCases(sandbox, options, "A pod of a limited class", [
    { name: "Under a ResourceQuota", api, namespace: "native", className: LIMITED_CLASS },
    { name: "Under a ClassQuota", api, namespace: "limited", className: LIMITED_CLASS },
  ]);
  await compareCases(sandbox, options, "A pod of a class that no quota limits", [
    { name: "In a namespace that no quota selects", api, namespace: "unselected", className: "silver" },
    { name: "In a namespace with a ClassQuota", api, namespace: "limited", className: "silver" },
    { name: "In a cluster without Classgate", api: plain.api, namespace: "plain", className: "silver" },
  ]);
  await Promise.all([sandbox.stop(), plain.stop()]);
}

/** Prints each case's latency, and its ratio to that of the first. */
async function compareCases(
  sandbox: Sandbox,
  { rounds, seconds }: RoundOptions,
  title: string,
  cases: LatencyCase[],
): Promise<void> {
  await measureRound(cases, seconds);
  const initialReviewCount = await getReviewCount(sandbox);
  const medians: number[][] = [];
  for (let round = 0; round < rounds; round++) medians.push(await measureRound(cases, seconds));
  const listMedians = (index: number) => medians.map((round) => round[index]);
  printTable(
    `${title}: ${(await getReviewCount(sandbox)) - initialReviewCount} webhook calls`,
    ["", "Milliseconds", "Ratio"],
    cases.map(({ name }, index) => [
      name,
      formatSpread(listMedians(index)),
      formatSpread(getRatios(listMedians(index), listMedians(0))),
    ]),
  );
}

/** Returns the median latency of each of `cases`. */
async function measureRound(cases: readonly LatencyCase[], seconds: number): Promise<number[]> {
  const samples = cases.map((): number[] => []);
  for (const deadline = performance.now() + seconds * 1000; performance.now() < deadline;) {
    for (const [index, { api, namespace, className }] of cases.entries()) {
      const pod = buildRequestingPod(namespace, className);
      samples[index].push(await measureMs(() => expectSuccess(api.create(pod))));
      await sleep(DELAY_MS);
    }
  }
  return samples.map(getMedian);
}
