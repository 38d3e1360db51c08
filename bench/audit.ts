/** Times a scan of 20,000 pods, and each sink draining a backlog. */
import { AUDIT_STREAM } from "@classgate/audit-events";
import { addTenant, connectBusAs, generateDecisions, waitUntilDrained } from "../e2e/harness/audit.ts";
import { startReceiver } from "../e2e/harness/http-receiver.ts";
import {
  buildNamespace,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  type Json,
  pipeline,
  type Replica,
  type Sandbox,
  startTestSandbox,
  waitUntil,
} from "../e2e/harness/mod.ts";
import { reportCrd } from "../e2e/harness/report-crd.ts";
import { formatSpread, printTable } from "./report.ts";
import { readCapturedPodRequest } from "./reviews.ts";
import { readMemoryMib } from "./servers.ts";

const NAMESPACE_COUNT = 100;
const SINKS = ["stdout", "http", "events"] as const;

const POD_COUNT = 20_000;
const EVENT_COUNT = 50_000;
const SCAN_COUNT = 3;

export async function benchmarkAudit() {
  const receiver = await startReceiver();
  const sandbox = await startTestSandbox({
    runtime: "deno",
    services: [...pipeline, "audit"],
    manifests: [reportCrd],
    values: { audit: { sinks: SINKS, http: { url: receiver.url } } },
  });
  try {
    for (const name of ["silver", "gold"]) await expectSuccess(sandbox.api.create(buildPriorityClass(name)));
    const audit = sandbox.getReplica("audit");
    await audit.stop();
    const sinks = await timeSinks(sandbox, audit, EVENT_COUNT);
    await populateForScan(sandbox, POD_COUNT);
    const scans = [];
    while (scans.length < SCAN_COUNT) scans.push(await timeScan(sandbox, audit, POD_COUNT));
    printTable(
      "The audit service, on Deno",
      ["", "Measured"],
      [
        ...SINKS.map((sink) => [`Sink ${sink}, events/s over a backlog of ${EVENT_COUNT}`, `${sinks[sink]}`]),
        [`A scan of ${POD_COUNT} pods, s`, formatSpread(scans.map(({ seconds }) => seconds))],
        ["RSS before it, MiB", formatSpread(scans.map(({ idleMiB }) => idleMiB))],
        ["Peak RSS, MiB", formatSpread(scans.map(({ peakMiB }) => peakMiB))],
      ],
    );
  } finally {
    await sandbox.stop();
    receiver.close();
  }
}

/** Returns each sink's events per second. Measures one sink at a time, from the moment that the service is ready. */
async function timeSinks(sandbox: Sandbox, audit: Replica, eventCount: number): Promise<Record<string, number>> {
  const bus = await connectBusAs(sandbox, "audit");
  const eventRates: Record<string, number> = {};
  try {
    await generateDecisions(sandbox, await addTenant(sandbox, "busy"), eventCount);
    await waitUntilDrained(sandbox, bus);
    for (const sink of SINKS) {
      Object.assign(audit.env, { CLASSGATE_SINKS: sink, CLASSGATE_SCAN_INTERVAL: "0" });
      await audit.start();
      const { num_pending, num_ack_pending } = await waitUntil(() =>
        bus.jsm.consumers.info(AUDIT_STREAM, `sink-${sink}`),
      );
      const start = performance.now();
      await waitUntilDrained(sandbox, bus, sink);
      eventRates[sink] = Math.round(((num_pending + num_ack_pending) * 1000) / (performance.now() - start));
      await audit.stop();
    }
  } finally {
    await bus.nats.close();
  }
  return eventRates;
}

/** Creates the pods before their namespaces join the tenant, because each pod violates the tenant's rule. */
async function populateForScan(sandbox: Sandbox, podCount: number) {
  const { api } = sandbox;
  const names = Array.from({ length: NAMESPACE_COUNT }, (_, index) => `scanned-${index}`);
  for (const name of names) await expectSuccess(api.create(buildNamespace(name)));
  const { metadata, spec } = readCapturedPodRequest().object;
  const { priority: _priority, ...rest } = spec;
  let createdCount = 0;
  const runWorker = async () => {
    for (let n = createdCount++; n < podCount; n = createdCount++) {
      const podMetadata = { name: `pod-${n}`, namespace: names[n % NAMESPACE_COUNT], labels: metadata.labels };
      await expectSuccess(
        api.create({
          apiVersion: "v1",
          kind: "Pod",
          metadata: podMetadata,
          spec: { ...rest, priorityClassName: "gold" },
        }),
      );
    }
  };
  await Promise.all(Array.from({ length: 16 }, runWorker));
  await expectSuccess(api.create(buildTenant("scanned", { priorityClasses: { allowed: ["silver"] } })));
  for (const name of names) await expectSuccess(api.apply(buildNamespace(name, "scanned")));
  await addTenant(sandbox, "last");
}

async function timeScan(sandbox: Sandbox, audit: Replica, podCount: number) {
  Object.assign(audit.env, { CLASSGATE_SINKS: "stdout", CLASSGATE_SCAN_INTERVAL: "3600" });
  const logOffset = audit.readLogs().length;
  await audit.start();
  const idleMiB = readMemoryMib(audit, "VmRSS");
  const readScanLogEntry = (): Json =>
    JSON.parse(/^.*"msg":"scanned".*$/m.exec(audit.readLogs().slice(logOffset))?.[0] ?? "false");
  const { seconds } = await waitUntil(readScanLogEntry, { what: "the scan", interval: 500, timeout: 600_000 });
  const peakMiB = readMemoryMib(audit, "VmHWM");

  const violationCount = (await audit.scrapeMetrics()).getValue("classgate_existing_violations");
  const reportCount = (await expectSuccess(sandbox.api.list("openreports.io/v1alpha1", "Report"))).items.length;
  if (violationCount !== podCount || reportCount !== NAMESPACE_COUNT)
    throw new Error(
      `the scan found ${violationCount} pods in ${reportCount} Reports, expected ${podCount} in ${NAMESPACE_COUNT}`,
    );
  await audit.stop();
  return { seconds, idleMiB, peakMiB };
}
