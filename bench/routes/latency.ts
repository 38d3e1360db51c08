// The time of a pod's dry run with Classgate, against a baseline on another API server. The two alternate pod by pod.
import { getReviewCount } from "../../e2e/harness/metrics.ts";
import type { Sandbox } from "../../e2e/harness/mod.ts";
import { createPod } from "../cluster.ts";
import { formatSpread, getMedian, getRatios, measureInterleaved, measureMs, printTable } from "../report.ts";
import type { Baselines } from "./baselines.ts";
import { cycleProbes } from "./probes.ts";
import { type Scenario, type ScenarioOptions, UNGOVERNED_NAMESPACE } from "./scenarios.ts";

const PODS_PER_ROUND_SECOND = 20;

export async function measureLatency(
  sandbox: Sandbox,
  scenario: Scenario,
  { annotations, noPolicy }: Baselines,
  { rounds, seconds }: ScenarioOptions,
): Promise<void> {
  const ungoverned = [{ namespace: UNGOVERNED_NAMESPACE, requestedClass: "gold", defaultClass: "" }];
  const groups = [
    ...Object.entries(scenario.probes).map(([label, probes]) => ({
      label,
      probes,
      baseline: { ...annotations, name: "Annotation policies" },
    })),
    { label: "Ungoverned", probes: ungoverned, baseline: { ...noPolicy, probes: ungoverned, name: "No policy" } },
  ];
  const podCount = Math.ceil(seconds * PODS_PER_ROUND_SECOND);
  const rows: string[][] = [];
  for (const { label, probes, baseline } of groups) {
    for (const namesClass of [true, false]) {
      const subjects = [
        cycleProbes(sandbox.api, probes, namesClass),
        cycleProbes(baseline.api, baseline.probes, namesClass),
      ];
      const measureRound = async () => {
        const times = await measureInterleaved(subjects, podCount, (getNextRequest) =>
          measureMs(() => createPod({ ...getNextRequest(), dryRun: true })),
        );
        return subjects.map((subject) => getMedian(times.get(subject)));
      };
      await measureRound();
      const callsBefore = await getReviewCount(sandbox);
      const medians: number[][] = [];
      while (medians.length < rounds) medians.push(await measureRound());
      // `measureInterleaved` sends one warm-up pod in each round.
      const callsPerPod = ((await getReviewCount(sandbox)) - callsBefore) / (rounds * (podCount + 1));
      const [classgateMs, baselineMs] = subjects.map((_, index) => medians.map((round) => round[index]));
      rows.push([
        `${label}, ${namesClass ? "names its class" : "names no class"}`,
        formatSpread(classgateMs),
        `${baseline.name}: ${formatSpread(baselineMs)}`,
        formatSpread(getRatios(classgateMs, baselineMs)),
        callsPerPod.toFixed(2),
      ]);
    }
  }
  printTable(`A pod's dry run: ${scenario.title}`, ["", "Classgate, ms", "Baseline, ms", "Ratio", "Calls a pod"], rows);
}
