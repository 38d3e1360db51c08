// ./released holds what release 0.1.0 (974bcdb) stored in a sandbox, and what its `--policy-at` printed.

import { readFileSync } from "node:fs";
import { AUDIT_STREAM } from "@classgate/audit-events";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  addTenant,
  cliPath,
  connectBusAs,
  deleteJetStreamStore,
  parseStdoutEvents,
  readStoredEvents,
  runNode,
  waitForStoredEvents,
  waitUntilDrained,
} from "../harness/audit.ts";
import { buildPod, expectSuccess, type Json, waitUntil } from "../harness/mod.ts";
import { useResettingAuditSandbox } from "./sandbox.ts";

const readFixture = (name: string): string => readFileSync(new URL(`released/${name}`, import.meta.url), "utf8");
const splitLines = (text: string): string[] => text.trimEnd().split("\n");

describe("stored data", () => {
  const context = useResettingAuditSandbox("deno");

  test("the last release's stream is read without loss, and its sink resumes at its position", async () => {
    const { sandbox, bus } = context;
    const { stream, sink, policyAt } = JSON.parse(readFixture("stream.json"));
    const messages = splitLines(readFixture("messages.txt")).map((line) => line.split(/ (.*)/) as [string, string]);
    const events = messages.map(([, body]) => JSON.parse(body));
    const name = await addTenant(sandbox, "resumed");
    const audit = sandbox.getReplica("audit");
    await Promise.all(
      [...sandbox.listReplicas("audit"), sandbox.getReplica("policy-cache")].map((each) => each.stop()),
    );
    await deleteJetStreamStore(sandbox.getReplica("nats"));

    const identities = ["audit", "admission", "policy-cache"] as const;
    const [owner, admission, cache] = await Promise.all(identities.map((identity) => connectBusAs(sandbox, identity)));
    onTestFinished(async () => void (await Promise.all([owner, admission, cache].map(({ nats }) => nats.close()))));
    await owner.jsm.streams.add(stream);
    for (const [subject, body] of messages)
      await (subject.includes(".policy.") ? cache : admission).js.publish(subject, body);
    const consumer = owner.js.consumers.getConsumerFromInfo(await owner.jsm.consumers.add(AUDIT_STREAM, sink.config));
    for await (const message of await consumer.fetch({ max_messages: sink.acknowledged })) await message.ackAck();

    await Promise.all([audit.start(), sandbox.getReplica("policy-cache").start()]);
    await expectSuccess(sandbox.api.create(buildPod(name)));
    await waitForStoredEvents(bus, 1, { tenant: name, outcome: "defaulted" });
    await waitUntilDrained(sandbox, owner, "stdout");

    const { config } = await owner.jsm.streams.info(AUDIT_STREAM);
    expect(config).toMatchObject({ discard: "new", duplicate_window: 120e9 });
    expect((await readStoredEvents(bus, {})).slice(0, events.length)).toEqual(events);
    const isOld = ({ id }: Json) => events.some((event) => event.id === id);
    await waitUntil(() => expect(parseStdoutEvents([audit]).filter(isOld)).toEqual(events.slice(sink.acknowledged)));

    const [past, table] = await Promise.all([
      runNode([cliPath, "events", "--policy-at", policyAt.time, "-o", "json"], sandbox.env),
      runNode([cliPath, "events", "--tenant", "old.example"], sandbox.env),
    ]);
    expect(splitLines(past.stdout).map((line) => JSON.parse(line))).toMatchObject(policyAt.records);
    expect(table.stdout).toMatch(/tenants\/old\.example +\(unknown\) +generation 1/);
    expect([past.stderr, table.stderr]).toEqual(["", ""]);
  });
});
