import { setTimeout as sleep } from "node:timers/promises";
import { waitForRoutes } from "../e2e/harness/wait-for-routes.ts";
import { printTable } from "./report.ts";
import {
  completeInstallations,
  listClassgateProcesses,
  readCpuMicros,
  readMemoryMib,
  startClassgate,
} from "./servers.ts";

/** V8 collects the garbage of start-up once, in the first minute of an idle process. */
const WARM_UP_SECONDS = 60;
/** The longest interval of any periodic work. */
const WINDOW_SECONDS = 60;

/** Measures the CPU time and memory of each process of both presets, while nothing changes in the cluster. */
export async function benchmarkIdle() {
  const presets = await Promise.all(
    Object.entries(completeInstallations).map(async ([name, options]) => {
      const sandbox = await startClassgate("deno", options);
      await waitForRoutes(sandbox);
      return { name, sandbox, processes: listClassgateProcesses(sandbox) };
    }),
  );
  await sleep(WARM_UP_SECONDS * 1000);
  const startMicros = new Map(
    presets.flatMap(({ processes }) => processes.map(({ pid }) => [pid, readCpuMicros(pid)])),
  );
  await sleep(WINDOW_SECONDS * 1000);
  for (const { name, processes } of presets) {
    const rows = processes.map((process) => ({
      name: process.name,
      cpuMs: (readCpuMicros(process.pid) - startMicros.get(process.pid)) / 1000 / WINDOW_SECONDS,
      rssMib: readMemoryMib(process, "VmRSS"),
    }));
    const sumColumn = (key: "cpuMs" | "rssMib") => rows.reduce((sum, row) => sum + row[key], 0);
    printTable(
      `Idle: ${name}`,
      ["", "CPU, ms a second", "RSS, MiB"],
      [...rows, { name: "Sum", cpuMs: sumColumn("cpuMs"), rssMib: sumColumn("rssMib") }].map((row) => [
        row.name,
        row.cpuMs.toFixed(1),
        row.rssMib.toFixed(0),
      ]),
    );
  }
  await Promise.all(presets.map(({ sandbox }) => sandbox.stop()));
}
