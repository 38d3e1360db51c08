import { once } from "node:events";
import { connect, createServer } from "node:net";
import { AUDIT_STREAM, AUDIT_SUBJECTS } from "@classgate/audit-events";
import { readAudit } from "@classgate/audit-reader";
import type { Bus } from "@classgate/bus";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { connectPlainBus, startPlainBus } from "../../packages/bus/src/testing.ts";
import { waitUntil } from "../harness/mod.ts";

const MAX_REQUEST_BATCH = 10;
const payloads = Array.from({ length: 25 }, (_, index) => `event-${index}.`);
let bus: Bus;
let port: number;

async function createStream(target: Bus): Promise<void> {
  await target.jsm.streams.add({ name: AUDIT_STREAM, subjects: [AUDIT_SUBJECTS] });
  for (const payload of payloads) await target.js.publish("classgate.audit.policy.oil.change", payload);
}

async function readPayloads(source: Bus, options: object): Promise<string[]> {
  const received = [];
  for await (const delivery of readAudit(source, { ...options, follow: false, signal: AbortSignal.timeout(40_000) })) {
    received.push(delivery.message.string());
    delivery.ack();
  }
  return received;
}

/** Forwards to the server, but closes the connection in place of the first chunk that contains `payload`. */
async function startDroppingProxy(payload: string) {
  const proxy = { port: 0, dropCount: 0 };
  const server = createServer((client) => {
    const upstream = connect(port, "127.0.0.1");
    client.on("error", () => {}).on("close", () => upstream.destroy());
    client.pipe(upstream).on("error", () => {});
    upstream.on("data", (chunk) => {
      if (proxy.dropCount > 0 || !chunk.includes(payload)) return client.write(chunk);
      proxy.dropCount++;
      client.destroy();
    });
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  proxy.port = server.address().port;
  return proxy;
}

beforeAll(async () => {
  const started = await startPlainBus();
  ({ bus, port } = started);
  await createStream(bus);
  return started.stop;
});

test("readers stay within the server's max_request_batch", async () => {
  const limited = await startPlainBus(`max_request_batch: ${MAX_REQUEST_BATCH}`);
  onTestFinished(limited.stop);
  await createStream(limited.bus);
  const readers = [{}, { durable: "subscriber" }, { durable: "sink", batchDelayMs: 1 }];
  expect(await Promise.all(readers.map((options) => readPayloads(limited.bus, options)))).toEqual(
    readers.map(() => payloads),
  );
});

test("a pull request that the server rejects is an error", async () => {
  const config = { durable_name: "short", filter_subject: "classgate.audit.*.*.*", max_expires: 1e9 };
  await bus.jsm.consumers.add(AUDIT_STREAM, { ...config, ack_policy: "explicit" });
  await expect(readPayloads(bus, { durable: "short" })).rejects.toThrow("exceeded maxrequestexpires");
});

test("a consumer that is deleted during a pull is reported and created again", async () => {
  const errors = [];
  const controller = new AbortController();
  const options = { tenant: "gas", durable: "deleted", onError: (error) => errors.push(error.message) };
  const reader = readAudit(bus, { ...options, signal: controller.signal });
  const first = reader.next();
  onTestFinished(async () => {
    controller.abort();
    await reader.return();
  });
  await waitUntil(async () => (await bus.jsm.consumers.info(AUDIT_STREAM, "deleted")).num_waiting > 0);
  await bus.jsm.consumers.delete(AUDIT_STREAM, "deleted");
  const { seq } = await bus.js.publish("classgate.audit.policy.gas.change", "later");
  expect((await first).value.message.string()).toBe("later");
  await bus.jsm.streams.deleteMessage(AUDIT_STREAM, seq);
  expect(errors).toEqual(["consumer deleted"]);
});

async function readAcrossDisconnect(options: object, dropped: string): Promise<void> {
  const proxy = await startDroppingProxy(dropped);
  const proxied = await connectPlainBus(proxy.port);
  onTestFinished(() => proxied.nats.close());
  const received = await readPayloads(proxied, { ...options, tenant: "oil" });
  expect(proxy.dropCount).toBe(1);
  expect(new Set(received)).toEqual(new Set(payloads));
}

test("a read to the end is complete although the connection drops at the last event", () =>
  readAcrossDisconnect({}, payloads.at(-1)));

// With `batchDelayMs`, the first pull requests one event, so later pulls succeed while that one is unacknowledged.
test("a durable read is complete although the connection drops at the first event", { tags: ["long"] }, () =>
  readAcrossDisconnect({ durable: "interrupted", batchDelayMs: 1 }, payloads.at(0)),
);
