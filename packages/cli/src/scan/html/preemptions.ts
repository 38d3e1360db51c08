// Who preempted whom: a matrix of the groups with the most cases, and a list of every pair.
import { priority } from "@classgate/policy";
import { html } from "hono/html";
import type { GroupPairTotal } from "../../preemptions/totals.ts";
import type { GroupName } from "../context.ts";
import { formatClassName, formatGroupName, formatNumber, formatUtcMinute } from "../format.ts";
import type { PreemptionSummary } from "../report.ts";
import { renderFilterAttributes } from "./attributes.ts";
import { renderCells, renderTable, renderTruncationNotice } from "./elements.ts";
import type { Markup } from "./page-data.ts";

/** The number of groups on each axis. The remaining groups share one row or column. */
const MAX_AXIS_GROUPS = 12;
const MAX_PAIRS = 5000;
const OTHER_GROUPS = "(other groups)";
const HEADINGS = ["Preemptor", "Victim", "Pods evicted", "Preemptor's classes", "Last"];

interface Axis {
  readonly labels: readonly string[];
  getLabel(pair: GroupPairTotal): string;
}

export function* renderPreemptions({ source, since, pairs }: PreemptionSummary): Generator<Markup | ""> {
  const period =
    source === "stream"
      ? `since ${formatUtcMinute(since)}, according to the audit stream`
      : "according to the cluster's Events, which Kubernetes deletes after an hour by default";
  if (pairs.length === 0) return yield html`<p class="faint">No pod was preempted ${period}.</p>`;
  yield html`<p class="faint">Pods evicted ${period}.</p>`;
  // The matrix has no item that a filter can match, so a filter leaves only the list.
  yield html`<div data-collapsible>${renderMatrix(pairs)}</div>`;
  yield* renderTable("Preemptions by pair of groups", HEADINGS, pairs.values().take(MAX_PAIRS).map(renderPair));
  yield renderTruncationNotice(pairs.length, MAX_PAIRS, "pairs");
}

function renderMatrix(pairs: readonly GroupPairTotal[]): Markup {
  const rows = createAxis(pairs, ({ preemptorGroup }) => preemptorGroup);
  const columns = createAxis(pairs, ({ victimGroup }) => victimGroup);
  const pairsByRow = Map.groupBy(pairs, rows.getLabel);
  const counts = rows.labels.map((rowLabel) => {
    const pairsByColumn = Map.groupBy(pairsByRow.get(rowLabel) ?? [], columns.getLabel);
    return columns.labels.map((label) => sumCounts(pairsByColumn.get(label) ?? []));
  });
  // The sums of other groups would otherwise leave every single pair pale.
  const maxCount = Math.max(1, ...counts.slice(0, MAX_AXIS_GROUPS).flatMap((row) => row.slice(0, MAX_AXIS_GROUPS)));
  const renderCount = (count: number) =>
    count === 0
      ? html`<td></td>`
      : html`<td class="heat" style="--share:${Math.round(10 + 40 * Math.min(count / maxCount, 1))}%">${formatNumber(count)}</td>`;
  const body = rows.labels.map(
    (label, index) => html`<tr><th scope="row">${label}</th>${counts[index]?.map(renderCount)}</tr>\n`,
  );
  return html`<div class="scroll matrix" tabindex="0" role="region" aria-label="Preemption matrix"><table class="grid"><thead>
<tr><td></td><th scope="colgroup" colspan="${columns.labels.length}">Victim</th></tr>
<tr><th scope="col">Preemptor</th>${columns.labels.map((label) => html`<th scope="col"><span>${label}</span></th>`)}</tr></thead>
<tbody>${body}</tbody></table></div>`;
}

/** Returns the groups that `getGroup` selects, in descending order of their count. */
function createAxis(pairs: readonly GroupPairTotal[], getGroup: (pair: GroupPairTotal) => GroupName): Axis {
  const getName = (pair: GroupPairTotal) => formatGroupName(getGroup(pair));
  const names = Array.from(Map.groupBy(pairs, getName), ([name, ofGroup]) => ({ name, count: sumCounts(ofGroup) }))
    .sort((a, b) => b.count - a.count)
    .map(({ name }) => name);
  const labels = names.length > MAX_AXIS_GROUPS ? [...names.slice(0, MAX_AXIS_GROUPS), OTHER_GROUPS] : names;
  return { labels, getLabel: (pair) => (labels.includes(getName(pair)) ? getName(pair) : OTHER_GROUPS) };
}

function sumCounts(pairs: readonly GroupPairTotal[]): number {
  return pairs.reduce((total, { count }) => total + count, 0);
}

function renderPair(pair: GroupPairTotal): Markup {
  const { preemptorGroup, victimGroup, count, preemptorClasses, lastTime } = pair;
  const groups = [preemptorGroup, victimGroup];
  const classes = preemptorClasses.map((className) => ({ classKind: priority.kind, className }));
  const classText = preemptorClasses.map(formatClassName).join(", ");
  const texts = [...groups.map(formatGroupName), formatNumber(count), classText, formatUtcMinute(lastTime)];
  return html`<tr ${renderFilterAttributes(groups, classes)}>${renderCells(texts)}</tr>\n`;
}
