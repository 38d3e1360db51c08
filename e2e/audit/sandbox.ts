import { readFileSync, truncateSync } from "node:fs";
import { eventTypes } from "@classgate/audit-events";
import type { Bus } from "@classgate/bus";
import { afterEach, beforeAll, expect } from "vitest";
import * as z from "zod";
import { connectBusAs, deleteJetStreamStore, readStoredEvents } from "../harness/audit.ts";
import { startReceiver } from "../harness/http-receiver.ts";
import {
  buildPriorityClass,
  expectSuccess,
  pipeline,
  type Runtime,
  type Sandbox,
  startTestSandbox,
  waitUntil,
} from "../harness/mod.ts";
import { reportCrd } from "../harness/report-crd.ts";
import { useSharedSandbox } from "../harness/shared-sandbox.ts";

export interface AuditTestContext {
  sandbox: Sandbox;
  /** Connected as the read-only identity. */
  bus: Bus;
  receiver: Awaited<ReturnType<typeof startReceiver>>;
}

// Those of release 0.1.0 (974bcdb), and for the v2 types those of 48f80d7.
const releasedSchemas = new Map(
  readFileSync(new URL("released/schemas.jsonl", import.meta.url), "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line))
    .map((schema) => [schema.title, z.fromJSONSchema(schema)]),
);

async function startAuditSandbox(runtime: Runtime) {
  const receiver = await startReceiver();
  const metadata = { name: "sink-token", namespace: "classgate" };
  const sandbox = await startTestSandbox({
    runtime,
    services: [...pipeline, "audit", "routes"],
    replicas: { audit: 2 },
    manifests: [
      reportCrd,
      { apiVersion: "v1", kind: "Namespace", metadata: { name: "classgate" } },
      { apiVersion: "v1", kind: "Secret", metadata, stringData: { token: "first-token\n" } },
    ],
    values: {
      global: { groupLabel: "team", clusterName: "eu-1" },
      audit: { sinks: ["stdout", "http", "events"], http: { url: receiver.url, tokenSecret: metadata.name } },
    },
  });
  for (const name of ["silver", "gold", "platinum"]) await expectSuccess(sandbox.api.create(buildPriorityClass(name)));
  const bus = await connectBusAs(sandbox, "subscriber");
  await waitForBaseline(bus);
  const stop = async () => {
    await bus.nats.close();
    await sandbox.stop();
    receiver.close();
  };
  return { sandbox, bus, receiver, stop };
}

async function waitForBaseline(bus: Bus): Promise<void> {
  const hasBaseline = async () => (await readStoredEvents(bus, {})).some(({ type }) => type === eventTypes.baselineEnd);
  await waitUntil(hasBaseline, { what: "a complete baseline in the audit stream", interval: 200 });
}

/**
 * Returns the context of the sandbox that this directory's files share, which is set once the suite runs.
 * After each test, every event of a released type must be valid under the schema of that release.
 */
export function useAuditSandbox(runtime: Runtime): AuditTestContext {
  const context = {} as AuditTestContext;
  const getShared = useSharedSandbox(runtime, () => startAuditSandbox(runtime));
  beforeAll(() => void Object.assign(context, getShared()));
  afterEach(async () => {
    const events = await readStoredEvents(context.bus, {});
    expect(events.filter((event) => releasedSchemas.get(event.type)?.safeParse(event).success === false)).toEqual([]);
  }, 120_000);
  return context;
}

/** Like `useAuditSandbox`, but each test is followed by an empty NATS store and the audit service's initial variables. */
export function useResettingAuditSandbox(runtime: Runtime): AuditTestContext {
  const context = useAuditSandbox(runtime);
  let initialEnvs: Record<string, string>[];
  beforeAll(() => {
    initialEnvs = context.sandbox.listReplicas("audit").map(({ env }) => ({ ...env }));
  });
  afterEach(async () => {
    const { sandbox, bus } = context;
    const audits = sandbox.listReplicas("audit");
    const replicas = [...audits, sandbox.getReplica("policy-cache")];
    await Promise.all(replicas.map((replica) => replica.stop()));
    for (const [index, audit] of audits.entries()) audit.env = { ...initialEnvs[index] };
    for (const { outputFile } of [...audits, sandbox.getReplica("admission")]) truncateSync(outputFile);
    await deleteJetStreamStore(sandbox.getReplica("nats"));
    await Promise.all(replicas.map((replica) => replica.start()));
    await waitForBaseline(bus);
  });
  return context;
}
