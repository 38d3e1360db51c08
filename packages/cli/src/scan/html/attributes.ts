// The data attributes by which the page's script filters and sorts.
import { html } from "hono/html";
import { compareNames, type GroupName } from "../context.ts";
import { formatClassName, formatGroupName, formatName } from "../format.ts";
import type { ClassId, UsageAmounts } from "../report.ts";
import { getClassKey } from "../totals.ts";
import type { Markup } from "./page-data.ts";

/** The label of each sort key. The first is the default, by which `compareByCpu` orders. */
export const SORT_KEYS = { cpu: "CPU", memory: "memory", pods: "pods", violations: "violations" };

export function compareByCpu(a: UsageAmounts & { group: GroupName }, b: typeof a): number {
  return b.milliCpu - a.milliCpu || compareNames(formatGroupName(a.group), formatGroupName(b.group));
}

export function renderSortAttributes({ milliCpu, memory, pods, violations }: UsageAmounts): Markup {
  return html`data-cpu="${milliCpu}" data-memory="${memory}" data-pods="${pods}" data-violations="${violations}"`;
}

/** Returns the value by which the filter selects a class. It has no line break. */
export function getClassFilterValue({ classKind, className }: ClassId): string {
  return getClassKey({ classKind, className: className && formatName(className) });
}

/** Marks an item as matching each of `groups` and `classes` exactly, and their names and `otherWords` as text. */
export function renderFilterAttributes(
  groups: readonly GroupName[],
  classes: readonly ClassId[],
  otherWords: readonly string[] = [],
): Markup {
  const groupNames = groups.map(formatGroupName);
  const words = [...groupNames, ...classes.map(({ className }) => formatClassName(className)), ...otherWords];
  const classValues = classes.map(getClassFilterValue);
  return html`data-groups="${groupNames.join("\n")}" data-classes="${classValues.join("\n")}" data-words="${words.join(" ")}"`;
}
