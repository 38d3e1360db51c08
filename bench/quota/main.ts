import { cpus, loadavg } from "node:os";
import { z } from "zod";
import { parseFlags } from "../../e2e/harness/mod.ts";
import { benchmarkController } from "./controller.ts";
import { benchmarkLatency } from "./latency.ts";
import { benchmarkThroughput } from "./throughput.ts";

const parts = {
  throughput: () => benchmarkThroughput(flags),
  latency: () => benchmarkLatency(flags),
  controller: () => benchmarkController(flags.size),
};

const usage = `Usage: npm run bench:quota -- [flags]

  --only PART     run this part alone; may be repeated. Parts: ${Object.keys(parts).join(", ")}
  --rounds N      rounds of throughput and latency (5)
  --seconds N     the length of a round (3)
  --size FACTOR   scales the cluster of the part controller (1)

It needs Linux. Like the peer tests, it builds Capsule and runs in a network namespace that has only loopback.`;

const flags = parseFlags(
  z.object({
    only: z.array(z.enum(Object.keys(parts))).optional(),
    rounds: z.coerce.number().int().positive().default(5),
    seconds: z.coerce.number().positive().default(3),
    size: z.coerce.number().positive().default(1),
  }),
  usage,
);

console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.versions.node}. Each figure: median (min–max).`);
for (const part of flags.only ?? Object.keys(parts)) {
  await parts[part]();
  console.log(`\nLoad average: ${loadavg()[0].toFixed(1)}`);
}
process.exit(0);
