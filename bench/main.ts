import { cpus } from "node:os";
import { z } from "zod";
import { parseFlags } from "../e2e/harness/mod.ts";
import { benchmarkAudit } from "./audit.ts";
import { benchmarkCheck, benchmarkImpact } from "./cli.ts";
import { benchmarkCommands } from "./commands.ts";
import { benchmarkCornerCases } from "./corners.ts";
import { benchmarkCostPerPod } from "./cost.ts";
import { benchmarkDefinitions } from "./definitions.ts";
import { benchmarkIdle } from "./idle.ts";
import { benchmarkPeakUsage } from "./memory.ts";
import { benchmarkPolicies } from "./policies.ts";
import { benchmarkPreemptions } from "./preemptions.ts";
import { benchmarkRoutes } from "./routes/main.ts";
import { benchmarkPlanner, plannerScenarios } from "./routes/planner.ts";
import { benchmarkRevocation } from "./routes/revocation.ts";
import { clusterScenarios } from "./routes/scenarios.ts";
import { benchmarkScaling } from "./scaling.ts";
import { benchmarkAuditScan, benchmarkScan } from "./scan.ts";
import { benchmarkTenancy } from "./tenancy.ts";
import { benchmarkThroughput } from "./throughput.ts";
import { benchmarkReviewTypes } from "./wide.ts";

const parts = {
  opa: () => benchmarkThroughput(flags, flags.peer ?? [], flags.chart),
  cost: () => benchmarkCostPerPod(flags),
  idle: benchmarkIdle,
  routes: () => benchmarkRoutes(flags),
  revocation: () => benchmarkRevocation(flags),
  planner: () => benchmarkPlanner(flags),
  policies: () => benchmarkPolicies(flags, flags.size),
  definitions: () => benchmarkDefinitions(flags),
  scaling: () => benchmarkScaling(flags),
  corners: () => benchmarkCornerCases(flags),
  wide: () => benchmarkReviewTypes(flags),
  memory: () => benchmarkPeakUsage(flags, flags.size),
  sizing: async () => {
    for (const size of [0.1, 1, 10]) await benchmarkPeakUsage(flags, size);
  },
  check: benchmarkCheck,
  impact: benchmarkImpact,
  commands: () => benchmarkCommands(Math.round(10_000 * flags.size)),
  scan: () => benchmarkScan(flags.rounds, Math.round(10_000 * flags.size)),
  reports: () => benchmarkAuditScan(Math.round(2000 * flags.size)),
  audit: benchmarkAudit,
  preemptions: () => benchmarkPreemptions(flags.size),
  tenancy: benchmarkTenancy,
};

const scenarioNames = [...new Set([...Object.keys(clusterScenarios), "compact", ...Object.keys(plannerScenarios)])];

const usage = `Usage: npm run bench -- [flags]

  --only PART       run this part alone; may be repeated. Parts: ${Object.keys(parts).join(", ")}
  --scenario NAME   in routes, revocation and planner, run this scenario alone; may be repeated
                    routes: 390-teams, tenants, policies. revocation: those, limits, compact
                    planner: ${Object.keys(plannerScenarios).join(", ")}
  --samples N       revocations of each kind; with 100 or fewer, p99 is the slowest (20)
  --peer NAME=URL   also drive a webhook that you run, on URL/mutate and URL/validate; may be repeated
  --rounds N        rounds of each measurement, in scan and the parts up to wide (5)
  --seconds N       the length of a round (3)
  --size FACTOR     scales the clusters of routes, revocation, planner, policies, commands, memory, scan and reports (1)
  --chart FILE      draw the comparison with OPA as an SVG

It needs Linux, taskset, chrt and two cores. docs/performance.md gives the method, and the responses that a peer must send.`;

const peerSchema = z
  .string()
  .regex(/^[^=]+=https:\/\/\S+$/, "must be like NAME=https://127.0.0.1:9443")
  .transform((text) => ({ name: text.slice(0, text.indexOf("=")), url: text.slice(text.indexOf("=") + 1) }));

const flags = parseFlags(
  z.object({
    only: z.array(z.enum(Object.keys(parts))).optional(),
    scenario: z.array(z.enum(scenarioNames)).optional(),
    samples: z.coerce.number().int().positive().default(20),
    peer: z.array(peerSchema).optional(),
    rounds: z.coerce.number().int().positive().default(5),
    seconds: z.coerce.number().positive().default(3),
    size: z.coerce.number().positive().default(1),
    chart: z.string().optional(),
  }),
  usage,
);

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}. Each figure: median (min–max).`);
for (const part of flags.only ?? Object.keys(parts)) await parts[part]();
process.exit(0);
