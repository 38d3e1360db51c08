import { AUDIT_STREAM, AUDIT_SUBJECTS, eventTypes, HEARTBEAT_SUBJECTS, parseHeartbeat } from "@classgate/audit-events";
import { createBusSink } from "@classgate/audit-publisher";
import type { Bus } from "@classgate/bus";
import { beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { createGapDraft, createTestService } from "../../packages/audit-publisher/src/testing.ts";
import { connectPlainBus, startPlainBus } from "../../packages/bus/src/testing.ts";
import { monitorHeartbeats } from "../../services/audit/src/heartbeat-monitor.ts";
import { readStoredEvents, waitForStoredEvents } from "../harness/audit.ts";
import { waitUntil } from "../harness/mod.ts";

const INTERVAL_MS = 200;
let bus: Bus;
let port: number;

beforeAll(async () => {
  const started = await startPlainBus();
  ({ bus, port } = started);
  return started.stop;
});
beforeEach(async ({ onTestFinished }) => {
  await bus.jsm.streams.add({ name: AUDIT_STREAM, subjects: [AUDIT_SUBJECTS] });
  // These callbacks run in reverse order, so the stream outlasts the publishers.
  onTestFinished(async () => void (await bus.jsm.streams.delete(AUDIT_STREAM)));
});

/** Returns the last heartbeat of each publisher, and how many of its heartbeats the stream holds. */
async function listHeartbeats() {
  const { state } = await bus.jsm.streams.info(AUDIT_STREAM, { subjects_filter: HEARTBEAT_SUBJECTS });
  const heartbeats = Object.entries(state.subjects ?? {}).map(async ([subject, count]) => {
    const message = await bus.jsm.streams.getMessage(AUDIT_STREAM, { last_by_subj: subject });
    return { ...parseHeartbeat(message.string()), count };
  });
  return await Promise.all(heartbeats);
}

function waitForHeartbeat(name: string, condition = (_heartbeat) => true) {
  const isMatch = (heartbeat) => heartbeat.publisher.source === `/classgate/${name}` && condition(heartbeat);
  return waitUntil(async () => (await listHeartbeats()).find(isMatch) ?? false);
}

/** Closing the connection has the effect on the stream that killing the process has. */
async function startPublisher(name: string) {
  const connection = await connectPlainBus(port);
  const { service, stop } = createTestService();
  const sink = createBusSink(service, connection, name, INTERVAL_MS);
  onTestFinished(() => stop().then(() => connection.nats.close()));
  await waitForHeartbeat(name);
  return { sink, stop, disconnect: () => connection.nats.close() };
}

function startMonitor() {
  const controller = new AbortController();
  const { log } = createTestService().service;
  const done = monitorHeartbeats({ bus, log, signal: controller.signal, intervalMs: INTERVAL_MS });
  onTestFinished(() => {
    controller.abort();
    return done;
  });
}

test("only a publisher that ends without a final heartbeat leaves a gap, although the monitor starts later", async () => {
  await startPublisher("running");
  const [stopped, killed] = [await startPublisher("stopped"), await startPublisher("killed")];
  for (const { sink } of [stopped, killed]) sink.publish(createGapDraft("oil"));
  await stopped.stop();
  const { id } = (await waitForStoredEvents(bus, 2, { tenant: "oil" })).find(({ source }) => source.endsWith("killed"));
  await killed.disconnect();
  const killedAt = Date.now();
  startMonitor();

  await waitUntil(async () =>
    expect(await listHeartbeats()).toMatchObject([{ publisher: { source: "/classgate/running" }, count: 1 }]),
  );
  const errors = [];
  const [, , ...gaps] = await readStoredEvents(bus, { onError: (error) => errors.push(error) });
  expect(errors).toEqual([]);
  expect(gaps).toMatchObject([
    { type: eventTypes.gapV2, data: { reason: "disconnected", publisher: { source: "/classgate/killed" } } },
  ]);
  const { publisher, from, to } = gaps[0].data;
  expect(id).toBe(`${publisher.idPrefix}1`);
  expect(Date.parse(from)).toBeLessThanOrEqual(killedAt);
  expect(Date.parse(to)).toBeGreaterThanOrEqual(killedAt);
});

test("a heartbeat reports the time of the oldest event that the stream lacks", async () => {
  await bus.jsm.streams.update(AUDIT_STREAM, { subjects: [HEARTBEAT_SUBJECTS] });
  const { sink } = await startPublisher("blocked");
  const time = Date.now() - 3600_000;
  sink.publish(createGapDraft("oil", time));
  sink.publish(createGapDraft("oil"));
  await waitForHeartbeat("blocked", ({ storedUntil }) => Date.parse(storedUntil) === time);
  await bus.jsm.streams.update(AUDIT_STREAM, { subjects: [AUDIT_SUBJECTS] });
  await waitForHeartbeat("blocked", ({ storedUntil }) => Date.parse(storedUntil) > time + 3600_000);
});

test("no gap is recorded while the stream receives no heartbeat at all", { tags: ["long"] }, async () => {
  await (await startPublisher("killed")).disconnect();
  const requests = bus.nats.subscribe(`$JS.API.STREAM.MSG.GET.${AUDIT_STREAM}`);
  startMonitor();
  // Each poll starts at sequence 1. Eight polls are twice as many as a gap takes.
  let pollCount = 0;
  for await (const request of requests) if (request.json().seq === 1 && ++pollCount > 8) break;
  expect(await readStoredEvents(bus, {})).toEqual([]);

  await startPublisher("running");
  expect(await waitForStoredEvents(bus, 1, {})).toMatchObject([
    { data: { publisher: { source: "/classgate/killed" } } },
  ]);
});
