// A level for each priority value, in descending order, with its classes and the groups whose pods use them.
import { priority } from "@classgate/policy";
import { html } from "hono/html";
import { formatCount } from "../../terminal/print.ts";
import { formatBytes, formatClassName, formatCores, formatGroupName, formatNumber } from "../format.ts";
import type { ClassUsage, UsageAmounts } from "../report.ts";
import { sumAmounts } from "../totals.ts";
import { compareByCpu, renderFilterAttributes, renderSortAttributes } from "./attributes.ts";
import { renderTruncationNotice } from "./elements.ts";
import { listDisplayedClasses, type Markup, type PageData } from "./page-data.ts";
import { MAX_COLLAPSED_GROUPS } from "./style.ts";

const MAX_GROUPS = 1000;

export function* renderPriorities(pageData: PageData): Generator<Markup> {
  const { usage, totals } = pageData.report;
  const isPriority = ({ classKind }: { classKind: string }) => classKind === priority.kind;
  const usageByClass = Map.groupBy(usage.filter(isPriority), ({ className }) => className);
  const maxMilliCpu = Math.max(1, ...totals.filter(isPriority).map(({ milliCpu }) => milliCpu));
  const levels = Map.groupBy(listDisplayedClasses(pageData).filter(isPriority), ({ value }) => value);

  yield html`<p class="faint">A pod can preempt only pods of a lower priority. CPU and memory are requests.</p><ol>`;
  for (const [value, classes] of levels) {
    yield html`<li data-collapsible><h3><small>Priority</small> ${value === undefined ? "unknown" : formatNumber(value)}</h3><div>`;
    for (const { className } of classes) {
      const groups = (usageByClass.get(className) ?? []).sort(compareByCpu);
      yield html`<article data-collapsible><div><h4>${formatClassName(className)}</h4>
<small>${describeClass(pageData, className)}</small></div>
${groups.length === 0 ? html`<small>not in use</small>` : [renderTotal(groups, maxMilliCpu), renderGroups(groups)]}</article>`;
    }
    yield html`</div></li>`;
  }
  yield html`</ol>`;
}

function describeClass({ scanContext: { policy } }: PageData, className: string | null): string {
  if (className === null) return "";
  const entry = policy.get(priority.resource, className);
  if (entry === undefined) return "does not exist";
  return [entry.clusterDefault && "cluster default", !entry.preempts && "never preempts"].filter(Boolean).join(", ");
}

function renderTotal(groups: readonly ClassUsage[], maxMilliCpu: number): Markup {
  const total = sumAmounts(groups);
  const width = ((100 * total.milliCpu) / maxMilliCpu).toFixed(1);
  const violations =
    total.violations > 0 && html` · <span class="violating">✕ ${formatNumber(total.violations)}</span>`;
  return html`<div>${formatAmounts(total)}<div class="bar" ${renderSortAttributes(total)} style="width:${width}%"></div>
<small>total of ${formatCount(groups.length, "group")}${violations}</small></div>`;
}

function renderGroups(groups: readonly ClassUsage[]): Markup {
  const toggle = html`<label class="expand"><input type="checkbox" autocomplete="off"> Show all groups</label>`;
  return html`<div class="groups"><ul data-sortable>${groups.slice(0, MAX_GROUPS).map(renderGroup)}</ul>
${groups.length > MAX_COLLAPSED_GROUPS && toggle}${renderTruncationNotice(groups.length, MAX_GROUPS, "groups")}</div>`;
}

function renderGroup(usage: ClassUsage): Markup {
  const hasViolations = usage.violations > 0;
  return html`<li ${renderFilterAttributes([usage.group], [usage])} ${renderSortAttributes(usage)} class="${hasViolations ? "violated" : "used"}"><b>${formatGroupName(usage.group)}</b> ${formatAmounts(usage)}${hasViolations && ` · ✕ ${formatNumber(usage.violations)}`}</li>`;
}

function formatAmounts({ pods, milliCpu, memory }: UsageAmounts): string {
  return `${formatCores(milliCpu)} CPU · ${formatBytes(memory)} · ${formatCount(pods, "pod")}`;
}
