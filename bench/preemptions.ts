/** Lets kube-scheduler preempt a burst of pods, and checks that the audit stream has each victim once. */
import { loadavg } from "node:os";
import pMap from "p-map";
import { connectBusAs, readStoredEvents } from "../e2e/harness/audit.ts";
import {
  buildNamespace,
  buildPod,
  buildPriorityClass,
  createNode,
  expectSuccess,
  pipeline,
  startTestSandbox,
  waitUntil,
} from "../e2e/harness/mod.ts";
import { printTable } from "./report.ts";
import { readMemoryMib } from "./servers.ts";

const VICTIMS_PER_NODE = 100;
const CREATE_OPTIONS = { concurrency: 16 };

export async function benchmarkPreemptions(size: number) {
  const nodes = Array.from({ length: Math.ceil(100 * size) }, (_, index) => `node-${index}`);
  const victimCount = nodes.length * VICTIMS_PER_NODE;
  const values = { global: { groupLabel: "team" }, audit: { scanInterval: 0 } };
  const sandbox = await startTestSandbox({ services: [...pipeline, "audit"], values });
  const bus = await connectBusAs(sandbox, "subscriber");
  try {
    const { api } = sandbox;
    const audit = sandbox.getReplica("audit");
    const createPod = (team: string, cpu: number, spec: object) => {
      const containers = [{ name: "app", image: "example.com/app", resources: { requests: { cpu: String(cpu) } } }];
      return expectSuccess(api.create(buildPod(team, { priorityClassName: team, containers, ...spec })));
    };
    for (const [team, value] of Object.entries({ batch: 1, web: 2 })) {
      await expectSuccess(api.create(buildPriorityClass(team, value)));
      await expectSuccess(api.create(buildNamespace(team, undefined, { team })));
    }
    await pMap(nodes, (node) => createNode(api, node, { cpu: String(VICTIMS_PER_NODE) }), CREATE_OPTIONS);
    const victimNodes = nodes.flatMap((node) => Array(VICTIMS_PER_NODE).fill(node));
    await pMap(victimNodes, (nodeName) => createPod("batch", 1, { nodeName }), CREATE_OPTIONS);
    const createPreemptor = (node: string) =>
      createPod("web", VICTIMS_PER_NODE, { nodeSelector: { "kubernetes.io/hostname": node } });
    await pMap(nodes, createPreemptor, CREATE_OPTIONS);

    const start = performance.now();
    await sandbox.startScheduler();
    const isComplete = async () => {
      const metrics = await audit.scrapeMetrics();
      return (
        metrics.getValue("classgate_preemptions_total") >= victimCount &&
        metrics.getValue("classgate_audit_events_buffered") === 0
      );
    };
    await waitUntil(isComplete, { what: `${victimCount} stored preemptions`, interval: 1000, timeout: 900_000 });
    const seconds = (performance.now() - start) / 1000;
    const stored = await readStoredEvents(bus, { category: "preemption" });
    printTable(
      `A burst of ${victimCount} preemptions by kube-scheduler, with audit on Deno`,
      ["", "Measured"],
      [
        ["Events stored", `${stored.length}`],
        ["Victims lost", `${victimCount - new Set(stored.map(({ data }) => data.victim.uid)).size}`],
        ["Verified", `${stored.filter(({ data }) => data.verified).length}`],
        ["From the scheduler's start to the last stored event, s", seconds.toFixed(1)],
        ["Peak RSS of audit, MiB", readMemoryMib(audit, "VmHWM").toFixed(0)],
        ["Load average", loadavg()[0].toFixed(1)],
      ],
    );
  } finally {
    await bus.nats.close();
    await sandbox.stop();
  }
}
