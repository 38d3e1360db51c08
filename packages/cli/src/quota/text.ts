import { escapeUnprintable } from "@classgate/policy";
import type { GroupDescription, LimitDescription } from "@classgate/quota";
import { getColours } from "../terminal/colour.ts";
import { formatNames } from "../terminal/print.ts";
import { formatTable } from "../terminal/table.ts";

/** The threshold of the alert ClassgateQuotaNearlyFull. */
export const NEARLY_FULL_PERCENT = 90;

/** Returns a table with one row for each limit of each of `groups`. */
export function formatGroupTable(groups: readonly GroupDescription[]): string {
  return formatTable(groups.flatMap(createRows));
}

/** Returns a label such as `team=shop`. */
export function formatQuotaGroup({ groupBy, group }: GroupDescription): string {
  return escapeUnprintable(groupBy === null ? "<all>" : `${groupBy}=${group || "<none>"}`);
}

function createRows(description: GroupDescription): Record<string, string>[] {
  const { quota, enforcement, state, limits } = description;
  const identity = { quota: escapeUnprintable(quota), group: formatQuotaGroup(description) };
  if (state === "invalid") {
    const classes = getColours().red("invalid: nothing fits");
    return [{ ...identity, classes, resource: "-", used: "-", limit: "-", percent: "-", "when full": enforcement }];
  }
  return limits.map((limit) => ({
    ...identity,
    classes: `${limit.classKind} ${limit.names ? formatNames(limit.names) : `>=${limit.minValue}`}`,
    resource: escapeUnprintable(limit.resource),
    used: limit.used ?? "unknown",
    limit: limit.hard,
    percent: formatPercent(limit),
    "when full":
      enforcement === "deny" && limit.overflowClass ? `use ${escapeUnprintable(limit.overflowClass)}` : enforcement,
  }));
}

function formatPercent({ percentUsed, isExceeded }: LimitDescription): string {
  const { red, yellow } = getColours();
  if (isExceeded) return red(percentUsed === null ? "over" : `${percentUsed}% (over)`);
  if (percentUsed === null) return "-";
  return percentUsed >= NEARLY_FULL_PERCENT ? yellow(`${percentUsed}%`) : `${percentUsed}%`;
}
