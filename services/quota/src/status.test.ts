import { quotaLimits } from "@classgate/policy";
import { getObjectUsage, type ObjectUsage, UsageCounter } from "@classgate/quota";
import { createGoldPod, createGoldQuota } from "@classgate/quota/testing";
import { expect, test } from "vitest";
import { buildQuotaStatus } from "./status.ts";

const INPUT = { generation: 1, stored: undefined, isApplied: true, now: 0 };

/** Returns the status of a quota whose group `team-N` has N pods. */
function buildStatus(hard: object, groupCount: number, uncountedCount = 0) {
  const quota = createGoldQuota(hard);
  const counter = new UsageCounter([]);
  counter.setQuota(quota.name, quota);
  for (let index = 1; index <= groupCount; index++) {
    counter.setNamespace(`ns-${index}`, { team: `team-${index}` });
    counter.addObjects(`ns-${index}`, getObjectUsage("pods", createGoldPod("1")) as ObjectUsage, index);
  }
  return buildQuotaStatus(INPUT, quota, counter.getGroups(quota.name), uncountedCount);
}

test("lists the 150 fullest groups, fullest first", () => {
  const { groups, groupCount } = buildStatus({ count: 1000 }, 290);
  expect([groupCount, groups.length, groups.at(-1)?.name]).toEqual([290, 150, "team-141"]);
  const usage = [{ item: "priorityClasses[0]", used: { count: "290" }, hard: { count: "1000" } }];
  expect(groups[0]).toEqual({ name: "team-290", percentUsed: 29, usage });
});

test("a group that uses a limit of zero has the highest percentage", () => {
  expect(buildStatus({ count: 0 }, 2).groups.map(({ percentUsed }) => percentUsed)).toEqual([999, 999]);
});

test.each<[string, object, number, number]>([
  ["Reconciled", { count: 1 }, 1, 0],
  ["Counting", { count: 1 }, 1, 1],
  ["InvalidSpec", { cpu: 1 }, 1, 0],
  ["TooManyGroups", { count: 1 }, quotaLimits.groups + 1, 0],
])("Ready has the reason %s", (reason, hard, groupCount, uncountedCount) => {
  expect(buildStatus(hard, groupCount, uncountedCount).conditions).toMatchObject([{ reason }]);
});
