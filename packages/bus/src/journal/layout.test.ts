import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { changesJournal, decodeMessage, encodeChange } from "./format.ts";
import { EpochLayout } from "./layout.ts";
import { Replay } from "./replay.ts";
import { TOMBSTONE_TTL_MS } from "./tombstones.ts";

function createEncodedChange(name, value) {
  const change = { epoch: 1, resource: "tenants", name, value };
  const event = encodeChange(changesJournal, "id", change, 0);
  return { change, event, bytes: Buffer.byteLength(event) };
}

test("after any packs, changes, deletions and tombstone expiries, a new reader gets the writer's state", async () => {
  vi.useFakeTimers();
  onTestFinished(() => vi.useRealTimers());
  const batch = fc.dictionary(fc.constantFrom("a", "b", "c", "d"), fc.option(fc.nat(9), { freq: 2 }));
  const steps = fc.array(fc.oneof({ arbitrary: batch, weight: 3 }, fc.constantFrom("open", "forget")), { size: "+1" });
  const property = fc.property(steps, fc.nat(2000), (all, packBudgetBytes) => {
    const layout = new EpochLayout(changesJournal, 1, packBudgetBytes);
    const stream = new Map();
    const state = new Map();
    let sequence = 0;
    const expireTombstones = () => {
      vi.advanceTimersByTime(TOMBSTONE_TTL_MS);
      const expired = layout.tombstones.takeExpired();
      for (const [subject, stored] of stream) if (expired.includes(stored.sequence)) stream.delete(subject);
      expect(stream.size).toBe(layout.requiredMessageCount);
    };
    const write = (changes) => {
      for (const [name, value] of changes) value === null ? state.delete(name) : state.set(name, value);
      for (const { subject, payload, stored } of layout.createMessages(
        changes.map((change) => createEncodedChange(...change)),
      )) {
        stream.delete(subject);
        stream.set(subject, { sequence: ++sequence, text: payload.toString() });
        stored?.(sequence);
      }
    };
    for (const step of all) {
      if (step === "open") layout.endPacking();
      else if (step === "forget") expireTombstones();
      else write(Object.entries(step));
    }

    let seen = [];
    const replay = new Replay({ onState: (entries) => (seen = [...entries].map(({ name, value }) => [name, value])) });
    replay.restart(sequence);
    for (const stored of stream.values()) replay.receive(stored.sequence, decodeMessage(stored.text), false);
    const complete = { entries: state.size, loose: layout.loose, ageMs: 0 };
    replay.receive(sequence + 1, { head: { holder: "writer", epoch: 1, complete }, time: 0 }, true);
    expect(new Map(seen)).toEqual(state);
  });
  await fc.assert(property, { seed: 6, numRuns: 300 });
});

test("a pack is up to 64 KiB, or one entry, and packing ends when its byte budget is used", () => {
  const layout = new EpochLayout(changesJournal, 1, 256 * 1024);
  const describeMessages = (...sizes) =>
    layout
      .createMessages(sizes.map((size, index) => createEncodedChange(`t${index}`, "x".repeat(size * 1024))))
      .map(({ subject, payload }) => `${subject.split(".")[3]} ${Math.floor(payload.length / 1024)}`);
  expect(describeMessages(25, 25, 25, 200, 5)).toEqual(["pack 50", "pack 25", "pack 200", "pack 5"]);
  expect(describeMessages(5, 5)).toEqual(["tenants 5", "tenants 5"]);
});
