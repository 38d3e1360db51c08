import { writeFileSync } from "node:fs";
import { saturate, sendAtRate } from "../e2e/harness/load.ts";
import { runtimes, type Sandbox, waitUntil } from "../e2e/harness/mod.ts";
import { renderBarChart } from "./chart.ts";
import { formatSpread, getMedian, getQuantile, getRatios, measureInterleaved, printTable } from "./report.ts";
import { createPodCalls, createWorkload, type ReviewCall, withPriorityClass } from "./reviews.ts";
import {
  demoteControlPlane,
  describeAdmission,
  podNamespaces,
  type RoundOptions,
  readCpuMicros,
  type ServerUnderTest,
  startClassgate,
  startEmptyServer,
  startOpa,
  withFirstCoreReserved,
  withOthersSuspended,
} from "./servers.ts";

/** Measures pods per second on one core, and latency at a fixed rate, for Classgate, OPA, `peers` and an empty server. */
export async function benchmarkThroughput(
  { rounds, seconds }: RoundOptions,
  peers: { name: string; url: string }[],
  chart?: string,
) {
  const sandboxes: Sandbox[] = [];
  for (const runtime of runtimes) sandboxes.push(await startClassgate(runtime));
  const opa = await startOpa(sandboxes[0].dir);
  const emptyServer = await startEmptyServer(sandboxes[0].dir);
  const classgateServers = [
    describeAdmission(sandboxes[0], "Classgate on Deno"),
    describeAdmission(sandboxes[1], "Classgate on Node"),
  ];
  const peerServers = peers.map(({ name, url }) => {
    const base = new URL(url).pathname.replace(/\/$/, "");
    return { name, url, calls: createPodCalls({ mutate: `${base}/mutate`, validate: `${base}/validate` }) };
  });
  const policyServers: ServerUnderTest[] = [...classgateServers, opa, ...peerServers];
  const servers = [...policyServers, emptyServer];
  const createPodWorkload = (server: ServerUnderTest) => createWorkload(server.calls, podNamespaces);

  await withFirstCoreReserved(sandboxes, async () => {
    for (const server of policyServers)
      await saturate(server, createWorkload([createDeniedCall(server.calls)], podNamespaces), 0.1, 1);
    sandboxes.forEach(demoteControlPlane);

    const measureInTurn = <T>(measure: (server: ServerUnderTest) => Promise<T>) =>
      measureInterleaved(servers, rounds, (server) => withOthersSuspended(server, servers, () => measure(server)));

    const runs = await measureInTurn(async (server) => {
      const before = server.pid ? readCpuMicros(server.pid) : Number.NaN;
      const { count, perSecond } = await saturate(server, createPodWorkload(server), seconds);
      return { pods: perSecond / 2, cpu: server.pid ? ((readCpuMicros(server.pid) - before) * 2) / count : Number.NaN };
    });
    const getRates = (server: ServerUnderTest) => runs.get(server).map((run) => run.pods);
    printTable(
      "Pods a second on one core (one defaulting and one validating call)",
      ["", "Pods/s", "Times OPA", "Times the empty server", "CPU µs a pod"],
      servers.map((server) => [
        server.name,
        formatSpread(getRates(server)),
        formatSpread(getRatios(getRates(server), getRates(opa))),
        formatSpread(getRatios(getRates(server), getRates(emptyServer))),
        server.pid ? formatSpread(runs.get(server).map((run) => run.cpu)) : "",
      ]),
    );
    const bars = policyServers.map((server) => ({
      name: server.name,
      values: getRates(server),
      times: getMedian(getRatios(getRates(server), getRates(opa))),
    }));
    if (chart) writeFileSync(chart, renderBarChart("Pods a second on one core", bars));

    // Longer, so that one pause does not determine the 99th percentile.
    const latencies = await measureInTurn((server) => sendAtRate(server, createPodWorkload(server), 3 * seconds, 1000));
    const getQuantiles = (server: ServerUnderTest, q: number) =>
      latencies.get(server).map((run) => getQuantile(run, q));
    printTable(
      "Latency at 1,000 reviews a second, open loop",
      ["", "Median, ms", "p99, ms", "p99 / OPA's"],
      servers.map((server) => [
        server.name,
        formatSpread(getQuantiles(server, 0.5)),
        formatSpread(getQuantiles(server, 0.99)),
        formatSpread(getRatios(getQuantiles(server, 0.99), getQuantiles(opa, 0.99))),
      ]),
    );
  });

  opa.stop();
  emptyServer.stop();
  for (const sandbox of sandboxes) {
    await expectEventsStored(sandbox);
    await sandbox.stop();
  }
}

/** Returns a call that must be denied. Without it, a server that allows everything would pass the timed calls. */
function createDeniedCall([, validation]: ReviewCall[]): ReviewCall {
  return { ...withPriorityClass(validation, "platinum"), deniedCode: 403 };
}

/** The results are valid only if NATS acknowledged an audit event for every default. */
function expectEventsStored(sandbox: Sandbox) {
  const areEventsStored = async () => {
    const metrics = await sandbox.getReplica("admission").scrapeMetrics();
    return (
      metrics.getValue("classgate_audit_events_buffered") + metrics.getValue("classgate_audit_events_dropped_total") ===
      0
    );
  };
  return waitUntil(areEventsStored, { what: "every audit event to be acknowledged", timeout: 2000 });
}
