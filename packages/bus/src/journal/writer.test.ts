import { waitUntil } from "@classgate/sandbox";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import type { Bus } from "../connect.ts";
import { startPlainBus } from "../testing.ts";
import { claimJournal, createStreamConfig } from "./election.ts";
import { encodeChange, getEntrySubject, journalLimits, MIB } from "./format.ts";
import { readHead } from "./head.ts";
import { JournalReader } from "./reader.ts";
import { JournalWriter } from "./writer.ts";

const log = { info() {}, warn() {}, error() {} };
let bus: Bus;
let serial = 0;

beforeAll(async () => {
  const started = await startPlainBus();
  bus = started.bus;
  return started.stop;
}, 180_000);

/** Creates a stream, and returns helpers that write and read it until the test ends. */
async function createJournal(settings = {}, server = bus) {
  const journal = { stream: `journal${++serial}`, prefix: `journal${serial}`, source: "/test" };
  await server.jsm.streams.add({ ...createStreamConfig(journal, 1), ...settings });
  const ended = new AbortController();
  onTestFinished(async () => {
    ended.abort();
    await server.jsm.streams.delete(journal.stream);
  });
  return {
    journal,
    stored: async () => (await server.jsm.streams.info(journal.stream)).state,
    head: async () => (await readHead(server, journal)).head,
    async write(entries, limits?) {
      const claimed = await claimJournal(server, journal, `writer-${++serial}`, await readHead(server, journal));
      const writer = new JournalWriter({ bus: server, journal, log, limits, ...claimed });
      writer.ageMs = () => 0;
      for (const [name, value] of Object.entries(entries)) writer.set("tenants", name, value);
      const failure = writer.run(ended.signal).catch((err) => err.message);
      return Object.assign(writer, { failure, epoch: claimed.head.epoch });
    },
    follow() {
      const state = new Map();
      const onChange = ({ name, value }) => (value === null ? state.delete(name) : state.set(name, value));
      const onState = (entries) => {
        state.clear();
        for (const entry of entries) onChange(entry);
      };
      const warnings = [];
      const warn = ({ reason }) => warnings.push(reason);
      const reader = new JournalReader(server, journal, { warn }, { onState, onChange });
      void reader.run(ended.signal);
      const at = async (writer) => {
        await reader.waitForPosition(await writer.flush(), 20_000);
        return Object.fromEntries(state);
      };
      return Object.assign(reader, { at, warnings });
    },
  };
}

test("a flush waits for the epoch to be complete, and its position includes all that was set", async () => {
  const { write, follow, head } = await createJournal();
  const reader = follow();
  const writer = await write({ a: 1, b: 1 });
  const headAtFlush = writer.flush().then(head);
  writer.set("tenants", "b", undefined);
  writer.set("tenants", "c", 3);
  expect((await head()).complete).toBeNull();
  writer.complete();
  expect((await headAtFlush).complete).toMatchObject({ entries: 2 });
  expect(await reader.at(writer)).toEqual({ a: 1, c: 3 });
});

test("a reader stays within the server's max_request_batch", async () => {
  const limited = await startPlainBus("max_request_batch: 1");
  onTestFinished(limited.stop);
  const { write, follow } = await createJournal({}, limited.bus);
  const reader = follow();
  const writer = await write({ a: 1, b: 2 });
  writer.complete();
  expect(await reader.at(writer)).toEqual({ a: 1, b: 2 });
  expect(reader.warnings).toEqual([]);
});

test("an equal value is not written, and a burst of changes to one entry is written once", async () => {
  const { write, stored } = await createJournal();
  const writer = await write({ a: { n: 0 } });
  writer.complete();
  await writer.flush();
  expect(writer.set("tenants", "a", { n: 0 })).toBe(false);
  for (let n = 1; n <= 100; n++) writer.set("tenants", "a", { n });
  expect((await writer.flush()).sequence).toBeLessThan(20);
  // The head, the pack that the epoch opened with, and the change.
  expect((await stored()).messages).toBe(3);
});

test("an epoch starts with few messages, and a new reader sees what changed since", async () => {
  const { write, follow, stored } = await createJournal();
  const state = Object.fromEntries(Array.from({ length: 5000 }, (_, index) => [`t${index}`, index]));
  const writer = await write(state);
  writer.complete();
  await writer.flush();
  expect((await stored()).messages).toBeLessThan(30);
  writer.set("tenants", "t0", undefined);
  writer.set("tenants", "t1", "changed");
  await writer.flush();
  const { t0: _, ...rest } = state;
  expect(await follow().at(writer)).toEqual({ ...rest, t1: "changed" });
});

