import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { changesJournal, decodeMessage, encodeChange, encodeHead } from "./format.ts";
import { Replay } from "./replay.ts";

const createChange = (epoch, name, value, time = 0) => ({ change: { epoch, resource: "tenants", name, value }, time });
const head = (epoch, entries?, { time = 0, ageMs = 0, loose = entries } = {}) => ({
  head: { holder: "writer", epoch, complete: entries === undefined ? null : { entries, loose, ageMs } },
  time,
});

function createReader() {
  const observed = { state: undefined, lagMs: undefined };
  const clock = { now: 0 };
  const listener = {
    onState: (entries) => {
      observed.state = Object.fromEntries([...entries].map(({ name, value }) => [name, value]));
    },
    onChange: ({ name, value }, lagMs) => {
      observed.lagMs = lagMs;
      if (value === null) delete observed.state[name];
      else observed.state[name] = value;
    },
  };
  const replay = new Replay(listener, () => clock.now);
  const receiveLive = (...messages) => {
    for (const message of messages) replay.receive(replay.sequence + 1, message, true);
  };
  /** Starts a pass over a stream that holds these messages. */
  const replayStored = (...messages) => {
    replay.restart(messages.length);
    receiveLive(...messages);
  };
  return { seen: observed, clock, replay, live: receiveLive, stored: replayStored };
}

test("no state is reported until an epoch is complete, even an empty one", () => {
  const { seen: observed, live: receiveLive } = createReader();
  receiveLive(head(1));
  expect(observed.state).toBeUndefined();
  receiveLive(head(1, 0));
  expect(observed.state).toEqual({});
});

test("a new epoch replaces the old atomically, deletions included", () => {
  const { seen: observed, live: receiveLive } = createReader();
  receiveLive(createChange(1, "a", 1), createChange(1, "b", 1), head(1, 2));
  receiveLive(head(2), createChange(2, "a", 2));
  expect(observed.state).toEqual({ a: 1, b: 1 });
  receiveLive(head(2, 1));
  expect(observed.state).toEqual({ a: 2 });
});

test("a superseded writer's entries change nothing, and its positions are never reached", () => {
  const { seen: observed, replay, live: receiveLive } = createReader();
  receiveLive(createChange(1, "a", 1), head(1, 1));
  receiveLive(head(2), createChange(1, "a", "stale"), head(2));
  expect(observed.state).toEqual({ a: 1 });
  expect(replay.position).toEqual({ epoch: 1, sequence: 2 });
  receiveLive(createChange(2, "a", 2), head(2, 1), createChange(1, "gone", "stale"));
  expect(observed.state).toEqual({ a: 2 });
});

test("after a wipe the old state stays until the new one is complete", () => {
  const { seen: observed, stored: replayStored, live: receiveLive } = createReader();
  receiveLive(createChange(1, "a", 1), createChange(1, "b", 1), head(1, 2));
  replayStored(head(5), createChange(5, "a", 2));
  expect(observed.state).toEqual({ a: 1, b: 1 });
  receiveLive(head(5, 1));
  expect(observed.state).toEqual({ a: 2 });
});

test.each([3, 5, 7])("a stored state of epoch %i is accepted only after a live heartbeat from its writer", (epoch) => {
  const [running, fresh] = [createReader(), createReader()];
  running.live(createChange(5, "a", "new"), head(5, 1));
  for (const { stored: replayStored } of [running, fresh])
    replayStored(createChange(epoch, "a", "other"), head(epoch, 1));
  expect([running.seen.state, fresh.seen.state]).toEqual([{ a: "new" }, undefined]);
  for (const { live: receiveLive } of [running, fresh]) receiveLive(head(epoch, 1));
  expect([running.seen.state, fresh.seen.state]).toEqual([{ a: "other" }, { a: "other" }]);
});

test("an epoch that lacks entries is rejected", () => {
  const { seen: observed, live: receiveLive } = createReader();
  expect(() => receiveLive(createChange(1, "a", 1), undefined, head(1, 2))).toThrow(
    "should hold 2 entries (2 loose), but 1 (1) arrived",
  );
  expect(observed.state).toBeUndefined();
});

