// The CPU time that Classgate, and built-in policies with a binding for each team, add to a stored pod.

import { setTimeout as sleep } from "node:timers/promises";
import { getReviewCount } from "../../e2e/harness/metrics.ts";
import type { Sandbox } from "../../e2e/harness/mod.ts";
import { createRange } from "../../e2e/harness/range.ts";
import { createPod } from "../cluster.ts";
import { formatSpread, measureInterleaved, printTable } from "../report.ts";
import { forEachConcurrently } from "../scale/population.ts";
import { listClassgateProcesses } from "../servers.ts";
import type { Baselines } from "./baselines.ts";
import { sumCpuMs } from "./installation.ts";
import { cycleProbes } from "./probes.ts";
import type { Scenario, ScenarioOptions } from "./scenarios.ts";

const CLIENT_COUNT = 8;
const PODS_PER_ROUND_SECOND = 100;
/** The time for the last audit events to reach their sink. */
const DRAIN_MS = 300;

const getMean = (values: readonly number[]) => values.reduce((sum, value) => sum + value, 0) / values.length;

export async function measureCpu(
  sandbox: Sandbox,
  scenario: Scenario,
  { noPolicy, bindings }: Baselines,
  { rounds, seconds }: ScenarioOptions,
): Promise<void> {
  const probes = Object.values(scenario.probes).flat();
  const subjects = [
    { ...noPolicy, name: "No policy", processes: [] },
    { ...bindings, name: `A binding for each of ${bindings.probes.length} teams`, processes: [] },
    { ...sandbox.controlPlane, probes, name: "Classgate", processes: listClassgateProcesses(sandbox) },
  ];
  const podCount = Math.ceil(seconds * PODS_PER_ROUND_SECOND);
  const callsBefore = await getReviewCount(sandbox);
  const runs = await measureInterleaved(subjects, rounds, async ({ api, apiServer, probes, processes }) => {
    const sources = [true, false].map((namesClass) => cycleProbes(api, probes, namesClass));
    const requests = createRange(podCount, (index) => sources[index % 2]());
    const readCpuMs = () => [[apiServer], processes].map(sumCpuMs);
    const before = readCpuMs();
    await forEachConcurrently(requests, CLIENT_COUNT, createPod);
    await sleep(DRAIN_MS);
    const [serverMs, servicesMs] = readCpuMs().map((total, index) => (total - before[index]) / podCount);
    return { serverMs, servicesMs };
  });
  const callsPerPod = ((await getReviewCount(sandbox)) - callsBefore) / ((rounds + 1) * podCount);

  const getAddedMs = (subject: (typeof subjects)[number]) =>
    runs.get(subject).map((run, round) => run.serverMs + run.servicesMs - runs.get(subjects[0])[round].serverMs);
  printTable(
    `CPU for a stored pod: ${scenario.title}`,
    ["", "API server, ms", "Services and NATS, ms", "Added, ms", "Mean added, ms"],
    subjects.map((subject) => [
      subject.name,
      ...["serverMs", "servicesMs"].map((key) => formatSpread(runs.get(subject).map((run) => run[key]))),
      formatSpread(getAddedMs(subject)),
      getMean(getAddedMs(subject)).toFixed(2),
    ]),
  );
  // A garbage collection falls into some rounds only, and one round's difference can be near 0. So this divides means.
  const ratio = getMean(getAddedMs(subjects[1])) / getMean(getAddedMs(subjects[2]));
  console.log(`\nMean added, bindings / Classgate: ${ratio.toFixed(1)}. Calls a pod: ${callsPerPod.toFixed(2)}.`);
}
