import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { AUDIT_STREAM } from "@classgate/audit-events";
import { type SubscribeOptions, subscribe } from "@classgate/audit-reader";
import { type Bus, busSettings, connectBus } from "@classgate/bus";
import { parseConfig } from "@classgate/config";
import { saturate } from "./load.ts";
import {
  type BusIdentity,
  buildNamespace,
  buildPodReview,
  buildTenant,
  expectSuccess,
  getPackageRoot,
  type Json,
  type Replica,
  type Sandbox,
  waitForCacheSync,
  waitUntil,
} from "./mod.ts";

export const cliPath = join(getPackageRoot(), "dist/classgate.js");
export const goldAndSilver = { priorityClasses: { allowed: ["gold"], default: "silver" } };

export async function deleteJetStreamStore(nats: Replica): Promise<void> {
  await nats.stop();
  rmSync(join(nats.root, "data/jetstream"), { recursive: true });
  await nats.start();
}

export function connectBusAs(sandbox: Sandbox, identity: BusIdentity): Promise<Bus> {
  return connectBus(parseConfig(busSettings, sandbox.getBusEnv(identity)), { timeout: 20_000, pingInterval: 20_000 });
}

/** Creates a Tenant with one namespace. Returns the namespace's name, which is `name` with dots replaced. */
export async function addTenant(sandbox: Sandbox, name: string, spec: object = goldAndSilver): Promise<string> {
  const namespaceName = name.replaceAll(".", "-");
  await expectSuccess(sandbox.api.create(buildTenant(name, spec)));
  await waitForCacheSync(sandbox, "tenants", name, Boolean);
  await expectSuccess(sandbox.api.create(buildNamespace(namespaceName, name)));
  await waitForCacheSync(sandbox, "namespaces", namespaceName, Boolean);
  return namespaceName;
}

export async function readStoredEvents(bus: Bus, options: SubscribeOptions): Promise<Json[]> {
  const events = [];
  for await (const event of subscribe(bus, { ...options, follow: false })) events.push(event);
  return events;
}

/** Waits until the stream has at least `count` events that match `options`, and returns them. */
export function waitForStoredEvents(bus: Bus, count: number, options: SubscribeOptions): Promise<Json[]> {
  const readIfEnough = async () => {
    const events = await readStoredEvents(bus, options);
    return events.length >= count && events;
  };
  return waitUntil(readIfEnough, { what: `${count} events of ${JSON.stringify(options)}`, interval: 100 });
}

/** Waits until admission's buffer is empty, and then until the sink has acknowledged everything. */
export async function waitUntilDrained(sandbox: Sandbox, bus: Bus, sink?: string): Promise<void> {
  const options = { interval: 100, timeout: 300_000 };
  const getBufferedCount = async () =>
    (await sandbox.getReplica("admission").scrapeMetrics()).getValue("classgate_audit_events_buffered");
  await waitUntil(async () => (await getBufferedCount()) === 0, { ...options, what: "an empty buffer" });
  if (sink === undefined) return;
  const isDone = async () => {
    const info = await bus.jsm.consumers.info(AUDIT_STREAM, `sink-${sink}`);
    return info.num_pending + info.num_ack_pending === 0;
  };
  await waitUntil(isDone, { ...options, what: `the ${sink} sink` });
}

/** Returns the events that `replicas` wrote to stdout. A kill may truncate a line, and the next start's first line joins it. */
export function parseStdoutEvents(replicas: readonly Replica[]): Json[] {
  const lines = replicas.flatMap((replica) => replica.readOutput().split("\n").slice(0, -1));
  return lines.map((line) => JSON.parse(line.slice(line.lastIndexOf('{"specversion"'))));
}

/** Sends pod reviews at the maximum rate until `count` are defaulted. Returns their uids, excluding dry runs. */
export async function generateDecisions(
  sandbox: Sandbox,
  namespaceName: string,
  count: number,
  { dryRunEvery = Number.POSITIVE_INFINITY, uids = new Set<string>() } = {},
): Promise<Set<string>> {
  const buildRequest = (dryRun: boolean) => {
    const body = JSON.stringify(buildPodReview(namespaceName, { priority: 0 }, { dryRun, uid: "U".repeat(36) }));
    const head = `POST /mutate HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json`;
    return `${head}\r\nContent-Length: ${body.length}\r\n\r\n${body}`.split("U".repeat(36));
  };
  const [real, dry] = [buildRequest(false), buildRequest(true)];
  let sentCount = 0;
  const nextRequest = () => {
    const uid = randomUUID();
    const dryRun = ++sentCount % dryRunEvery === 0;
    const check = (body: string) => {
      if (!body.includes(uid) || !body.includes('"patch":')) throw new Error(`no default: ${body}`);
      if (!dryRun) uids.add(uid);
    };
    return { bytes: Buffer.from((dryRun ? dry : real).join(uid)), check };
  };
  const target = { url: sandbox.getReplica("admission").url, ca: sandbox.ca };
  while (uids.size < count) await saturate(target, nextRequest, Math.min(2, (count - uids.size) / 20_000 + 0.3), 8);
  return uids;
}

export function runNode(args: string[], env: Record<string, string>) {
  return new Promise<{ code: unknown; stdout: string; stderr: string }>((resolve) => {
    execFile(process.execPath, args, { env }, (err, stdout, stderr) =>
      resolve({ code: err?.code ?? 0, stdout, stderr }),
    );
  });
}
