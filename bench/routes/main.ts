// The part `routes`: what Classgate adds to a pod, through real API servers, against built-in admission policies.
import { completeInstallations } from "../servers.ts";
import { startBaselines } from "./baselines.ts";
import { measureCpu } from "./cpu.ts";
import { installScenario } from "./installation.ts";
import { measureLatency } from "./latency.ts";
import { clusterScenarios, type ScenarioOptions, selectScenarios } from "./scenarios.ts";

const BASELINE_TEAM_COUNT = 400;

export async function benchmarkRoutes(options: ScenarioOptions): Promise<void> {
  const { limits: _, ...choices } = clusterScenarios;
  const selected = selectScenarios(choices, options);
  if (selected.length === 0) return;
  const baselines = await startBaselines(Math.ceil(BASELINE_TEAM_COUNT * options.size));
  for (const createScenario of selected) {
    const scenario = createScenario(options.size);
    const { sandbox, description } = await installScenario(scenario, {
      services: completeInstallations.default.services,
    });
    console.log(`\n${scenario.title}: ${description}.`);
    await measureLatency(sandbox, scenario, baselines, options);
    await measureCpu(sandbox, scenario, baselines, options);
    await sandbox.stop();
  }
  await Promise.all(Object.values(baselines).map((baseline) => baseline.stop()));
}
