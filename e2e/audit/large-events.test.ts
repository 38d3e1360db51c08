import { AUDIT_STREAM, AUDIT_SUBJECTS } from "@classgate/audit-events";
import { readAudit } from "@classgate/audit-reader";
import type { Bus } from "@classgate/bus";
import { beforeAll, expect, test } from "vitest";
import { startPlainBus } from "../../packages/bus/src/testing.ts";

const MIB = 1024 * 1024;
/** Together they are well over the 64 MiB at which NATS closes a client's connection. */
const sizes = [...Array(150).fill(100), ...Array(60).fill(3.5 * MIB), ...Array(150).fill(100)];
let bus: Bus;

beforeAll(async () => {
  const started = await startPlainBus();
  bus = started.bus;
  await bus.jsm.streams.add({ name: AUDIT_STREAM, subjects: [AUDIT_SUBJECTS] });
  for (const size of sizes) await bus.js.publish("classgate.audit.policy.oil.change", Buffer.alloc(size));
  return started.stop;
});

const readers = [
  { options: {}, tags: ["long"] },
  { options: { durable: "subscriber" }, tags: ["long"] },
  { options: { durable: "sink", batchDelayMs: 1 }, tags: [] },
];

for (const { options, tags } of readers)
  test(`a run of the largest events is read completely, with no failure, by ${JSON.stringify(options)}`, {
    tags,
  }, async ({ signal }) => {
    const errors = [];
    const read = [];
    const onError = (error) => errors.push(error.message);
    for await (const delivery of readAudit(bus, { ...options, follow: false, signal, onError })) {
      read.push(delivery.message.data.length);
      delivery.ack();
    }
    expect(errors).toEqual([]);
    expect(read).toEqual(sizes);
  });
