import { parseEvent } from "@classgate/audit-events";
import { toEntry } from "@classgate/policy";
import { AuthorTracker, reconstructPolicyAt } from "@classgate/policy-history";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { HistoryRecorder } from "./history.ts";

function startTerm(tenants: Record<string, string | null>) {
  const entry = (name, tenant) => (tenant === undefined ? undefined : { name, tenant, labels: {} });
  const state = new Map(Object.entries(tenants).map(([name, tenant]) => [name, entry(name, tenant)]));
  const events = [];
  const publisher = {
    busy: false,
    dropped: 0,
    publish({ type, data, time }) {
      const envelope = { specversion: "1.0", id: "", source: "", time: new Date(time).toISOString() };
      events.push(parseEvent(JSON.stringify({ ...envelope, type, data })));
    },
  };
  const term = new AbortController();
  onTestFinished(() => term.abort());
  const policies = [];
  const entries = () => [...[...state].map(([name, value]) => ({ resource: "namespaces", name, value })), ...policies];
  const settings = { excludedNamespaces: ["classgate"] };
  const history = new HistoryRecorder({
    sink: publisher,
    authors: new AuthorTracker(),
    settings,
    entries,
    signal: term.signal,
  });
  const addPolicy = (name, resource: "classpolicies" | "classquotas" = "classpolicies", spec = {}) => {
    const value = toEntry(resource, { metadata: { name }, spec: { namespaceSelector: {}, ...spec } }, "team");
    policies.push({ resource, name, value });
    history.recordChange(resource, name, undefined, value, Date.now());
    return value;
  };
  const set = (name, tenant) => {
    const before = state.get(name);
    if (tenant === undefined) state.delete(name);
    else state.set(name, entry(name, tenant));
    history.recordChange("namespaces", name, before, state.get(name), Date.now());
  };
  const waitForBaselineEnd = () =>
    vi.waitFor(() => expect(events.at(-1).type).toMatch(/baseline-end/), { timeout: 20_000, interval: 1 });
  return { history, publisher, events, state, set, addPolicy, term, ended: waitForBaselineEnd };
}

async function replayEvents(events) {
  async function* each() {
    yield* events;
  }
  const past = await reconstructPolicyAt(each(), new Date(Date.now() + 1000));
  return past && { ...past, members: Object.fromEntries(past.policy.listNamespaces().map((n) => [n.name, n.tenant])) };
}

test("a baseline that waits for buffer space and concurrent changes reproduce the state, in any order and twice", async () => {
  const name = fc.constantFrom("a", "b", "c", "d");
  const changes = fc.array(fc.tuple(name, fc.constantFrom("oil", "gas", "", null, undefined)), { maxLength: 12 });
  const property = fc.property(changes, fc.boolean(), fc.gen(), async (steps, hasPolicy, pick) => {
    const {
      history,
      publisher,
      events,
      state,
      set,
      addPolicy,
      term,
      ended: waitForBaselineEnd,
    } = startTerm({ a: "oil", b: null });
    set("c", "gas");
    if (hasPolicy) addPolicy("floor");
    publisher.busy = true;
    history.start();
    for (const [each, tenant] of steps) set(each, tenant);
    expect(events.filter(({ type }) => type.includes("baseline"))).toEqual([]);
    publisher.busy = false;
    await waitForBaselineEnd();
    term.abort();

    const twice = [...events, ...events];
    const past = await replayEvents(pick(fc.shuffledSubarray, twice, { minLength: twice.length }));
    const members = [...state.values()]
      .filter(({ tenant }) => hasPolicy || tenant !== null)
      .map((n) => [n.name, n.tenant]);
    expect(past).toMatchObject({ incomplete: false });
    expect(past.members).toEqual(Object.fromEntries(members));
  });
  await fc.assert(property, { seed: 3, numRuns: 40 });
});

test("a baseline that lacks an entry or its end is not used, and a missing change is detected", async () => {
  const { history, events, set, ended: waitForBaselineEnd } = startTerm({ a: "oil", b: "oil" });
  history.start();
  await waitForBaselineEnd();
  set("c", "oil");
  set("d", "oil");
  expect(await replayEvents(events.toSpliced(0, 1))).toBeUndefined();
  expect(await replayEvents(events.toSpliced(2, 1))).toBeUndefined();
  expect(await replayEvents(events.toSpliced(3, 1))).toMatchObject({ incomplete: true });
});

test("the first ClassPolicy triggers a baseline with the namespaces that have no tenant, in the second version", async () => {
  const { history, events, addPolicy, ended: waitForBaselineEnd } = startTerm({ a: "oil", b: null });
  history.start();
  await waitForBaselineEnd();
  addPolicy("floor");
  await waitForBaselineEnd();
  expect(events.map(({ type, data }) => [type.slice(21), data.name ?? [data.entries, data.entriesV2]])).toEqual([
    ["baseline.v1", "a"],
    ["baseline-end.v1", [1, 0]],
    ["change.v2", "floor"],
    ["baseline.v1", "a"],
    ["baseline.v2", "b"],
    ["baseline.v2", "floor"],
    ["baseline-end.v1", [1, 2]],
  ]);
  expect(events[2].data.user).toBeNull();
  expect((await replayEvents(events)).policy.excludedNamespaces).toContain("classgate");
});

test("a ClassQuota is recorded in the third version, and is reconstructed with the namespaces that it can select", async () => {
  const { history, events, addPolicy, ended: waitForBaselineEnd } = startTerm({ a: "oil", b: null });
  history.start();
  await waitForBaselineEnd();
  const quota = addPolicy("teams", "classquotas", {
    groupBy: "team",
    priorityClasses: [{ minValue: 5, hard: { count: 2 } }],
  });
  await waitForBaselineEnd();
  expect(events.filter(({ data }) => data.name === "teams").map(({ type }) => type.slice(21))).toEqual([
    "change.v3",
    "baseline.v3",
  ]);
  const { policy, members } = await replayEvents(events);
  expect([policy.get("classquotas", "teams"), members]).toEqual([quota, { a: "oil", b: null }]);
});

test("a term that ends during its baseline writes no end", async () => {
  const [aborted, control] = [startTerm({ a: "oil" }), startTerm({ a: "oil" })];
  // Both wait for the same delay, and the aborted term's timer fires first.
  for (const { history, publisher } of [aborted, control]) {
    publisher.busy = true;
    history.start();
    publisher.busy = false;
  }
  aborted.term.abort();
  await control.ended();
  expect(control.events).toHaveLength(2);
  expect(aborted.events).toEqual([]);
});

test.each([
  ["a day", () => vi.setSystemTime(Date.now() + 24 * 3600_000)],
  ["lost events", (publisher) => publisher.dropped++],
])("there is a new baseline after %s, and not before", async (_cause, cause) => {
  onTestFinished(() => void vi.useRealTimers());
  const { history, publisher, events } = startTerm({ a: "oil" });
  // The history reads `dropped` each time that it checks whether a baseline is due.
  let [dropped, checkCount] = [0, 0];
  const get = () => {
    checkCount++;
    return dropped;
  };
  Object.defineProperty(publisher, "dropped", { get, set: (value) => (dropped = value) });
  history.start(1);
  await vi.waitFor(() => expect(checkCount).toBeGreaterThan(5), { timeout: 20_000 });
  expect(events).toHaveLength(2);
  cause(publisher);
  await vi.waitFor(() => expect(events.map(({ data }) => data.serial)).toEqual([1, 1, 2, 2]), { timeout: 20_000 });
});
