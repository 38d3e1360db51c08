// The quota controller's start in a large cluster. The namespaces, the ClassQuota and the ledgers are in a real API
// server. The pods are not: a proxy generates their list, so the figures exclude the API server's time to serve it.
import { randomUUID } from "node:crypto";
import { LEDGERS_PATH } from "@classgate/quota";
import {
  buildNamespace,
  expectSuccess,
  type Json,
  pipeline,
  type Sandbox,
  startTestSandbox,
  waitUntil,
} from "../../e2e/harness/mod.ts";
import { measureMs, printTable } from "../report.ts";
import { listNamespaceNames } from "../reviews.ts";
import { createAll, createClasses, readCpuMicros, readMemoryMib } from "../servers.ts";
import { buildRequestingPod, classQuota, GROUP_LABEL, LIMITED_CLASS } from "./objects.ts";

const PODS_PER_NAMESPACE = 15;
const NAMESPACES_PER_GROUP = 5;
/** The number of different requests among the pods. */
const REQUEST_VARIANT_COUNT = 1000;
const READY_TIMEOUT_MS = 900_000;

export async function benchmarkController(size: number): Promise<void> {
  const groupCount = Math.ceil(2000 * size);
  const namespaces = listNamespaceNames("n", groupCount * NAMESPACES_PER_GROUP);
  const sandbox = await startTestSandbox({ services: [...pipeline, "routes"], proxy: ["quota"] });
  await createClasses(sandbox);
  await createAll(
    sandbox,
    namespaces.map((name, index) => buildNamespace(name, undefined, { [GROUP_LABEL]: `team-${index % groupCount}` })),
  );
  await expectSuccess(sandbox.api.create(classQuota));
  const controller = await sandbox.addReplica("quota", { start: false });
  sandbox.getProxy("quota").getStandInResponse = await createPodLister(sandbox, namespaces);

  const isReady = async () => {
    const { status } = await expectSuccess(sandbox.api.get(classQuota));
    return (
      status?.groupCount === groupCount &&
      status.conditions.some(({ type, status }: Json) => type === "Ready" && status === "True")
    );
  };
  const exited = new AbortController();
  controller.launch();
  void controller.waitForExit().then((message) => exited.abort(new Error(message)));
  const durationMs = await measureMs(() =>
    waitUntil(isReady, {
      what: "the ClassQuota to be Ready",
      interval: 500,
      timeout: READY_TIMEOUT_MS,
      signal: exited.signal,
    }),
  );
  const cpuSeconds = readCpuMicros(controller.pid) / 1e6;
  // A scrape has a series for each limit of each group, so it can set the peak.
  await controller.scrapeMetrics();
  const figures = [durationMs / 1000, cpuSeconds, readMemoryMib(controller, "VmHWM")];
  await verifyLedgers(sandbox, groupCount);
  printTable(
    `The controller with ${namespaces.length * PODS_PER_NAMESPACE} generated pods, ${namespaces.length} namespaces and ${groupCount} groups`,
    ["Seconds until Ready", "Its CPU seconds", "Peak RSS in MiB"],
    [figures.map((value) => value.toFixed(0))],
  );
  await sandbox.stop();
}

/** Returns a function that generates a page of the list of all pods, from a pod as the API server stores it. */
async function createPodLister(
  { api }: Sandbox,
  namespaces: readonly string[],
): Promise<(url: URL) => string | undefined> {
  const stored = await expectSuccess(api.create(buildRequestingPod("default")));
  const { resourceVersion } = stored.metadata;
  const specs = Array.from({ length: REQUEST_VARIANT_COUNT }, (_, index) => ({
    ...stored.spec,
    containers: buildRequestingPod("default", LIMITED_CLASS, index + 1).spec.containers,
  }));
  const podCount = namespaces.length * PODS_PER_NAMESPACE;
  const generatePod = (index: number) => {
    const namespaceIndex = Math.floor(index / PODS_PER_NAMESPACE);
    const metadata = {
      ...stored.metadata,
      name: `app-5d8c7b9f64-${index}`,
      namespace: namespaces[namespaceIndex],
      uid: randomUUID(),
    };
    return { metadata, spec: specs[index % specs.length], status: stored.status };
  };
  return ({ pathname, searchParams }) => {
    if (pathname !== "/api/v1/pods" || searchParams.has("watch")) return undefined;
    const start = Number(searchParams.get("continue"));
    const end = Math.min(podCount, start + Number(searchParams.get("limit") ?? podCount));
    const items = Array.from({ length: end - start }, (_, offset) => generatePod(start + offset));
    return JSON.stringify({ metadata: { resourceVersion, continue: end < podCount ? String(end) : undefined }, items });
  };
}

async function verifyLedgers({ api }: Sandbox, groupCount: number): Promise<void> {
  const { items } = await expectSuccess(api.request("GET", LEDGERS_PATH));
  const expectedCount = String(PODS_PER_NAMESPACE * NAMESPACES_PER_GROUP);
  const correctCount = items.filter(
    ({ spec }: Json) => Object.values<Json>(spec.used)[0].count === expectedCount,
  ).length;
  if (correctCount !== groupCount)
    throw new Error(`${correctCount} of ${groupCount} ledgers count ${expectedCount} pods`);
}