test.each([2, undefined])("a writer stops when the change of a packed entry to %s is lost", async (value) => {
  const { journal, write } = await createJournal();
  const writer = await write({ a: 1 });
  writer.complete();
  await writer.flush();
  writer.set("tenants", "a", value);
  await writer.flush();
  await bus.jsm.streams.purge(journal.stream, { filter: `${journal.prefix}.*.tenants.a` });
  expect(await writer.failure).toMatch("lost entries");
});

test("the source's age reaches a reader", async () => {
  const { write, follow } = await createJournal();
  const reader = follow();
  const writer = await write({});
  writer.ageMs = () => 3_600_000;
  writer.complete();
  await reader.at(writer);
  expect(Math.round(reader.ageMs / 60_000)).toBe(60);
});

test.each([
  ["another writer claims the head", ({ write }) => write({}), /another writer/],
  [
    "another client publishes",
    ({ journal }) => bus.js.publish(`${journal.prefix}.x`, ""),
    /another writer|last sequence/,
  ],
  ["an entry is lost", ({ journal }) => bus.jsm.streams.deleteMessage(journal.stream, 2), /lost entries/],
])("a writer stops, and rejects later flushes, when %s", async (_, injectFault, reason) => {
  const fixture = await createJournal();
  const writer = await fixture.write({ a: 1 });
  writer.complete();
  await writer.flush();
  await injectFault(fixture);
  expect(await writer.failure).toMatch(reason);
  await expect(writer.flush()).rejects.toThrow("stepped down");
});

test("a writer that steps down releases the head, unless it has been superseded", async () => {
  const { write, head } = await createJournal();
  const [first, second] = [await write({}), await write({})];
  await expect(first.release()).rejects.toThrow("wrong last sequence");
  await second.release();
  expect(await head()).toEqual({ holder: null, epoch: second.epoch, complete: null });
});

test("an entry over a limit is deferred and reported, blocks no other entry, and is published once it fits", async () => {
  const { write, follow, head } = await createJournal();
  const reader = follow();
  const third = "x".repeat(0.3 * MIB);
  const writer = await write({ a: third, b: third, c: third }, { entryBytes: MIB / 2, stateBytes: MIB });
  writer.complete();
  await reader.at(writer);

  writer.set("tenants", "d", third);
  writer.set("tenants", "small", 1);
  await expect(writer.flush()).rejects.toThrow("the policy is larger than 1 MiB, so tenants/d does not fit");
  await waitUntil(async () => (await head()).complete.entries === 4);
  expect((await head()).complete.ageMs).toBeGreaterThan(100);
  writer.set("tenants", "a", undefined);
  await waitUntil(() => writer.held === 0);
  expect(Object.keys(await reader.at(writer))).toEqual(["b", "c", "small", "d"]);

  writer.set("tenants", "b", third + third);
  await expect(writer.flush()).rejects.toThrow("tenants/b is larger than 0.5 MiB");
  writer.set("tenants", "b", 2);
  expect(await reader.at(writer)).toMatchObject({ b: 2 });
});

test("a new epoch starts on a stream that has no space even for its head", async () => {
  const { journal, write, follow, stored } = await createJournal({ max_bytes: 4096 });
  const fill = async (name) => {
    const change = { epoch: 1, resource: "tenants", name, value: 1 };
    await bus.js.publish(getEntrySubject(journal, change), encodeChange(journal, name, change, 0));
    await fill(`${name}x`);
  };
  await expect(fill("old")).rejects.toThrow("maximum bytes exceeded");
  const writer = await waitUntil(() => write({ a: 1 }), { timeout: 5000 });
  writer.complete();
  expect(await follow().at(writer)).toEqual({ a: 1 });
  expect((await stored()).messages).toBe(2);
});

test("a state that fills most of the stream is replaced by the next", async () => {
  const { write, follow } = await createJournal({ max_bytes: MIB });
  const reader = follow();
  for (const name of "ab") {
    const value = name.repeat(0.8 * MIB);
    const writer = await write({ [name]: value });
    writer.complete();
    expect(await reader.at(writer)).toEqual({ [name]: value });
  }
});

test("a new reader loads a journal at both of its limits, in one pass", { timeout: 120_000 }, async () => {
  const { write, follow } = await createJournal();
  const { entryBytes, stateBytes } = journalLimits;
  const envelope = 256;
  const sizes = [...Array(10).fill(entryBytes), ...Array(4 * (stateBytes / MIB - 30)).fill(MIB / 4)];
  const writer = await write(Object.fromEntries(sizes.map((size, index) => [index, "x".repeat(size - envelope)])));
  writer.complete();
  await writer.flush();
  expect(writer.bytes / stateBytes).toBeCloseTo(1, 2);

  const reader = follow();
  expect(Object.keys(await reader.at(writer))).toHaveLength(sizes.length);
  expect(reader.warnings).toEqual([]);
});
