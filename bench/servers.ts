/** The servers under test. Each is alone on the first core; everything else, this process included, has the others. */
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { createCa, issueCertificate } from "@classgate/pki";
import type { LoadTarget } from "../e2e/harness/load.ts";
import {
  buildNamespace,
  buildPriorityClass,
  buildTenant,
  defaultServices,
  expectSuccess,
  findPrograms,
  getDenoPath,
  type Manifest,
  PortAllocator,
  pipeline,
  Reaper,
  type Runtime,
  type Sandbox,
  type SandboxOptions,
  sendHttpRequest,
  startTestSandbox,
  waitForCacheSync,
  waitUntil,
} from "../e2e/harness/mod.ts";
import { createPodCalls, listNamespaceNames, type ReviewCall } from "./reviews.ts";

export interface RoundOptions {
  rounds: number;
  seconds: number;
}

export interface ServerUnderTest extends LoadTarget {
  name: string;
  calls: ReviewCall[];
  pid?: number | undefined;
}

export const firstCorePrefix = ["taskset", "-c", "0"];
const coreCount = availableParallelism();
const MICROS_PER_CLOCK_TICK = 10_000;

export const podRule = { default: "silver", allowed: ["gold"], allowedRegex: "^tier-" };
export const podClasses = { silver: 1000, gold: 10_000, platinum: 900_000 };
export const podNamespaces = listNamespaceNames("a", 10);

/** Runs `work` with this process and the sandboxes' other processes kept off the first core. */
export async function withFirstCoreReserved<T>(sandboxes: Sandbox[], work: () => Promise<T>) {
  const others = sandboxes.flatMap(({ processes }) => processes.filter(({ name }) => !name.startsWith("admission")));
  const setAffinity = (first: number) => {
    for (const { pid } of [process, ...others])
      if (pid) execFileSync("taskset", ["-acp", `${first}-${coreCount - 1}`, `${pid}`]);
  };
  setAffinity(1);
  try {
    return await work();
  } finally {
    setAffinity(0);
  }
}

/** Runs `work` with the servers other than `subject` suspended: idle, they collect garbage on the measured core. */
export async function withOthersSuspended<T>(
  subject: ServerUnderTest,
  all: readonly ServerUnderTest[],
  work: () => Promise<T>,
) {
  const others = new Set(all.flatMap(({ pid }) => (pid && pid !== subject.pid ? pid : [])));
  for (const pid of others) process.kill(pid, "SIGSTOP");
  try {
    // Lets the overdue timers of `subject` fire.
    await sleep(300);
    return await work();
  } finally {
    // The last audit events are still to be published.
    await sleep(100);
    for (const pid of others) process.kill(pid, "SIGCONT");
  }
}

/** Gives the control plane idle scheduling priority. Its use of the load generator's core would count as latency. */
export function demoteControlPlane({ controlPlane: { etcd, apiServer } }: Sandbox) {
  for (const { pid } of [etcd, apiServer]) execFileSync("chrt", ["--all-tasks", "--idle", "--pid", "0", `${pid}`]);
}

/** Returns the CPU time of process `pid` in microseconds, including that of threads and children that have exited. */
export function readCpuMicros(pid: number) {
  // Fields 14 to 17 in proc_pid_stat(5). The command name, field 2, may contain spaces.
  const tickCounts = readFileSync(`/proc/${pid}/stat`, "utf8").split(") ").at(-1).split(" ").slice(11, 15);
  return tickCounts.reduce((sum, tickCount) => sum + Number(tickCount), 0) * MICROS_PER_CLOCK_TICK;
}

