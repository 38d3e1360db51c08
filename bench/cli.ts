// Times `check` and `impact` as a user runs them, from the start of the process to its end.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { load } from "js-yaml";
import {
  bundlePath,
  createTemporaryDirectory,
  examplesDirectory,
  toYamlDocuments,
  writeFiles,
} from "../e2e/harness/cli.ts";
import {
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  installManifests,
  startControlPlane,
} from "../e2e/harness/mod.ts";
import { buildStubCrd } from "../e2e/harness/stub-crds.ts";
import { formatSpread, getMedian, printTable } from "./report.ts";
import { createRuleSet, ruleSetShapes } from "./rule-sets.ts";

interface CommandTiming {
  name: string;
  runs: { seconds: number; cpuSeconds: number; peakMiB: number }[];
  targetSeconds?: number;
}

// Preloaded into the measured process. Writes its resource usage to file descriptor 3 on exit.
const SELF_REPORT = `process.on("exit", () => require("fs").writeSync(3, JSON.stringify(process.resourceUsage())));`;

/** Every tenth Deployment is denied and the rest get a default, so each needs a line number and a line of output. */
function renderDeployment(index: number): string {
  return `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-${index}
  namespace: oil-production
  labels:
    app.kubernetes.io/name: web-${index}
    app.kubernetes.io/part-of: shop
spec:
  replicas: 3
  selector:
    matchLabels:
      app.kubernetes.io/name: web-${index}
  template:
    metadata:
      labels:
        app.kubernetes.io/name: web-${index}
    spec:${index % 10 === 0 ? "\n      priorityClassName: platinum" : ""}
      containers:
        - name: web
          image: "example.com/web:1.${index}"
          args: ["--port", "8080"]
          env:
            - name: MODE
              value: production
          ports:
            - containerPort: 8080
          resources:
            requests: {cpu: 100m, memory: 128Mi}
`;
}

async function runOnce(cwd: string, args: string[], expected: string) {
  const started = performance.now();
  const child = spawn(process.execPath, ["--require", "./report.cjs", ...args], {
    cwd,
    stdio: ["ignore", "pipe", "pipe", "pipe"],
  });
  const [output, errors, report] = await Promise.all([...child.stdio.slice(1).map(text), once(child, "close")]);
  const seconds = (performance.now() - started) / 1000;
  if (!output.includes(expected)) throw new Error(`Expected "${expected}" but got: ${output.slice(-300)}${errors}`);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(report);
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, peakMiB: maxRSS / 1024 };
}

export async function timeCommand(
  name: string,
  runs: number,
  ...run: Parameters<typeof runOnce>
): Promise<CommandTiming> {
  const results = [];
  for (let index = 0; index < runs; index++) results.push(await runOnce(...run));
  return { name, runs: results };
}

export async function withTemporaryDirectory<T>(work: (directory: string) => Promise<T>): Promise<T> {
  const directory = writeFiles(createTemporaryDirectory(), { "report.cjs": SELF_REPORT });
  return work(directory).finally(() => rmSync(directory, { recursive: true }));
}

const formatListItem = (yaml: string) => `- ${yaml.trimEnd().replaceAll("\n", "\n  ")}\n`;
const listSeconds = ({ runs }: CommandTiming) => runs.map(({ seconds }) => seconds);
const formatCount = (count: number) => count.toLocaleString("en-US");

