import { countIterations, saturate } from "../e2e/harness/load.ts";
import { buildNamespace, buildTenant, expectSuccess, waitUntil } from "../e2e/harness/mod.ts";
import { waitForRoutes } from "../e2e/harness/wait-for-routes.ts";
import { createPod } from "./cluster.ts";
import { printTable } from "./report.ts";
import { createWorkload, listNamespaceNames } from "./reviews.ts";
import {
  completeInstallations,
  createAll,
  describeAdmission,
  listClassgateProcesses,
  podRule,
  type RoundOptions,
  readCpuMicros,
  readMemoryMib,
  startClassgate,
} from "./servers.ts";

const CPU_WINDOW_MS = 2000;
const SYNC_TIMEOUT_MS = 600_000;

/** Runs `work`, and returns each process's highest CPU usage in any `CPU_WINDOW_MS` meanwhile, in millicores. */
async function measurePeakMillicores(pids: readonly number[], work: () => Promise<unknown>): Promise<number[]> {
  const takeSample = () => ({ at: performance.now(), micros: pids.map(readCpuMicros) });
  const samples = [takeSample()];
  const timer = setInterval(() => samples.push(takeSample()), CPU_WINDOW_MS);
  await work().finally(() => clearInterval(timer));
  samples.push(takeSample());
  return pids.map((_, pidIndex) =>
    Math.max(
      ...samples.slice(1).map(({ at, micros }, index) => {
        const previous = samples[index];
        return (micros[pidIndex] - previous.micros[pidIndex]) / Math.max(CPU_WINDOW_MS, at - previous.at);
      }),
    ),
  );
}

/** Measures the peak memory and CPU of each process as the active replica, with five namespaces for each Tenant. */
export async function benchmarkPeakUsage({ seconds }: RoundOptions, size: number) {
  const tenants = listNamespaceNames("t", Math.ceil(200 * size));
  const names = listNamespaceNames("n", 5 * tenants.length);
  const rows: string[][] = [];
  for (const [installation, options] of Object.entries(completeInstallations)) {
    const sandbox = await startClassgate("deno", { ...options, set: ["global.selfService.enabled=true"] });
    const processes = listClassgateProcesses(sandbox);
    const processRows = processes.map(({ name }) => [`${installation}: ${name}`]);
    const recordPeaks = async (work: () => Promise<unknown>) => {
      const millicores = await measurePeakMillicores(
        processes.map(({ pid }) => pid),
        work,
      );
      for (const [index, process] of processes.entries())
        processRows[index].push(`${readMemoryMib(process, "VmHWM").toFixed(0)} / ${millicores[index].toFixed(0)}`);
    };

    const createSpec = (name: string) => ({
      owners: [{ kind: "Group", name }],
      priorityClasses: { ...podRule, allowed: ["gold", name] },
    });
    const isWritten = async () =>
      (await expectSuccess(sandbox.api.get(buildTenant(tenants.at(-1))))).status?.size === 5;
    await recordPeaks(async () => {
      await createAll(sandbox, [
        ...tenants.map((name) => buildTenant(name, createSpec(name))),
        ...names.map((name, index) => buildNamespace(name, tenants[index % tenants.length])),
      ]);
      await waitUntil(isWritten, { what: "the last Tenant's status", interval: 500, timeout: SYNC_TIMEOUT_MS });
      await waitForRoutes(sandbox, SYNC_TIMEOUT_MS);
    });

    let sentCount = 0;
    const createNextPod = () => createPod({ api: sandbox.api, namespace: names[sentCount++ % names.length] });
    await recordPeaks(() => countIterations(3 * seconds, Array(8).fill(createNextPod)));
    const server = describeAdmission(sandbox, installation);
    await recordPeaks(() => saturate(server, createWorkload(server.calls, names), 3 * seconds));
    rows.push(...processRows);
    await sandbox.stop();
  }
  printTable(
    `Peak RSS so far in MiB / peak CPU in millicores, with ${names.length} namespaces`,
    ["", "Creating Tenants and namespaces", "Pods from 8 clients", "Saturated by direct calls"],
    rows,
  );
}
