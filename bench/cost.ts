import { setTimeout as sleep } from "node:timers/promises";
import { countIterations } from "../e2e/harness/load.ts";
import type { Sandbox } from "../e2e/harness/mod.ts";
import { waitForRoutes } from "../e2e/harness/wait-for-routes.ts";
import { createPod, createWebhookConfigurations, startPlainCluster, waitUntilDenied } from "./cluster.ts";
import { formatSpread, getRatios, measureInterleaved, printTable } from "./report.ts";
import {
  completeInstallations,
  createAll,
  listClassgateProcesses,
  podNamespaces,
  type RoundOptions,
  readCpuMicros,
  readMemoryMib,
  startClassgate,
  startOpa,
} from "./servers.ts";

const CLIENT_COUNT = 8;
/** Long enough for the last audit events to reach their sink. */
const DRAIN_MS = 300;

async function describeInstallation(name: string, sandbox: Sandbox) {
  await waitForRoutes(sandbox);
  const { apiServer } = sandbox.controlPlane;
  const processes = listClassgateProcesses(sandbox);
  return { name, api: sandbox.api, apiServer, processes, stop: () => sandbox.stop() };
}

/** Measures the CPU time for each stored pod, across all processes of a product. Half of the pods name their class. */
export async function benchmarkCostPerPod({ rounds, seconds }: RoundOptions) {
  const baseline = await startPlainCluster(podNamespaces);
  const server = await startOpa(baseline.dir);
  await createAll(baseline, createWebhookConfigurations(server, podNamespaces));
  const opa = { ...baseline, name: "OPA", processes: [server] };
  const subjects = [
    await describeInstallation("Classgate", await startClassgate("deno", completeInstallations.default)),
    await describeInstallation("Classgate, compact", await startClassgate("deno", completeInstallations.compact)),
    opa,
  ];
  for (const { api } of subjects)
    await waitUntilDenied({ api, namespace: podNamespaces[0], requestedClass: "platinum" });

  const runs = await measureInterleaved(subjects, rounds, async ({ api, apiServer, processes }) => {
    const readCpuTimes = () =>
      [processes, [apiServer]].map((all) => all.reduce((sum, { pid }) => sum + readCpuMicros(pid), 0));
    let sentCount = 0;
    const createNextPod = () => {
      const namespace = podNamespaces[Math.floor(sentCount / 2) % podNamespaces.length];
      return createPod({ api, namespace, requestedClass: sentCount++ % 2 ? "gold" : undefined });
    };
    const before = readCpuTimes();
    const { count, perSecond } = await countIterations(3 * seconds, Array(CLIENT_COUNT).fill(createNextPod));
    await sleep(DRAIN_MS);
    const [productMs, apiServerMs] = readCpuTimes().map((total, index) => (total - before[index]) / count / 1000);
    return { productMs, apiServerMs, perSecond };
  });
  const getColumn = (subject, key: string) => runs.get(subject).map((run) => run[key]);
  printTable(
    "CPU for each pod, through the API server",
    ["", "Its processes, ms", "OPA's / this", "The API server, ms", "Pods/s", "RSS, MiB"],
    subjects.map((subject) => [
      subject.name,
      formatSpread(getColumn(subject, "productMs")),
      formatSpread(getRatios(getColumn(opa, "productMs"), getColumn(subject, "productMs"))),
      formatSpread(getColumn(subject, "apiServerMs")),
      formatSpread(getColumn(subject, "perSecond")),
      subject.processes.reduce((sum, process) => sum + readMemoryMib(process, "VmRSS"), 0).toFixed(0),
    ]),
  );
  server.stop();
  await Promise.all(subjects.map((subject) => subject.stop()));
}
