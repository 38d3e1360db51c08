import { matchesLabelSelector } from "@classgate/policy";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { routeLimits } from "./limits.ts";
import { planWrites } from "./shards.ts";
import { createConfiguration } from "./testing.ts";

/** Returns an entry of about `kibibytes` for the Tenants `teams`. */
function createEntry(name, teams, kibibytes = 12) {
  const namespaceSelector = { matchExpressions: [{ key: "team", operator: "In", values: teams }] };
  const matchConditions = [{ name: "padding", expression: "x".repeat(kibibytes * 1024) }];
  return { webhook: { name: `${name}.classgate.dev`, clientConfig: {}, namespaceSelector, matchConditions } };
}

/** Applies the writes towards `entries` until none is left, and returns them. It calls `afterWrite` after each. */
async function converge(stored, entries, afterWrite = () => {}) {
  const applied = [];
  for (let isDone = false; !isDone;) {
    const shards = [...stored.values()].filter(({ metadata }) => metadata.name !== "classgate");
    const { writes, isComplete } = await planWrites({ main: stored.get("classgate"), shards }, "routes", entries);
    for (const { name, entries } of writes) {
      if (entries.length === 0) stored.delete(name);
      else stored.set(name, { metadata: { name }, webhooks: entries.map(({ webhook }) => webhook) });
      afterWrite();
    }
    applied.push(...writes);
    isDone = isComplete;
  }
  return applied;
}

const createStore = () => new Map([["classgate", createConfiguration()]]);
const listRoutes = (stored) =>
  [...stored.values()].flatMap(({ webhooks }) => webhooks.filter(({ matchConditions }) => matchConditions));

test("no Tenant is uncovered between two writes, and the writes end at the desired entries", async () => {
  const teams = ["a", "b", "c", "d", "e", "f", "g", "h"];
  const assignment = fc.array(fc.nat(9), { minLength: teams.length, maxLength: teams.length });
  await fc.assert(
    fc.asyncProperty(fc.array(assignment, { maxLength: 5 }), async (assignments) => {
      const stored = createStore();
      const expectAllCovered = () => {
        const active = listRoutes(stored);
        expect(
          teams.filter(
            (team) => !active.some(({ namespaceSelector }) => matchesLabelSelector(namespaceSelector, { team })),
          ),
        ).toEqual([]);
      };
      for (const groups of assignments) {
        const entries = Array.from(
          Map.groupBy(teams, (_, index) => groups[index]),
          ([group, members]) => createEntry(`group-${group}`, members),
        );
        // Before the first plan is stored, the chart's entries cover every Tenant.
        await converge(stored, entries, stored.size > 1 ? expectAllCovered : undefined);
        expect(
          listRoutes(stored)
            .map(({ name }) => name)
            .sort(),
        ).toEqual(entries.map(({ webhook }) => webhook.name).sort());
        expect(await converge(stored, entries)).toEqual([]);
      }
    }),
    { seed: 26, numRuns: 60 },
  );
});

test("a change of one entry among 1,000 rewrites one small configuration", async () => {
  const stored = createStore();
  const entries = Array.from({ length: 1000 }, (_, index) => createEntry(`rule-${index}`, [`t${index}`], 1));
  await converge(stored, entries);
  const writes = await converge(stored, entries.with(500, createEntry("rule-500", ["other"], 1)));
  expect(writes).toHaveLength(1);
  expect(JSON.stringify(writes[0].entries.map(({ webhook }) => webhook)).length).toBeLessThan(
    1.1 * routeLimits.shardStepBytes.routes,
  );
});

test("new entries share a write when every shard is in use", async () => {
  const stored = createStore();
  const entries = Array.from({ length: 1010 }, (_, index) => createEntry(`rule-${index}`, [`t${index}`], 2));
  await converge(stored, entries.slice(0, 1000));
  expect(stored.size).toBeGreaterThan(routeLimits.shardCount / 2);
  expect((await converge(stored, entries)).length).toBeLessThanOrEqual(2);
});

test.for([
  ["one huge entry", [createEntry("huge", ["a"], 700)]],
  ["too many entries", Array.from({ length: 140 }, (_, index) => createEntry(`large-${index}`, ["a"], 300))],
])("%s is refused before anything is written", async ([_, entries]) => {
  await expect(converge(createStore(), entries)).rejects.toThrow(/fits in no configuration/);
});

test("outdated entries do not accumulate while every plan changes the same configurations", async () => {
  const stored = createStore();
  for (let round = 0; round < 20; round++) {
    const entries = ["a", "b", "c", "d"].map((name) => createEntry(name, [`${name}${round}`]));
    const [main, ...shards] = stored.values();
    for (const { name, entries: written } of (await planWrites({ main, shards, isSettled: true }, "routes", entries))
      .writes)
      stored.set(name, { metadata: { name }, webhooks: written.map(({ webhook }) => webhook) });
  }
  expect(
    listRoutes(stored)
      .map(({ name }) => name.split(".")[0])
      .sort(),
  ).toEqual(["a", "b", "c", "d", "outdated-0", "outdated-1"]);
});
