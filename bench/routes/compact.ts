// Admission's latency while rules change, under the `compact` preset, where the planner shares its event loop.
import { setTimeout as sleep } from "node:timers/promises";
import { sendAtRate } from "../../e2e/harness/load.ts";
import { expectSuccess } from "../../e2e/harness/mod.ts";
import { formatSpread, getMedian, getQuantile, measureInterleaved, printTable } from "../report.ts";
import { createWorkload } from "../reviews.ts";
import { completeInstallations, describeAdmission } from "../servers.ts";
import { installScenario } from "./installation.ts";
import { clusterScenarios, type ScenarioOptions } from "./scenarios.ts";

const REVIEWS_PER_SECOND = 200;
/** 100 changes a minute. */
const CHANGE_INTERVAL_MS = 600;

export async function measureCompact({ size, rounds, seconds }: ScenarioOptions): Promise<void> {
  const scenario = clusterScenarios.policies(size);
  const { sandbox, description } = await installScenario(scenario, completeInstallations.compact);
  const admission = describeAdmission(sandbox, "compact");
  const probes = scenario.probes.Governed.filter(({ defaultClass }) => defaultClass === "silver");
  const reviews = createWorkload(
    admission.calls,
    probes.map(({ namespace }) => namespace),
  );
  const [revocations] = Object.values(scenario.revocations);
  let changeCount = 0;
  const changeRules = async () => {
    for (let elapsedMs = 0; elapsedMs < seconds * 1000; elapsedMs += CHANGE_INTERVAL_MS) {
      const { object, patch } = revocations[changeCount % revocations.length];
      const isRevoked = Math.floor(changeCount++ / revocations.length) % 2 === 1;
      const change = isRevoked ? { spec: object.spec } : patch;
      await Promise.all([expectSuccess(sandbox.api.patch(object, change)), sleep(CHANGE_INTERVAL_MS)]);
    }
  };
  const phases = [{ label: "No changes" }, { label: "100 changes a minute", run: changeRules }];
  const runs = await measureInterleaved(phases, rounds, async ({ run }) => {
    const [latencies] = await Promise.all([sendAtRate(admission, reviews, seconds, REVIEWS_PER_SECOND), run?.()]);
    return latencies;
  });
  printTable(
    `Admission under compact, at ${REVIEWS_PER_SECOND} reviews a second: ${scenario.title} (${description})`,
    ["", "Median, ms", "p99, ms", "Slowest, ms"],
    phases.map((phase) => [
      phase.label,
      formatSpread(runs.get(phase).map(getMedian)),
      formatSpread(runs.get(phase).map((latencies) => getQuantile(latencies, 0.99))),
      getQuantile(runs.get(phase).flat(), 1).toFixed(0),
    ]),
  );
  await sandbox.stop();
}