test("later changes replace packed entries, and an epoch that lacks one of them is rejected", () => {
  const pack = {
    pack: [createChange(1, "a", 1), createChange(1, "b", 1), createChange(1, "c", 1)].map(({ change }) => change),
  };
  const [intact, damaged] = [createReader(), createReader()];
  intact.live(pack, createChange(1, "a", 2), createChange(1, "b", null), head(1, 2, { loose: 1 }));
  expect(intact.seen.state).toEqual({ a: 2, c: 1 });
  expect(() => damaged.live(pack, createChange(1, "b", null), head(1, 2, { loose: 1 }))).toThrow(
    "(1 loose), but 2 (0)",
  );
  expect(damaged.seen.state).toBeUndefined();
});

describe.each([-3_600_000, 0, 3_600_000])("with the writer's clock %i ms ahead", (skew) => {
  test("the age is the writer's reported age plus the elapsed time", () => {
    const { replay, clock, live: receiveLive } = createReader();
    expect(replay.ageMs).toBe(Number.POSITIVE_INFINITY);
    receiveLive(head(1, 0, { time: skew, ageMs: 200 }));
    clock.now = 700;
    expect(replay.ageMs).toBe(900);
  });

  test("a heartbeat and a change that waited for a frozen reader count as old", () => {
    const { seen: observed, replay, clock, live: receiveLive } = createReader();
    receiveLive(head(1, 0, { time: skew }));
    clock.now = 60_000;
    receiveLive(head(1, 0, { time: skew + 1000 }), createChange(1, "a", 1, skew + 1500));
    expect([replay.ageMs, observed.lagMs]).toEqual([59_000, 58_500]);
  });

  test("the next writer's clock offset is estimated again", () => {
    const { replay, clock, live: receiveLive } = createReader();
    receiveLive(head(1, 0));
    clock.now = 1000;
    receiveLive(head(2, 0, { time: skew + 1000 }));
    expect(replay.ageMs).toBe(0);
  });
});

test("however far a reader lags behind a compacting stream, its position is never ahead of its state", async () => {
  const step = fc.oneof(fc.constantFrom("a", "b", "c"), fc.constant("beat"), fc.constant("read"), fc.constant("read"));
  const property = fc.property(fc.array(step, { maxLength: 60, size: "max" }), (steps) => {
    const { seen: observed, replay } = createReader();
    const stream = new Map();
    const states = [{}];
    const deliver = () => {
      const [next, following] = [...stream.values()].filter(({ sequence }) => sequence > replay.sequence);
      if (next) replay.receive(next.sequence, next.message, following === undefined);
      const promised = states[replay.position?.sequence ?? 0];
      for (const [name, value] of Object.entries(promised)) expect(observed.state[name]).toBeGreaterThanOrEqual(value);
      return next;
    };
    for (const name of ["beat", ...steps]) {
      const sequence = states.length;
      if (name === "read") deliver();
      else {
        states.push(name === "beat" ? states.at(-1) : { ...states.at(-1), [name]: sequence });
        const message = name === "beat" ? head(1, Object.keys(states.at(-1)).length) : createChange(1, name, sequence);
        stream.delete(name);
        stream.set(name, { sequence, message });
      }
    }
    while (deliver());
    expect(observed.state).toEqual(states.at(-1));
  });
  await fc.assert(property, { seed: 4, numRuns: 500 });
});

test("events are CloudEvents that round-trip, and no other text decodes as one", async () => {
  const { change } = createChange(1, "a", { n: 1 });
  const event = encodeChange(changesJournal, "1-1", change, 1000);
  expect(JSON.parse(event)).toMatchObject({ specversion: "1.0", id: "1-1", source: "/classgate/watcher" });
  expect(decodeMessage(event)).toEqual({ change, time: 1000 });
  expect(decodeMessage(encodeHead(changesJournal, "h", head(1).head)).head).toEqual(head(1).head);
  expect(decodeMessage(event.replace(".v2", ".v3"))).toBeUndefined();
  await fc.assert(
    fc.property(fc.oneof(fc.json(), fc.string()), (text) => decodeMessage(text) === undefined),
    { seed: 5 },
  );
});
