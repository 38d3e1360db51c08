// A row for each group and a column for each class: what is allowed, what is used, and where the two disagree.
import { evaluateClassName, type NamespaceEntry, priority, type Resolution, resolveNamespace } from "@classgate/policy";
import { html, raw } from "hono/html";
import { type GroupName, getGroupName, type ScanContext } from "../context.ts";
import { formatBytes, formatClassName, formatCores, formatGroupName, formatNumber } from "../format.ts";
import type { ClassUsage, UsageAmounts } from "../report.ts";
import { getClassKey, sumAmounts } from "../totals.ts";
import { compareByCpu, getClassFilterValue, renderFilterAttributes, renderSortAttributes } from "./attributes.ts";
import { renderTruncationNotice } from "./elements.ts";
import { type DisplayedClass, listDisplayedClasses, type Markup, type PageData } from "./page-data.ts";

/** A browser takes seconds to lay out tables of this size. */
const MAX_CELLS = 200_000;
/** More classes than this do not fit the width of a printed page, so they continue in another table. */
const MAX_CLASSES_PER_TABLE = 24;
const TOTAL_HEADINGS = ["CPU", "Memory", "Pods", "Violations"];

const CELL_STATES = {
  allowed: { mark: "✓", meaning: "allowed" },
  partly: { mark: "◐", meaning: "allowed in some of its namespaces" },
  denied: { mark: "–", meaning: "not allowed" },
  unrestricted: { mark: "", meaning: "no rule" },
};
type CellState = keyof typeof CELL_STATES;

interface GridRow extends UsageAmounts {
  readonly group: GroupName;
  readonly namespaces: readonly NamespaceEntry[];
  readonly usage: readonly ClassUsage[];
}

const legend = html`<ul class="legend"><li><i class="used">12</i> workloads use it</li>
<li><i class="violated">✕ 3</i> workloads violate a rule</li>
${Object.entries(CELL_STATES).map(([state, { mark, meaning }]) => html`<li><i class="${state}">${mark}</i> ${meaning}</li>`)}</ul>`;

export function* renderGrid(pageData: PageData): Generator<Markup | ""> {
  const classes = listDisplayedClasses(pageData);
  const rows = listRows(pageData);
  const tableCount = Math.max(1, Math.ceil(classes.length / MAX_CLASSES_PER_TABLE));
  const classesPerTable = Math.ceil(classes.length / tableCount);
  const cellsPerGroup = classes.length + tableCount * (TOTAL_HEADINGS.length + 1);
  // If rows are omitted, those with violations are retained.
  const shown = rows
    .toSorted((a, b) => Math.sign(b.violations) - Math.sign(a.violations) || compareByCpu(a, b))
    .slice(0, Math.ceil(MAX_CELLS / cellsPerGroup))
    .sort(compareByCpu);

  yield legend;
  for (let index = 0; index < tableCount; index++) {
    const columns = classes.slice(index * classesPerTable, (index + 1) * classesPerTable);
    yield html`<div class="scroll" tabindex="0" role="region" aria-label="Groups and classes"><table class="grid">${renderHead(columns)}<tbody data-sortable>`;
    for (const row of shown) yield renderRow(pageData.scanContext, row, columns);
    yield html`</tbody></table></div>`;
  }
  yield renderTruncationNotice(rows.length, shown.length, "groups");
}

function listRows({ scanContext, namespaces, report }: PageData): GridRow[] {
  const usageByGroup = Map.groupBy(report.usage, ({ group }) => group);
  const violationsByGroup = Map.groupBy(report.violations, ({ group }) => group);
  return Array.from(
    Map.groupBy(namespaces, (namespace) => getGroupName(scanContext, namespace)),
    ([group, members]) => {
      const usage = usageByGroup.get(group) ?? [];
      // Each pod counts under exactly one PriorityClass, and may also count under other kinds.
      const amounts = sumAmounts(usage.filter(({ classKind }) => classKind === priority.kind));
      return { ...amounts, violations: violationsByGroup.get(group)?.length ?? 0, group, namespaces: members, usage };
    },
  );
}

function renderHead(columns: readonly DisplayedClass[]): Markup {
  const kindCells = Array.from(
    Map.groupBy(columns, ({ classKind }) => classKind),
    ([kind, classes]) =>
      html`<th scope="colgroup" colspan="${classes.length}" data-span="${classes.length}" data-classes="${classes.map(getClassFilterValue).join("\n")}">${kind.split(/(?<=[a-z])(?=[A-Z])/).map((word) => html`${word}<wbr>`)}</th>`,
  );
  const classCells = columns.map(
    (column) =>
      html`<th scope="col" data-class="${getClassFilterValue(column)}"><span>${formatClassName(column.className)}</span></th>`,
  );
  const totalCells = TOTAL_HEADINGS.map((text) => html`<th scope="col" class="total"><span>${text}</span></th>`);
  return html`<thead><tr><td></td><th scope="colgroup" class="total" colspan="${totalCells.length}">Total</th>${kindCells}</tr>
<tr><th scope="col">Group</th>${totalCells}${classCells}</tr></thead>`;
}

function renderRow({ policy, now }: ScanContext, row: GridRow, columns: readonly DisplayedClass[]): Markup {
  const { group, namespaces, usage, milliCpu, memory, pods, violations } = row;
  const usageByClass = new Map(usage.map((entry) => [getClassKey(entry), entry]));
  const cells = [...Map.groupBy(columns, ({ kind }) => kind)].flatMap(([kind, classes]) => {
    const resolutions = [...new Set(namespaces.map((namespace) => resolveNamespace(policy, namespace, kind, now)))];
    return classes.map((column) =>
      renderCell(getCellState(resolutions, column.className), usageByClass.get(getClassKey(column))),
    );
  });
  const totals = [formatCores(milliCpu), formatBytes(memory), formatNumber(pods), formatNumber(violations)];
  return html`<tr ${renderFilterAttributes([group], usage)} ${renderSortAttributes(row)}><th scope="row" class="${violations > 0 && "violating"}">${formatGroupName(group)}</th>${totals.map((text) => html`<td class="total">${text}</td>`)}${raw(cells.join(""))}</tr>\n`;
}

function getCellState(resolutions: readonly Resolution[], name: string | null): CellState {
  const isUnrestricted = ({ governed, status: namespaceStatus }: Resolution) =>
    !governed && namespaceStatus !== "tenantMissing";
  if (resolutions.every(isUnrestricted)) return "unrestricted";
  const passing = resolutions.filter(
    (resolution) =>
      isUnrestricted(resolution) ||
      (resolution.governed && evaluateClassName(resolution, name).violations.length === 0),
  );
  if (passing.length === 0) return "denied";
  return passing.length === resolutions.length ? "allowed" : "partly";
}

function renderCell(state: CellState, usage: ClassUsage | undefined): Markup {
  const { mark, meaning } = CELL_STATES[state];
  if (usage === undefined) return html`<td class="${state}">${mark}</td>`;
  const { workloads, violations } = usage;
  if (violations === 0)
    return html`<td class="used" title="${meaning}">${state !== "denied" && mark} ${formatNumber(workloads)}</td>`;
  return html`<td class="violated" title="${formatNumber(violations)} of ${formatNumber(workloads)} workloads">✕ ${formatNumber(violations)}</td>`;
}
