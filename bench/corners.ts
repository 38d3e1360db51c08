import { setTimeout as sleep } from "node:timers/promises";
import { saturate, sendAtRate, timeFirstResponses } from "../e2e/harness/load.ts";
import { formatSpread, getQuantile, getRatios, measureInterleaved, printTable } from "./report.ts";
import { createWorkload, withPriorityClass } from "./reviews.ts";
import {
  describeAdmission,
  podNamespaces,
  type RoundOptions,
  startClassgate,
  withFirstCoreReserved,
} from "./servers.ts";

const FLOOD_CONNECTIONS = 100;
/** The time allowed for the TLS handshakes of the flood, and of the timed calls. */
const HANDSHAKE_SECONDS = 1;

/** Measures admission latency on a new connection, and during a flood of another tenant's denials. */
export async function benchmarkCornerCases({ rounds, seconds }: RoundOptions) {
  const sandbox = await startClassgate("deno");
  const server = describeAdmission(sandbox, "");
  const [, validation] = server.calls;
  const admissions = createWorkload([validation], [podNamespaces[0]]);
  const denials = createWorkload(
    [{ ...withPriorityClass(validation, "platinum"), deniedCode: 403 }],
    [podNamespaces[1]],
  );
  const measureSteadyLoad = () => sendAtRate(server, admissions, 3 * seconds, 200);
  const cases = {
    "200 a second": measureSteadyLoad,
    [`The same, while ${FLOOD_CONNECTIONS} connections get denials`]: async () => {
      const flood = saturate(server, denials, 3 * seconds + 2 * HANDSHAKE_SECONDS, FLOOD_CONNECTIONS);
      const [times] = await Promise.all([sleep(HANDSHAKE_SECONDS * 1000).then(measureSteadyLoad), flood]);
      return times;
    },
    "The first on a new TLS connection": () => timeFirstResponses(server, admissions, 100),
  };
  const runs = await withFirstCoreReserved([sandbox], () =>
    measureInterleaved(Object.entries(cases), rounds, ([, run]) => run()),
  );
  const [baselineRuns] = runs.values();
  const getQuantiles = (roundLatencies: number[][], q: number) => roundLatencies.map((times) => getQuantile(times, q));
  printTable(
    "Latency of admissions",
    ["", "Median, ms", "p99, ms", "p99 / the first row's"],
    [...runs].map(([[name], roundLatencies]) => [
      name,
      formatSpread(getQuantiles(roundLatencies, 0.5)),
      formatSpread(getQuantiles(roundLatencies, 0.99)),
      formatSpread(getRatios(getQuantiles(roundLatencies, 0.99), getQuantiles(baselineRuns, 0.99))),
    ]),
  );
  await sandbox.stop();
}
