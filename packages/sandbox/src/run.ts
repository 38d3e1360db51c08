import { dirname, join } from "node:path";
import { waitForAbort } from "@classgate/async";
import { quote } from "shell-quote";
import { buildReviewForPod, startAdmissionOnly } from "./admission-only.ts";
import { getPresetPath } from "./chart.ts";
import { buildDeniedPod, createPod, installExamples, runDemo } from "./examples.ts";
import { Host } from "./host.ts";
import type { ManagedProcess } from "./managed-process.ts";
import type { Runtime } from "./options.ts";
import { getPackageRoot } from "./package-root.ts";
import { runPreemptionDemo } from "./preemption-demo.ts";
import { findPrograms } from "./programs/find.ts";
import { MissingProgramsError } from "./programs/install.ts";
import type { Sandbox } from "./sandbox.ts";
import { serverPrograms, startSandbox } from "./start.ts";

export interface RunOptions {
  dir?: string | undefined;
  empty: boolean;
  /** Of admission. */
  replicas: number;
  runtime: Runtime;
  kubernetes?: string | undefined;
  presets: readonly string[];
  set: readonly string[];
  /** Aborts the run, at any stage. */
  signal: AbortSignal;
  progress: (line: string) => void;
  print: (line: string) => void;
}

/** Implements `classgate sandbox`: starts a sandbox, runs the demo, and stops it when `signal` aborts. */
export async function runSandbox(options: RunOptions): Promise<void> {
  const { empty, replicas, kubernetes, presets, set } = options;
  // A misspelt name should not have to wait for an installation.
  presets.forEach(getPresetPath);
  let kubectl: string;
  try {
    const demoPrograms = empty ? [] : (["kube-scheduler"] as const);
    ({ kubectl } = await findPrograms([...serverPrograms, ...demoPrograms, "kubectl"], options));
  } catch (error) {
    const requiresCluster = empty || replicas > 1 || kubernetes || presets.length > 0 || set.length > 0;
    if (requiresCluster || !(error instanceof MissingProgramsError)) throw error;
    return await runAdmissionOnly(options, error.message);
  }
  await runCluster(options, kubectl);
}

async function runCluster(options: RunOptions, kubectl: string): Promise<void> {
  const { empty, replicas, runtime } = options;
  const startTime = performance.now();
  const sandbox = await startSandbox({ ...options, replicas: { admission: replicas } });
  try {
    const demonstration = empty ? [] : await runClusterDemo(sandbox, options.signal);
    const description = sandbox.announce();
    const seconds = ((performance.now() - startTime) / 1000).toFixed(1);
    await printSummaryAndWait(options, sandbox.processes, {
      demonstration,
      commands: listSuggestedCommands(sandbox, kubectl, empty),
      description,
      state: `The sandbox is ready after ${seconds} s, on ${runtime} and Kubernetes ${sandbox.controlPlane.version}.`,
    });
  } finally {
    await sandbox.stop();
  }
}

async function runClusterDemo(sandbox: Sandbox, signal: AbortSignal): Promise<string[]> {
  const { api, values } = sandbox;
  await Promise.all([sandbox.startScheduler(), installExamples(api, values)]);
  return [...(await runDemo((pod) => createPod(api, pod))), ...(await runPreemptionDemo(api, signal))];
}

async function runAdmissionOnly(options: RunOptions, missing: string): Promise<void> {
  options.print(
    `${missing}\n\nWithout them there is no cluster, so only admission runs, on the files in deploy/examples/tenants.`,
  );
  const host = new Host(options.dir);
  try {
    const { url, caFile, pid, submit } = await startAdmissionOnly(host);
    const demonstration = await runDemo(submit);
    const review = host.write("review.json", JSON.stringify(buildReviewForPod(buildDeniedPod()), null, 2));
    await printSummaryAndWait(options, host.processes, {
      demonstration,
      commands: [`curl --cacert ${quote([caFile])} --data-binary @${quote([review])} ${url}/validate`],
      description: host.announce({ caFile, admission: [url], pids: { admission: [pid] } }),
      state: `Admission is ready at ${url}, on node.`,
    });
  } finally {
    await host.close();
  }
}

interface SandboxSummary {
  demonstration: readonly string[];
  commands: readonly string[];
  /** The path of sandbox.json. */
  description: string;
  state: string;
}

/** Prints the summary, and then reports each of `processes` that exits, until `signal` aborts. */
async function printSummaryAndWait(
  { print, progress, signal }: RunOptions,
  processes: readonly ManagedProcess[],
  { demonstration, commands, description, state }: SandboxSummary,
): Promise<void> {
  const paragraphs = [
    demonstration,
    ["Try it in another terminal:", ...commands.map((line) => `  ${line}`)],
    [
      `Logs are in ${join(dirname(description), "logs")}, and addresses in ${description}.`,
      `${state} Press Ctrl-C to stop it.`,
    ],
  ];
  for (const lines of paragraphs) if (lines.length > 0) print(`\n${lines.join("\n")}`);
  for (const server of processes) {
    void server
      .waitForExit()
      .then((exitMessage) => signal.aborted || progress(`${exitMessage} See ${server.logFile}.`));
  }
  await waitForAbort(signal);
}

function listSuggestedCommands(sandbox: Sandbox, kubectl: string, empty: boolean): string[] {
  const variables = Object.entries(sandbox.env).map(([name, value]) => `export ${name}=${quote([value])}`);
  const overrides = `--overrides='{"spec":{"priorityClassName":"platinum"}}'`;
  const examples = [
    "kubectl -n oil-dev run web --image=nginx -o jsonpath='{.spec.priorityClassName}{\"\\n\"}'",
    `kubectl -n oil-dev run vip --image=nginx ${overrides}`,
    "classgate scan",
    "classgate preemptions -n gas-production",
  ];
  return [
    ...variables,
    `export PATH=${quote([dirname(kubectl)])}:"$PATH"`,
    `classgate() { ${quote([process.execPath, join(getPackageRoot(), "dist/classgate.js")])} "$@"; }`,
    "kubectl get tenants",
    ...(empty ? [] : examples),
  ];
}
