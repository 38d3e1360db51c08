// Measures the scans of a large cluster: `scan` and `draft` as a user runs them, and the audit service's own.
import { classPolicies, NAME_LABEL } from "@classgate/policy";
import { bundlePath } from "../e2e/harness/cli.ts";
import {
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  expectSuccess,
  getCacheEntry,
  installManifests,
  pipeline,
  type Sandbox,
  startControlPlane,
  startTestSandbox,
  waitUntil,
} from "../e2e/harness/mod.ts";
import { createPodSpec } from "../e2e/harness/scan-cluster.ts";
import { buildStubCrd } from "../e2e/harness/stub-crds.ts";
import { printTimings, timeCommand, withTemporaryDirectory } from "./cli.ts";
import { storeDirectly } from "./etcd.ts";
import { printTable } from "./report.ts";
import { readCpuMicros, readMemoryMib } from "./servers.ts";

const CLASS_COUNT = 20;
const PODS_PER_NAMESPACE = 10;
const NAMESPACES_PER_TEAM = 25;
const TARGET_SECONDS = 60;

const listIndexes = (length: number) => Array.from({ length }, (_, index) => index);

/** Stores a rule and the pods. Each pod is a workload of its own, which costs the most memory, and every tenth violates the rule. */
async function populateCluster(cluster: Sandbox["controlPlane"], namespaceCount: number): Promise<void> {
  const { api } = cluster;
  const allowed = listIndexes(CLASS_COUNT).map((index) => `class-${index}`);
  await installManifests(api, [
    ...[...allowed, "platinum"].map((name, index) => buildPriorityClass(name, index)),
    buildClassPolicy("all", { namespaceSelector: {}, priorityClasses: { allowed } }),
  ]);
  const applyServerDefaults = (object) => expectSuccess(api.create(object, { query: { dryRun: "All" } }));
  const namespaceTemplate = await applyServerDefaults(buildNamespace("n"));
  const [forbidden, ...pods] = await Promise.all(
    ["platinum", ...allowed].map((name) => applyServerDefaults(buildPod("default", createPodSpec(name)))),
  );
  function* generateObjects() {
    for (const index of listIndexes(namespaceCount)) {
      const [name, team] = [`n-${index}`, Math.floor(index / NAMESPACES_PER_TEAM)];
      yield {
        ...namespaceTemplate,
        metadata: { ...namespaceTemplate.metadata, name, labels: { [NAME_LABEL]: name, team: `team-${team}` } },
      };
      for (const podIndex of listIndexes(PODS_PER_NAMESPACE)) {
        const template = podIndex === 0 ? forbidden : pods[(team + (podIndex % 3)) % CLASS_COUNT];
        yield { ...template, metadata: { ...template.metadata, namespace: name, name: `pod-${podIndex}` } };
      }
    }
  }
  await storeDirectly(cluster, generateObjects());
}

export async function benchmarkScan(runs: number, namespaceCount = 10_000): Promise<void> {
  const cluster = await startControlPlane();
  const { api, kubeconfig, stop } = cluster;
  try {
    await installManifests(api, [buildStubCrd(classPolicies, "Cluster")]);
    await populateCluster(cluster, namespaceCount);

    const violations = `${namespaceCount.toLocaleString("en-US")} violations`;
    const commands = {
      scan: violations,
      "scan -o json": '"notListed"',
      "scan -o html": violations,
      draft: "draft-priority-default",
    };
    const timings = [];
    for (const [name, expected] of Object.entries(commands)) {
      const args = [bundlePath, ...name.split(" "), "--group-by", "team", "--kubeconfig", kubeconfig];
      timings.push({
        ...(await withTemporaryDirectory((cwd) => timeCommand(name, runs, cwd, args, expected))),
        targetSeconds: TARGET_SECONDS,
      });
    }
    printTimings(
      `scan and draft over ${namespaceCount * PODS_PER_NAMESPACE} pods in ${namespaceCount} namespaces, within 256 MiB`,
      timings,
    );
  } finally {
    await stop();
  }
}

/** Measures the audit service from its start until the end of its first scan, which covers every namespace. */
export async function benchmarkAuditScan(namespaceCount: number): Promise<void> {
  const sandbox = await startTestSandbox({ runtime: "deno", services: pipeline, controllers: false });
  try {
    await populateCluster(sandbox.controlPlane, namespaceCount);
    await waitUntil(() => getCacheEntry(sandbox.getReplica("admission"), "namespaces", `n-${namespaceCount - 1}`), {
      what: "the last namespace in the policy cache",
      interval: 500,
      timeout: 120_000,
    });
    const audit = await sandbox.addReplica("audit");
    const countViolations = async () => (await audit.scrapeMetrics()).getValue("classgate_existing_violations");
    await waitUntil(async () => (await countViolations()) === namespaceCount, {
      what: `${namespaceCount} violations`,
      interval: 500,
      timeout: 600_000,
    });
    printTable(
      `The audit service's scan of ${namespaceCount * PODS_PER_NAMESPACE} pods in ${namespaceCount} namespaces`,
      ["Peak RSS, MiB", "CPU, s"],
      [[readMemoryMib(audit, "VmHWM").toFixed(0), (readCpuMicros(audit.pid) / 1e6).toFixed(1)]],
    );
  } finally {
    await sandbox.stop();
  }
}
