// The part `revocation`: the time from storing a revocation until the API server denies a dry run.

import { setTimeout as sleep } from "node:timers/promises";
import { getGenerationId } from "@classgate/routes";
import { getReviewCount } from "../../e2e/harness/metrics.ts";
import { expectSuccess, pipeline, type Sandbox, waitUntil } from "../../e2e/harness/mod.ts";
import { createPod, waitUntilDenied } from "../cluster.ts";
import { getStoredBytes } from "../etcd.ts";
import { getMedian, getQuantile, measureMs, printTable } from "../report.ts";
import { readMemoryMib } from "../servers.ts";
import { measureCompact } from "./compact.ts";
import { installScenario, waitForReport } from "./installation.ts";
import { pickSample } from "./probes.ts";
import { clusterScenarios, type Revocation, type ScenarioOptions, selectScenarios } from "./scenarios.ts";

/** Longer than the controller's minimum interval between reconciliations, so that each sample finds it idle. */
const SAMPLE_GAP_MS = 250;

async function measureRevocation(sandbox: Sandbox, { object, patch, probe }: Revocation, isRevoked: boolean) {
  const { api } = sandbox;
  const restore = async () => {
    if (!patch) return api.create(object);
    return api.patch(object, [{ op: "replace", path: "/spec", value: object.spec }]);
  };
  const generationId = getGenerationId((await expectSuccess(isRevoked ? restore() : api.get(object))).metadata);
  if (isRevoked) await waitForReport(sandbox, ({ applied }) => applied.has(generationId));
  const request = { ...probe, api, dryRun: true };
  await waitUntil(() => createPod(request), { what: `${probe.requestedClass} to be allowed in ${probe.namespace}` });
  const callsBefore = await getReviewCount(sandbox);
  await createPod(request);
  const skippedWebhook = (await getReviewCount(sandbox)) === callsBefore;
  await sleep(SAMPLE_GAP_MS);

  const bytesBefore = await getStoredBytes(sandbox.controlPlane);
  await expectSuccess(patch ? api.patch(object, patch) : api.delete(object));
  const delayMs = await measureMs(() => waitUntilDenied(request));
  await waitForReport(sandbox, ({ applied }) => !applied.has(generationId));
  return { delayMs, skippedWebhook, storedKib: ((await getStoredBytes(sandbox.controlPlane)) - bytesBefore) / 1024 };
}

export async function benchmarkRevocation(options: ScenarioOptions): Promise<void> {
  for (const createScenario of selectScenarios(clusterScenarios, options)) {
    const scenario = createScenario(options.size);
    // No revocation waits for the tenancy service, which would first write the status of every rule.
    const services = [...pipeline, "audit", "routes"];
    const { sandbox, firstSyncMs, description } = await installScenario(scenario, { services });
    const rows: string[][] = [];
    for (const [label, revocations] of Object.entries(scenario.revocations)) {
      const samples = [];
      for (let index = 0; index < options.samples; index++)
        samples.push(await measureRevocation(sandbox, pickSample(revocations, index), index >= revocations.length));
      const delays = samples.map(({ delayMs }) => delayMs);
      rows.push([
        label,
        ...[getMedian(delays), getQuantile(delays, 0.99)].map((value) => value.toFixed(0)),
        getMedian(samples.map(({ storedKib }) => storedKib)).toFixed(0),
        `${samples.filter(({ skippedWebhook }) => skippedWebhook).length} of ${samples.length}`,
      ]);
    }
    printTable(
      `A revocation until it is applied: ${scenario.title}`,
      ["", "Median, ms", "p99, ms", "Written to etcd, KiB", "Samples whose pod skipped the webhook"],
      rows,
    );
    const peakMib = readMemoryMib(sandbox.getReplica("routes"), "VmHWM").toFixed(0);
    const firstSync = (firstSyncMs / 1000).toFixed(1);
    console.log(`\nFirst sync: ${firstSync} s. The controller's peak RSS: ${peakMib} MiB. ${description}.`);
    await sandbox.stop();
  }
  for (const measure of selectScenarios({ compact: measureCompact }, options)) await measure(options);
}
