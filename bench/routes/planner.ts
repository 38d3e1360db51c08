// The part `planner`: the cost of one reconciliation's planning, in this process and with no cluster.
import { monitorEventLoopDelay } from "node:perf_hooks";
import { setTimeout as sleep } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { PolicyStore, type Resource, toEntry } from "@classgate/policy";
import {
  type Configuration,
  createConditionCache,
  ENTRY_SETS,
  planNativeDefaults,
  planRoutes,
  planWrites,
  renderEntries,
  STAGES,
} from "@classgate/routes";
import { createConfiguration, chart as testChart } from "@classgate/routes/testing";
import { type Manifest, tenantLabel } from "../../e2e/harness/mod.ts";
import { getResource } from "../etcd.ts";
import { formatSpread, getMedian, printTable } from "../report.ts";
import {
  createRegexScenario,
  generateScenario,
  limitCounts,
  type Scenario,
  type ScenarioOptions,
  selectorShapes,
  selectScenarios,
} from "./scenarios.ts";

const MIB = 2 ** 20;
const MAIN_NAME = "classgate";
const settings = { ...testChart.settings, tenantLabel };
const chart = { ...testChart, settings };

export const plannerScenarios: Record<string, (size: number) => Scenario> = {
  "policies-100": (size) => generateScenario({ policies: 100 }, size),
  policies: (size) => generateScenario({ policies: 300 }, size),
  "policies-1000": (size) => generateScenario({ policies: 1000 }, size),
  "tenant-policies": (size) => generateScenario({ tenants: 1000, policies: 1000 }, size, "tenantSelector"),
  regexes: createRegexScenario,
  ...Object.fromEntries(
    Object.keys(selectorShapes).map((shape: keyof typeof selectorShapes) => [
      shape === "In" ? "limits" : `limits-${shape}`,
      (size: number) => generateScenario(limitCounts, size, shape),
    ]),
  ),
};

function storeObject(policy: PolicyStore, object: Manifest, generation: number): void {
  const resource = getResource(object) as Resource;
  const { name, labels } = object.metadata;
  const nameLabel = resource === "namespaces" && { "kubernetes.io/metadata.name": name };
  const metadata = { name, uid: `${resource}/${name}`, generation, labels: { ...labels, ...nameLabel } };
  policy.set(resource, name, toEntry(resource, { ...object, metadata }, tenantLabel));
}

/** Returns a function that plans like the controller, against configurations that it keeps in memory. */
function createReconciler(policy: PolicyStore) {
  const cache = createConditionCache();
  const stored = STAGES.map(() => new Map<string, Configuration>([[MAIN_NAME, createConfiguration()]]));
  return async () => {
    const plan = await planRoutes(policy, settings, { cache });
    const defaults = await planNativeDefaults(plan);
    const written: Configuration[] = [];
    let entryCount = 0;
    for (const [stage, entrySet] of STAGES.flatMap((stage) => ENTRY_SETS.map((set) => [stage, set] as const))) {
      const configurations = stored[STAGES.indexOf(stage)];
      const [main, ...shards] = configurations.values();
      const entries = await renderEntries(plan, stage, chart, entrySet);
      entryCount += entries.length;
      for (const write of (await planWrites({ main, shards }, entrySet, entries)).writes) {
        const configuration = { metadata: { name: write.name }, webhooks: write.entries.map(({ webhook }) => webhook) };
        if (write.entries.length > 0) configurations.set(write.name, configuration);
        else configurations.delete(write.name);
        written.push(configuration);
      }
    }
    return { plan, defaults, entryCount, written };
  };
}

async function profileCall<T>(work: () => Promise<T>, collectGarbage: () => void) {
  collectGarbage();
  const delays = monitorEventLoopDelay({ resolution: 5 });
  delays.enable();
  // The histogram records the time between two ticks of its timer, so it needs one tick before and one after `work`.
  await sleep(10);
  const heapBefore = process.memoryUsage().heapUsed;
  let peakHeap = heapBefore;
  const sampleHeap = () => {
    peakHeap = Math.max(peakHeap, process.memoryUsage().heapUsed);
  };
  const timer = setInterval(sampleHeap, 10);
  const cpuBefore = process.cpuUsage();
  const result = await work();
  const { user, system } = process.cpuUsage(cpuBefore);
  sampleHeap();
  clearInterval(timer);
  await sleep(10);
  delays.disable();
  return {
    result,
    cpuSeconds: (user + system) / 1e6,
    stallMs: delays.max / 1e6,
    heapMib: (peakHeap - heapBefore) / MIB,
  };
}

export async function benchmarkPlanner(options: ScenarioOptions): Promise<void> {
  setFlagsFromString("--expose-gc");
  const collectGarbage = runInNewContext("gc");
  const rows: string[][] = [];
  for (const createScenario of selectScenarios(plannerScenarios, options)) {
    const { title, objects, revocations } = createScenario(options.size);
    const policy = new PolicyStore(settings);
    for (const object of objects) storeObject(policy, object, 1);
    const [{ object, patch }] = Object.values(revocations).at(-1);
    const priorityClasses = { ...object.spec.priorityClasses, ...patch.spec.priorityClasses };
    const changed = { ...object, spec: { ...object.spec, priorityClasses } };

    const runs = { "Empty cache": [], "One rule changed": [] };
    for (let round = 0; round < options.rounds; round++) {
      const reconcile = createReconciler(policy);
      for (const [index, samples] of Object.values(runs).entries()) {
        storeObject(policy, index ? changed : object, 2 * round + index + 2);
        const { result, ...sample } = await profileCall(reconcile, collectGarbage);
        samples.push({
          ...sample,
          writtenKib: JSON.stringify(result.written).length / 1024,
          summary: [result.entryCount, result.plan.errors.size, result.defaults ? "yes" : "no"].map(String),
        });
      }
    }
    for (const [label, samples] of Object.entries(runs)) {
      const getColumn = (key: string) => samples.map((sample) => sample[key]);
      const timings = ["cpuSeconds", "stallMs"].map((key) => formatSpread(getColumn(key)));
      const sizes = ["heapMib", "writtenKib"].map((key) => getMedian(getColumn(key)).toFixed(0));
      rows.push([title, label, ...timings, ...sizes, ...samples[0].summary]);
    }
  }
  const measured = ["CPU, s", "Longest stall, ms", "Peak heap growth, MiB", "Entries written, KiB"];
  printTable("Planning routes", ["", "", ...measured, "Entries", "Unrouted rules", "Native defaults"], rows);
}
