import * as fc from "fast-check";
import { expect, test } from "vitest";
import { OrderedStore } from "./ordered-store.ts";

const key = fc.constantFrom("a", "b", "c");

function applyList(store, version, values) {
  for (const [name, value] of values) store.applyRead(version, name, value);
  store.completeList(version, new Set(values.keys()));
}

test("under any interleaving of a watch and slow reads, no key regresses and the final state is correct", async () => {
  const writes = fc.array(fc.record({ key, deletes: fc.boolean() }), { minLength: 1, maxLength: 15 });
  const reads = fc.array(fc.record({ key: fc.option(key), version: fc.nat(), arrives: fc.nat() }), { maxLength: 15 });
  const property = fc.property(writes, reads, (history, lateReads) => {
    // The write at index i has version i + 1, which is also the value that it writes.
    const getStateAt = (version) => {
      const state = new Map();
      history
        .slice(0, version)
        .forEach((write, i) => void (write.deletes ? state.delete(write.key) : state.set(write.key, i + 1)));
      return state;
    };
    const store = new OrderedStore(() => {});
    const known = { a: 0, b: 0, c: 0 };
    const expectVersion = (version, keys) => {
      for (const name of keys) known[name] = Math.max(known[name], version);
      for (const [name, at] of Object.entries(known)) expect(store.items.get(name)).toBe(getStateAt(at).get(name));
    };
    history.forEach((write, i) => {
      for (const read of lateReads.filter(({ arrives }) => arrives % history.length === i)) {
        const version = 1 + (read.version % history.length);
        if (read.key) store.applyRead(BigInt(version), read.key, getStateAt(version).get(read.key));
        else applyList(store, BigInt(version), getStateAt(version));
        expectVersion(version, read.key ? [read.key] : Object.keys(known));
      }
      store.applyWatchEvent(BigInt(i + 1), write.key, getStateAt(i + 1).get(write.key));
      expectVersion(i + 1, Object.keys(known));
    });
    expect(store.items).toEqual(getStateAt(history.length));
    expect(store.aheadCount).toBe(0);
  });
  await fc.assert(property, { seed: 2, numRuns: 500 });
});

test("after a restore a list with a lower version replaces everything, and only differences are reported", () => {
  const changes = [];
  const store = new OrderedStore((name, value) => changes.push([name, value]));
  applyList(store, 100n, new Map(Object.entries({ kept: { n: 1 }, changed: { n: 2 }, gone: { n: 3 } })));
  changes.length = 0;
  store.resetVersions();
  applyList(store, 40n, new Map(Object.entries({ kept: { n: 1 }, changed: { n: 1 } })));
  expect(changes).toEqual([
    ["changed", { n: 1 }],
    ["gone", undefined],
  ]);
});
