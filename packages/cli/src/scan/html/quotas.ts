import { html } from "hono/html";
import { formatQuotaColumns } from "../format.ts";
import type { QuotaUsage } from "../report.ts";
import { renderFilterAttributes } from "./attributes.ts";
import { renderCells, renderTable, renderTruncationNotice } from "./elements.ts";
import type { Markup } from "./page-data.ts";

const MAX_LIMITS = 5000;
/** The threshold of the chart's alert. */
const NEARLY_FULL_PERCENT = 90;
const HEADINGS = ["Group", "Full", "Resource", "Used", "Limit", "Classes", "Quota"];

export function* renderQuotas(rows: readonly QuotaUsage[]): Generator<Markup | ""> {
  yield html`<p class="faint">Each limit that is in use, the fullest first.</p>`;
  yield* renderTable("Quota usage", HEADINGS, rows.values().take(MAX_LIMITS).map(renderLimit));
  yield renderTruncationNotice(rows.length, MAX_LIMITS, "limits");
}

function renderLimit(row: QuotaUsage): Markup {
  const { groups, classKind, classNames, quotaGroup, percentUsed } = row;
  const { group, full, resource, used, limit, classes, quota } = formatQuotaColumns(row);
  const classIds = classNames.map((className) => ({ classKind, className }));
  const isNearlyFull = percentUsed === null || percentUsed >= NEARLY_FULL_PERCENT;
  const meter = html`<span class="meter"><i style="width:${Math.min(percentUsed ?? 100, 100)}%"></i></span>`;
  return html`<tr ${renderFilterAttributes(groups, classIds, [quota, quotaGroup, resource])}><td>${group}</td>
<td class="${isNearlyFull && "violating"}">${meter} ${full}</td>${renderCells([resource, used, limit, classes, quota])}</tr>\n`;
}