/** Returns a process's resident memory in MiB: current (`VmRSS`) or peak (`VmHWM`). */
export function readMemoryMib({ pid }: Pick<ServerUnderTest, "pid">, field: "VmRSS" | "VmHWM"): number {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

export async function createAll(
  sandbox: Pick<Sandbox, "api">,
  manifests: Manifest[],
  verb: "create" | "apply" = "create",
) {
  const queue = manifests.values();
  const runWorker = async () => {
    for (const manifest of queue) await expectSuccess(sandbox.api[verb](manifest));
  };
  await Promise.all(Array.from({ length: 16 }, runWorker));
}

/** Enough that each of 2,000 rules can allow another set of them. */
export const extraClasses = Array.from({ length: 11 }, (_, bit) => `extra-${bit}`);
export const selectExtraClasses = (variant: number) => extraClasses.filter((_, bit) => (variant + 1) & (1 << bit));

export function createClasses(cluster: Pick<Sandbox, "api">) {
  return createAll(
    cluster,
    [...Object.keys(podClasses), ...extraClasses].map((name) => buildPriorityClass(name, podClasses[name])),
  );
}

/** Starts Classgate as shipped, with audit events. The audit service maintains the stream but has no sink. */
export async function startClassgate(runtime: Runtime, options: SandboxOptions = {}) {
  const sandbox = await startTestSandbox({
    runtime,
    services: [...pipeline, "audit"],
    prefix: { admission: firstCorePrefix },
    ...options,
    values: { audit: { sinks: [], scanInterval: 0 }, ...options.values },
  });
  await createClasses(sandbox);
  await createAll(
    sandbox,
    podNamespaces.map((name) => buildTenant(name, { priorityClasses: podRule })),
  );
  await createAll(
    sandbox,
    podNamespaces.map((name) => buildNamespace(name, name)),
  );
  for (const name of podNamespaces) await waitForCacheSync(sandbox, "namespaces", name);
  return sandbox;
}

/** Every process of each preset, on any core, with the audit service's default sink. */
export const completeInstallations = {
  default: {
    services: [...new Set([...defaultServices, "routes", "certificates"])],
    prefix: {},
    values: { audit: {} },
  },
  compact: { presets: ["compact"], prefix: {} },
};

/** Returns the running processes other than the control plane's. */
export function listClassgateProcesses({ processes, controlPlane: { etcd, apiServer, controllerManager } }: Sandbox) {
  return processes.filter((it) => it.running && ![etcd, apiServer, controllerManager].includes(it));
}

export function describeAdmission(sandbox: Sandbox, name: string): ServerUnderTest {
  const { url, pid } = sandbox.getReplica("admission");
  return { name, url, pid, ca: sandbox.ca, calls: createPodCalls() };
}

/** Starts a TLS server, by default on the first core, with the same kind of certificate as admission has. */
export async function startServer(
  dir: string,
  command: (files: { port: number; cert: string; key: string }) => string[],
  prefix: readonly string[] = firstCorePrefix,
) {
  const ca = await createCa({ commonName: "bench" });
  const credential = await issueCertificate(ca, {
    commonName: "bench",
    usages: ["server"],
    ipAddresses: ["127.0.0.1"],
  });
  const port = await new PortAllocator().take();
  const [cert, key] = [join(dir, `${port}.crt`), join(dir, `${port}.key`)];
  writeFileSync(cert, credential.cert);
  writeFileSync(key, credential.key);
  const [program, ...args] = [...prefix, ...command({ port, cert, key })];
  const child = new Reaper().spawn(program, args, { stdio: "ignore" });
  const server = { url: `https://127.0.0.1:${port}`, ca: ca.cert, pid: child.pid, stop: () => child.kill() };
  await waitUntil(() => sendHttpRequest(server.url, { ca: server.ca }), { what: `a server on port ${port}` });
  return server;
}

export async function startOpa(dir: string) {
  const { opa } = await findPrograms(["opa"]);
  const data = join(dir, "opa.json");
  const mapNamespaces = (value: (name: string) => unknown) =>
    Object.fromEntries(podNamespaces.map((name) => [name, value(name)]));
  const classes = Object.fromEntries(Object.entries(podClasses).map(([name, value]) => [name, { value }]));
  writeFileSync(
    data,
    JSON.stringify({ namespaces: mapNamespaces((name) => name), tenants: mapNamespaces(() => podRule), classes }),
  );
  const server = await startServer(dir, ({ port, cert, key }) => [
    ...[opa, "run", "--server", "--skip-version-check", "--log-level=error", "--optimize-store-for-read-speed"],
    ...[`--addr=127.0.0.1:${port}`, `--tls-cert-file=${cert}`, `--tls-private-key-file=${key}`],
    ...[fileURLToPath(new URL("classgate.rego", import.meta.url)), data],
  ]);
  const calls = createPodCalls({ mutate: "/v0/data/classgate/mutate", validate: "/v0/data/classgate/validate" });
  return { ...server, name: "OPA", calls };
}

/** Starts the upper bound of admission's throughput: a `node:https` server on Deno that only parses and allows. */
export async function startEmptyServer(dir: string) {
  const script = fileURLToPath(new URL("empty-server.ts", import.meta.url));
  const server = await startServer(dir, ({ port, cert, key }) => [
    ...[
      getDenoPath(),
      "run",
      "--no-config",
      "--no-npm",
      "--allow-net=127.0.0.1",
      `--allow-read=${dir}`,
      "--ignore-env",
    ],
    ...[script, `${port}`, cert, key],
  ]);
  return {
    ...server,
    name: "Empty server on Deno",
    calls: createPodCalls().map(({ path, request }) => ({ path, request })),
  };
}
