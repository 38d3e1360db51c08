// The status of a ClassQuota.
import {
  type ClassQuotaEntry,
  compareByName,
  describeFieldError,
  type QuotaItem,
  quotaLimits,
} from "@classgate/policy";
import { type AmountsJson, formatAmounts, type GroupUsage, getUtilization, listLimitUsages } from "@classgate/quota";
import { buildReadyCondition, type Condition, type StatusInput } from "@classgate/rule-status";

export interface GroupStatus {
  name: string;
  percentUsed: number;
  usage: { item: string; used: AmountsJson; hard: AmountsJson }[];
}

export interface QuotaStatus {
  observedGeneration: number;
  size: number;
  groupCount: number;
  groups: GroupStatus[];
  conditions: [Condition];
}

const MAX_PERCENT = 999;
/** A quota with very many limits lists fewer groups, so that it stays well within etcd's limit for one object. */
const MAX_GROUPS_BYTES = 512 * 1024;

/** Returns the status of `quota`. `uncountedCount` is the number of `groups` whose ledger admission cannot use yet. */
export function buildQuotaStatus(
  input: StatusInput,
  quota: ClassQuotaEntry,
  groups: ReadonlyMap<string, GroupUsage>,
  uncountedCount: number,
): QuotaStatus {
  const size = groups.values().reduce((sum, { namespaceCount }) => sum + namespaceCount, 0);
  const problems = {
    InvalidSpec: quota.problems.map(describeFieldError),
    TooManyGroups:
      groups.size > quotaLimits.groups
        ? [`it has ${groups.size} groups, and no new group is counted while it has more than ${quotaLimits.groups}`]
        : [],
    Counting: uncountedCount > 0 ? ["some groups are not counted yet"] : [],
  };
  return {
    observedGeneration: quota.generation,
    size,
    groupCount: groups.size,
    groups: listFullestGroups(quota, groups),
    conditions: [buildReadyCondition(input, problems, size === 0 ? "applied, but selects no namespace" : "applied")],
  };
}

function listFullestGroups(quota: ClassQuotaEntry, groups: ReadonlyMap<string, GroupUsage>): GroupStatus[] {
  let remainingBytes = MAX_GROUPS_BYTES;
  return Array.from(groups, ([name, { used }]) => ({
    name,
    used,
    utilization: getUtilization(listLimitUsages(quota, used)),
  }))
    .sort((a, b) => b.utilization - a.utilization || compareByName(a, b))
    .slice(0, quotaLimits.statusGroups)
    .map(({ name, used, utilization }) => ({
      name,
      // Rounded first, since 29 / 100 * 100 is less than 29.
      percentUsed: Math.min(MAX_PERCENT, Math.floor(Math.round(utilization * 1e8) / 1e6)),
      usage: quota.items.map((item) => ({
        item: getItemPath(quota, item),
        used: formatAmounts(used.get(item.id) ?? new Map()),
        hard: item.hard,
      })),
    }))
    .filter((group) => {
      remainingBytes -= JSON.stringify(group).length;
      return remainingBytes >= 0;
    });
}

function getItemPath({ items }: ClassQuotaEntry, item: QuotaItem): string {
  return `${item.key}[${items.filter(({ key }) => key === item.key).indexOf(item)}]`;
}
