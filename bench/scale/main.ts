/** `npm run bench:scale`: measures Classgate on a real API server at the size of the largest clusters. */
import { cpus } from "node:os";
import { z } from "zod";
import { parseFlags, pipeline, startTestSandbox } from "../../e2e/harness/mod.ts";
import { type Measurement, type ScaleContext, waitForCacheEntry } from "./measure.ts";
import { getClusterSize, getNamespaceName, populateCluster } from "./population.ts";
import {
  measureClassChange,
  measureDenialFlood,
  measureEmptyNatsStart,
  measureFailover,
  measureReplicaStart,
  measureResidentMemory,
  measureTenantChange,
  measureWatchCount,
} from "./rows.ts";
import { runSoakTest } from "./soak.ts";
import { measureTenfoldSize } from "./tenfold.ts";

// Order matters: peak memory is read after the processes have listed everything, and the last row mocks the API server.
const rows: Record<string, (context: ScaleContext) => Promise<Measurement[]>> = {
  "tenant-change": measureTenantChange,
  "class-change": measureClassChange,
  "new-replica": measureReplicaStart,
  "empty-nats": measureEmptyNatsStart,
  memory: measureResidentMemory,
  failover: measureFailover,
  watches: measureWatchCount,
  flood: measureDenialFlood,
  soak: runSoakTest,
  tenfold: measureTenfoldSize,
};
const rowNames = Object.keys(rows);

const usage = `npm run bench:scale -- [options]
  --rows A,B       some of: ${rowNames.join(", ")} (default: all but soak)
  --size FACTOR    times 10,000 namespaces, 2,000 Tenants and 200 classes (1)
  --soak MINUTES   adds the soak, of this length (20 with --rows soak)
  --nats N         1 or 3 servers (3)
  --runtime NAME   deno (default) or node`;

const options = parseFlags(
  z.object({
    rows: z
      .string()
      .transform((text) => text.split(","))
      .pipe(z.array(z.enum(rowNames)))
      .default(rowNames.filter((name) => name !== "soak")),
    size: z.coerce.number().positive().default(1),
    soak: z.coerce.number().positive().optional(),
    nats: z.enum(["1", "3"]).default("3"),
    runtime: z.enum(["deno", "node"]).default("deno"),
  }),
  usage,
);
const selectedRows = Object.entries(rows).filter(
  ([name]) => options.rows.includes(name) || (name === "soak" && options.soak),
);
const size = getClusterSize(options.size);

console.log(`${size.namespaces} namespaces, ${size.tenants} Tenants and ${size.classes} PriorityClasses.`);
console.log(
  `Two replicas of each service on ${options.runtime}, ${options.nats} of NATS; ${cpus().length} × ${cpus()[0]?.model}.`,
);
const sandbox = await startTestSandbox({
  runtime: options.runtime,
  services: [...pipeline, "audit"],
  replicas: { nats: Number(options.nats), watcher: 2, "policy-cache": 2, admission: 2, audit: 2 },
  // Startup is timed through NATS, so no replica may become ready from its own watches.
  values: { admission: { failoverAfter: 600 } },
});
let missedCount = 0;
try {
  if (selectedRows.some(([name]) => name !== "tenfold")) {
    console.error("Populating the API server…");
    await populateCluster(sandbox, size);
    await waitForCacheEntry(sandbox, "namespaces", getNamespaceName(size.namespaces - 1), Boolean);
  }
  console.log("\n| Figure | Measured | Target | |\n|---|---|---|---|");
  for (const [, measure] of selectedRows) {
    for (const { label, measured, target = "", met } of await measure({
      sandbox,
      size,
      soakMinutes: options.soak ?? 20,
    })) {
      if (met === false) missedCount++;
      console.log(`| ${label} | ${measured} | ${target} | ${met === undefined ? "" : met ? "met" : "MISSED"} |`);
    }
  }
} finally {
  await sandbox.stop();
}
console.log(`\nTargets missed: ${missedCount}.`);
process.exit(0);
