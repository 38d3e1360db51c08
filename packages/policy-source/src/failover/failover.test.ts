import { EventEmitter } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Lookup } from "@classgate/bus";
import { PolicyStore, type Resource } from "@classgate/policy";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import type { ChangeListener, PolicySource } from "../policy-source.ts";
import { ALL_RESOURCES, ChangeTracker } from "./change-tracker.ts";
import { FailoverSource } from "./failover.ts";

/** Each namespace's latest version. */
type ClusterState = Map<string, number>;

const getVersion = (policy: PolicyStore, name: string): number =>
  Number(policy.getNamespace(name)?.labels.version ?? 0);

/** A source that never regresses, and updates only on `applyVersion` or `refresh`. */
class LaggingSource implements PolicySource {
  readonly policy = new PolicyStore();
  ready = true;
  ageMs = 0;
  failing = false;
  /** Runs between a read and its response. */
  meanwhile: () => Promise<unknown> = nextTurn;
  readonly #clusterState: ClusterState;
  readonly #events = new EventEmitter<{ change: Parameters<ChangeListener> }>().setMaxListeners(0);

  constructor(clusterState: ClusterState) {
    this.#clusterState = clusterState;
  }

  applyVersion(name: string, version = this.#clusterState.get(name) ?? 0): void {
    if (version <= getVersion(this.policy, name)) return;
    this.policy.set("namespaces", name, { name, tenant: null, labels: { version: String(version) } });
    this.#events.emit("change", "namespaces", name);
  }

  onChange(listener: ChangeListener): () => void {
    this.#events.on("change", listener);
    return () => void this.#events.off("change", listener);
  }

  async refresh({ namespace, lists = [] }: Lookup): Promise<void> {
    const read = [...this.#clusterState].filter(([name]) => name === namespace || lists.includes("namespaces"));
    await this.meanwhile();
    if (this.failing) throw new Error("no answer");
    for (const [name, version] of read) this.applyVersion(name, version);
  }
}

function startFailover(clusterState: ClusterState, prepare: (watches: LaggingSource) => void = () => {}) {
  const bus = new LaggingSource(clusterState);
  const opened: { watches: LaggingSource; signal: AbortSignal }[] = [];
  const failover = new FailoverSource({
    bus,
    watch(signal) {
      const watches = new LaggingSource(clusterState);
      prepare(watches);
      opened.push({ watches, signal });
      return watches;
    },
    afterMs: 1,
    checkMs: 1,
    log: { info() {}, warn() {} },
    onFailover() {},
  });
  const stop = new AbortController();
  void failover.run(stop.signal);
  onTestFinished(() => stop.abort());
  return { bus, opened, failover, stop };
}

const waitUntil = (check: () => unknown): Promise<unknown> => vi.waitUntil(check, { interval: 1, timeout: 10_000 });

test("a replica that has never connected to NATS becomes ready, and stops watching when NATS recovers", async () => {
  const { bus, opened, failover } = startFailover(new Map([["a", 1]]));
  bus.ready = false;
  await waitUntil(() => failover.ready);
  expect([failover.onWatches, getVersion(failover.policy, "a")]).toEqual([true, 1]);
  bus.ready = true;
  await waitUntil(() => opened[0]?.signal.aborted);
  expect([failover.onWatches, failover.policy === bus.policy, opened.length]).toEqual([false, true, 1]);
});

test("with the API server unreachable too, the last state from NATS stays in use", async () => {
  const { bus, opened, failover } = startFailover(new Map([["a", 1]]), (watches) => (watches.ready = false));
  bus.applyVersion("a");
  bus.ageMs = 60_000;
  await waitUntil(() => opened.length === 1);
  expect([failover.ready, failover.ageMs, getVersion(failover.policy, "a")]).toEqual([true, 60_000, 1]);
  bus.ageMs = 0;
  await waitUntil(() => opened[0]?.signal.aborted);
  expect(failover.onWatches).toBe(false);
});

test("there is no failback until a refresh through NATS succeeds", async () => {
  const { bus, failover } = startFailover(new Map([["a", 1]]));
  let attemptCount = 0;
  Object.assign(bus, { ageMs: 60_000, failing: true, meanwhile: async () => attemptCount++ });
  await waitUntil(() => failover.onWatches);
  bus.ageMs = 0;
  await waitUntil(() => attemptCount >= 2);
  expect([failover.onWatches, getVersion(failover.policy, "a")]).toEqual([true, 1]);
  bus.failing = false;
  await waitUntil(() => !failover.onWatches);
  expect(getVersion(failover.policy, "a")).toBe(1);
});

test("under constant change and failing reads, no switch regresses the policy, and a refresh returns current data", async () => {
  const step = fc.record({
    name: fc.constantFrom("a", "b", "c"),
    seenBy: fc.constantFrom("bus", "watches", "active", "active"),
    confirms: fc.boolean(),
    fails: fc.constantFrom(false, false, false, false, true),
  });
  const property = fc.property(fc.array(step, { minLength: 11, maxLength: 11 }), async (steps) => {
    const clusterState: ClusterState = new Map();
    const errors: string[] = [];
    const { bus, opened, failover, stop } = startFailover(clusterState);
    const seen = new Map<string, number>();
    const checkMonotonic = (): void => {
      for (const name of clusterState.keys()) {
        const version = getVersion(failover.policy, name);
        if (version < (seen.get(name) ?? 0)) errors.push(`${name} went back to ${version}`);
        seen.set(name, version);
      }
    };
    failover.onChange(checkMonotonic);
    let iteration = 0;
    for (const onWatches of [true, false, true, false]) {
      bus.ageMs = onWatches ? 60_000 : 0;
      for (const since = iteration; failover.onWatches !== onWatches; await nextTurn()) {
        const { name, seenBy, confirms, fails } = steps[iteration++ % steps.length] as (typeof steps)[number];
        const watches = opened.at(-1)?.watches ?? bus;
        const version = iteration;
        clusterState.set(name, version);
        bus.failing = watches.failing = fails && iteration - since < 2000;
        (seenBy === "bus" || (seenBy === "active" && !failover.onWatches) ? bus : watches).applyVersion(name);
        const checkFresh = (): unknown =>
          getVersion(failover.policy, name) >= version || errors.push(`${name} was not read`);
        if (confirms) failover.refresh({ namespace: name }, 1000).then(checkFresh, () => {});
        checkMonotonic();
      }
    }
    stop.abort();
    expect(errors).toEqual([]);
  });
  await fc.assert(property, { seed: 1, numRuns: 15 });
});

test.each<[string, [Resource?, string?][], Lookup[]]>([
  ["nothing", [], []],
  [
    "a namespace and a Tenant",
    [
      ["namespaces", "a"],
      ["tenants", "b"],
    ],
    [{ namespace: "a" }, { tenant: "b" }],
  ],
  [
    "a grant and an outage",
    [
      ["classgrants", "a"],
      ["outages", "storageclasses"],
    ],
    [{ lists: ["classgrants", "storageclasses"] }],
  ],
  ["many namespaces", Array.from({ length: 51 }, (_, i) => ["namespaces", `n${i}`]), [{ lists: ["namespaces"] }]],
  ["a rebuild", [["tenants", "b"], []], [{ lists: ALL_RESOURCES }]],
])("the lookups after a change of %s", (_, changed, lookups) => {
  const changes = new ChangeTracker();
  for (const change of changed) changes.add(...change);
  expect(changes.getLookups()).toEqual(lookups);
});
