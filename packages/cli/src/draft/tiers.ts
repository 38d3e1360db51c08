// Divides the groups into a few tiers by the highest priority that each needs.
import type { KindRequirements } from "./required-classes.ts";

/** In addition to the default tier. */
export const MAX_TIERS = 4;

export interface Tier {
  readonly maxValue: number;
  readonly groups: readonly string[];
}

/** Returns the highest value that each group needs, for the groups that need more than the default. */
export function getMaxValues(requirements: KindRequirements["byPolicy"]): Map<string, number> {
  const maxValues = new Map<string, number>();
  for (const { group, value = 0 } of requirements) maxValues.set(group, Math.max(value, maxValues.get(group) ?? value));
  return maxValues;
}

/**
 * Returns at most `MAX_TIERS` tiers in ascending order. While there are more, it merges into the next higher tier the
 * one whose groups gain the fewest classes by that. `classValues` has the value of each existing class.
 */
export function createTiers(maxValues: ReadonlyMap<string, number>, classValues: readonly number[]): Tier[] {
  const tiers: Tier[] = Array.from(
    Map.groupBy(maxValues.keys(), (group) => maxValues.get(group) as number),
    ([maxValue, groups]) => ({ maxValue, groups }),
  ).sort((a, b) => a.maxValue - b.maxValue);
  const classCounts = new Map(
    tiers.map(({ maxValue }) => [maxValue, classValues.filter((value) => value <= maxValue).length]),
  );
  const getClassCount = ({ maxValue }: Tier) => classCounts.get(maxValue) as number;
  while (tiers.length > MAX_TIERS) {
    const costs = tiers
      .slice(0, -1)
      .map((tier, index) => tier.groups.length * (getClassCount(tiers[index + 1] as Tier) - getClassCount(tier)));
    const index = costs.indexOf(Math.min(...costs));
    const [lower, higher] = tiers.slice(index, index + 2) as [Tier, Tier];
    tiers.splice(index, 2, { maxValue: higher.maxValue, groups: [...lower.groups, ...higher.groups] });
  }
  return tiers.map(({ maxValue, groups }) => ({ maxValue, groups: groups.toSorted() }));
}
