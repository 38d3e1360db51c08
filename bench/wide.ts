import { saturate, saturateWithNewConnections } from "../e2e/harness/load.ts";
import { buildNamespace, buildTenant, pipeline, waitForCacheSync } from "../e2e/harness/mod.ts";
import { formatSpread, measureInterleaved, printTable } from "./report.ts";
import { createPodCalls, createWorkload, formatNamespaceName } from "./reviews.ts";
import {
  createAll,
  describeAdmission,
  type RoundOptions,
  readCpuMicros,
  startClassgate,
  withFirstCoreReserved,
} from "./servers.ts";
import { allKindRules, createWideCalls } from "./wide-calls.ts";

/** Measures the other review types, new connections, and each service's startup. */
export async function benchmarkReviewTypes({ rounds, seconds }: RoundOptions) {
  const sandbox = await startClassgate("deno");
  const name = formatNamespaceName("w", 0);
  await createAll(sandbox, [buildTenant(name, allKindRules), buildNamespace(name, name)]);
  await waitForCacheSync(sandbox, "namespaces", name);
  const admission = describeAdmission(sandbox, "");

  const cases = [
    ...Object.entries(createWideCalls()).map(([title, call]) => ({ title, call, drive: saturate })),
    { title: "Pod, on a new TLS connection", call: createPodCalls()[1], drive: saturateWithNewConnections },
  ];
  const runs = await withFirstCoreReserved([sandbox], () =>
    measureInterleaved(cases, Math.min(rounds, 3), async ({ call, drive }) => {
      const before = readCpuMicros(admission.pid);
      const isLarge = JSON.stringify(call.request).length > 100_000;
      const { count, perSecond } = await drive(
        admission,
        createWorkload([call], [name]),
        seconds / 3,
        isLarge ? 4 : 32,
      );
      return { perSecond, cpu: (readCpuMicros(admission.pid) - before) / count };
    }),
  );
  printTable(
    "Other reviews, on Deno",
    ["", "KB", "Reviews/s", "CPU µs a review"],
    [...runs].map(([{ title, call }, samples]) => [
      title,
      (JSON.stringify(call.request).length / 1000).toFixed(1),
      formatSpread(samples.map((run) => run.perSecond)),
      formatSpread(samples.map((run) => run.cpu)),
    ]),
  );

  for (const service of ["tenancy", "catalog"] as const) await sandbox.addReplica(service);
  const starts = await measureInterleaved(
    [...pipeline, "audit", "tenancy", "catalog"] as const,
    rounds,
    async (service) => {
      const replica = sandbox.getReplica(service);
      await replica.stop();
      const start = performance.now();
      await replica.start();
      const ms = performance.now() - start;
      return { ms, mebibytes: (await replica.scrapeMetrics()).getValue("process_resident_memory_bytes") / 2 ** 20 };
    },
  );
  printTable(
    "From launch until ready, on Deno",
    ["", "ms", "RSS, MiB"],
    [...starts].map(([service, samples]) => [
      service,
      formatSpread(samples.map((run) => run.ms)),
      formatSpread(samples.map((run) => run.mebibytes)),
    ]),
  );
  await sandbox.stop();
}