function timeCheck(sizes: number[]): Promise<CommandTiming[]> {
  return withTemporaryDirectory(async (cwd) => {
    const getCheckArgs = (path: string) => [bundlePath, "check", path, "--policy", examplesDirectory];
    writeFiles(cwd, { "one.yaml": renderDeployment(0) });
    const baseline = await timeCommand("node -e 0", 21, cwd, ["-e", "0"], "");
    const singleFile = await timeCommand(
      "check, one file",
      21,
      cwd,
      getCheckArgs("one.yaml"),
      "Checked 1 object: 1 violation",
    );
    const timings = [baseline, { ...singleFile, targetSeconds: 2 * getMedian(listSeconds(baseline)) + 0.1 }];

    const samples = Array.from({ length: 10 }, (_, index) => load(renderDeployment(index)));
    for (const size of sizes) {
      const texts = Array.from({ length: size }, (_, index) => renderDeployment(index));
      const items = texts.map((_, index) => samples[index % samples.length]);
      writeFiles(cwd, {
        "all.yaml": texts.join("---\n"),
        "list.yaml": `apiVersion: v1\nitems:\n${texts.map(formatListItem).join("")}kind: List\n`,
        "list.json": JSON.stringify({ apiVersion: "v1", kind: "List", items }, null, 2),
        ...Object.fromEntries(texts.map((each, index) => [`${size}/${index % 100}/${index}.yaml`, each])),
      });
      const expected = `Checked ${formatCount(size)} objects: ${formatCount(size / 10)} violations`;
      for (const [form, path] of [
        ["one file", "all.yaml"],
        ["as many files", String(size)],
        ["one YAML List", "list.yaml"],
        ["one JSON List", "list.json"],
      ]) {
        const name = `check, ${formatCount(size)} manifests in ${form}`;
        const timing = await timeCommand(name, size > 10_000 ? 1 : 3, cwd, getCheckArgs(path), expected);
        timings.push({ ...timing, targetSeconds: (3 * size) / 10_000 });
      }
    }
    return timings;
  });
}

function timeRuleSets(): Promise<CommandTiming[]> {
  return withTemporaryDirectory(async (cwd) => {
    const timings: CommandTiming[] = [];
    for (const [shapeName, shape] of Object.entries(ruleSetShapes)) {
      const { yaml, checkedCount } = createRuleSet(shape);
      writeFiles(cwd, { "rules.yaml": yaml });
      const expected = `Checked ${formatCount(checkedCount)} objects`;
      timings.push({
        ...(await timeCommand(shapeName, 3, cwd, [bundlePath, "check", "rules.yaml"], expected)),
        targetSeconds: 3,
      });
    }
    return timings;
  });
}

/** Needs only an API server: `impact` works before Classgate is installed. */
function timeImpact(podCount: number): Promise<CommandTiming[]> {
  return withTemporaryDirectory(async (cwd) => {
    const { api, kubeconfig, stop } = await startControlPlane();
    try {
      const tenants = { group: "capsule.clastix.io", versions: ["v1beta2"], resource: "tenants", kind: "Tenant" };
      const names = Array.from({ length: 100 }, (_, index) => `oil-${index}`);
      await installManifests(api, [buildStubCrd(tenants, "Cluster")]);
      await installManifests(api, [
        buildTenant("oil"),
        buildPriorityClass("gold"),
        ...names.map((name) => buildNamespace(name, "oil")),
      ]);
      const { spec } = load(renderDeployment(1)).spec.template;
      let createdCount = 0;
      const runWorker = async () => {
        while (createdCount < podCount)
          await expectSuccess(
            api.create(
              buildPod(
                names[createdCount++ % names.length],
                { ...spec, priorityClassName: "gold" },
                `pod-${createdCount}`,
              ),
            ),
          );
      };
      await Promise.all(Array.from({ length: 16 }, runWorker));

      writeFiles(cwd, { "oil.yaml": toYamlDocuments(buildTenant("oil", { priorityClasses: {} })) });
      const args = [bundlePath, "impact", "-f", join(cwd, "oil.yaml"), "--kubeconfig", kubeconfig];
      const name = `impact, ${formatCount(podCount)} pods in ${names.length} namespaces, all denied`;
      return [await timeCommand(name, 3, cwd, args, `${formatCount(podCount)} workloads would newly be denied`)];
    } finally {
      await stop();
    }
  });
}

export function printTimings(title: string, timings: CommandTiming[]) {
  printTable(
    title,
    ["", "Seconds", "CPU seconds", "Target", "Peak RSS, MiB"],
    timings.map((timing) => [
      timing.name,
      formatSpread(listSeconds(timing)),
      formatSpread(timing.runs.map(({ cpuSeconds }) => cpuSeconds)),
      timing.targetSeconds?.toPrecision(3) ?? "",
      getMedian(timing.runs.map(({ peakMiB }) => peakMiB)).toFixed(0),
    ]),
  );
}

export async function benchmarkCheck() {
  printTimings("classgate check, 1,000 policies, 5,000 grants and 10,000 namespaces", await timeRuleSets());
  printTimings("classgate check", await timeCheck([10_000, 100_000]));
}

export const benchmarkImpact = async () => printTimings("classgate impact", await timeImpact(10_000));
