// Starts Classgate in a cluster that already holds a scenario's objects.
import { setTimeout as sleep } from "node:timers/promises";
import type { Report } from "@classgate/routes";
import { type Sandbox, type SandboxOptions, startTestSandbox, waitUntil } from "../../e2e/harness/mod.ts";
import { getReport } from "../../e2e/harness/wait-for-routes.ts";
import { storeDirectly } from "../etcd.ts";
import { measureMs } from "../report.ts";
import { listClassgateProcesses, readCpuMicros } from "../servers.ts";
import type { Scenario } from "./scenarios.ts";

const RULE_KINDS = ["Tenant", "ClassPolicy", "ClassGrant"];
const TIMEOUT_MS = 300_000;
const IDLE_CORES = 0.15;
const IDLE_INTERVAL_MS = 1000;

/** Returns the CPU time of `processes`, in milliseconds. */
export const sumCpuMs = (processes: readonly { pid: number | undefined }[]) =>
  processes.reduce((sum, { pid }) => sum + readCpuMicros(pid), 0) / 1000;

/** Waits until the controller's report satisfies `predicate`. Throws if the report has a failure. */
export async function waitForReport(sandbox: Sandbox, predicate: (report: Report) => boolean): Promise<Report> {
  const report = await waitUntil(
    async () => {
      const current = await getReport(sandbox.api);
      return current !== undefined && (current.failure !== undefined || predicate(current)) && current;
    },
    { what: "the routes report", interval: 100, timeout: TIMEOUT_MS },
  );
  if (report.failure) throw new Error(`the routes controller reports a failure: ${report.failure}`);
  return report;
}

async function waitUntilIdle(sandbox: Sandbox): Promise<void> {
  const processes = [sandbox.controlPlane.apiServer, ...listClassgateProcesses(sandbox)];
  const isIdle = async () => {
    const before = sumCpuMs(processes);
    await sleep(IDLE_INTERVAL_MS);
    return sumCpuMs(processes) - before < IDLE_CORES * IDLE_INTERVAL_MS;
  };
  await waitUntil(isIdle, { what: `CPU usage below ${IDLE_CORES} cores`, timeout: TIMEOUT_MS });
}

/** `firstSyncMs` is the time from the start of the services until the controller has reported every rule. */
export async function installScenario({ objects }: Scenario, options: SandboxOptions) {
  const sandbox = await startTestSandbox(options);
  const services = listClassgateProcesses(sandbox).filter(({ name }) => !name.startsWith("nats"));
  await Promise.all(services.map((service) => service.stop()));
  // Before Kubernetes 1.36, `nativeDefaults: auto` needs a feature gate to find the API.
  await storeDirectly(sandbox.controlPlane, objects, sandbox.controlPlane.serveMutatingPolicies);

  const ruleCount = objects.filter(({ kind }) => RULE_KINDS.includes(kind)).length;
  let report: Report;
  const firstSyncMs = await measureMs(async () => {
    await Promise.all(services.map((service) => service.start()));
    report = await waitForReport(sandbox, ({ applied }) => applied.size >= ruleCount);
  });
  await waitUntilIdle(sandbox);
  const { entries, sentNamespaces, unroutedGrants, nativeDefaults } = report;
  const description = [
    `Kubernetes ${sandbox.controlPlane.version}`,
    `${entries} entries`,
    `${sentNamespaces} unrouted namespaces`,
    `${unroutedGrants} unrouted grants`,
    `native defaults ${nativeDefaults}`,
  ].join(", ");
  return { sandbox, firstSyncMs, description };
}
