import { getPreemptorGroup } from "@classgate/preemptions";
import type { PreemptionCase } from "./read.ts";

export interface GroupPairTotal {
  /** Null without the group label; `(kubelet)` or `(unknown)` without a known preemptor. */
  readonly preemptorGroup: string | null;
  readonly victimGroup: string | null;
  count: number;
  lastTime: string;
  /** The classes that the preemptors had, in order of first use. */
  readonly preemptorClasses: string[];
}

/** Returns the number of verified victims for each pair of groups, the highest first. */
export function sumByGroupPair(cases: readonly PreemptionCase[]): GroupPairTotal[] {
  const totals = new Map<string, GroupPairTotal>();
  for (const item of cases.filter(({ verified }) => verified)) {
    const pair = { preemptorGroup: getPreemptorGroup(item), victimGroup: item.victim.group };
    const total = totals.getOrInsert(JSON.stringify(pair), {
      ...pair,
      count: 0,
      lastTime: item.time,
      preemptorClasses: [],
    });
    total.count++;
    if (item.time > total.lastTime) total.lastTime = item.time;
    const className = item.preemptor?.class;
    if (className && !total.preemptorClasses.includes(className)) total.preemptorClasses.push(className);
  }
  return [...totals.values()].sort((a, b) => b.count - a.count);
}
