import { escapeUnprintable } from "@classgate/policy";
import { formatTable } from "../terminal/table.ts";
import {
  formatBytes,
  formatClassName,
  formatCores,
  formatGroupName,
  formatNumber,
  formatQuotaColumns,
  formatScanSummary,
  formatWorkload,
} from "./format.ts";
import type { ClassConsumer, ClassTotal, ClassUsage, ScanReport, ScanViolation, UsageAmounts } from "./report.ts";

/** The row limit of each table in text output. */
const MAX_ROWS = 1000;

type TableRow = Record<string, string>;

/** Returns paragraphs. The totals follow the long tables, so that they stay visible in a terminal. */
export function describeScan(report: ScanReport, groupHeading: string): string[] {
  const { totals, usage, users = [], violations, quotas } = report;
  const toConsumerRow = (user: ClassConsumer) => ({
    namespace: user.namespace,
    workload: formatWorkload(user),
    uses: `${user.classKind}`,
  });
  return [
    ...formatKindTables(usage, ({ group }) => ({ [groupHeading]: formatGroupName(group) })),
    ...formatTruncated(users, (shown) => formatTable(shown.map(toConsumerRow))),
    ...formatTruncated(violations, (shown) => shown.map(describeViolation).join("\n")),
    ...formatTruncated(quotas, (shown) => formatTable(shown.map(formatQuotaColumns))),
    ...(totals.length > 0 ? ["Totals for each class:"] : []),
    ...formatKindTables(totals, ({ value, groups }) => ({
      ...(value !== undefined && { value: formatNumber(value) }),
      [`${groupHeading}s`]: formatNumber(groups),
    })),
    formatScanSummary(report),
  ];
}

/** Returns a table for each kind in `allRows`, with the columns from `getColumns` after the class name. */
function formatKindTables<T extends ClassUsage | ClassTotal>(
  allRows: readonly T[],
  getColumns: (row: T) => TableRow,
): string[] {
  return [...Map.groupBy(allRows, ({ classKind }) => classKind)].flatMap(([kind, rows]) => {
    const isClaimTable = rows.some(({ storage }) => storage > 0);
    const isPodTable = rows.some(({ pods, objects }) => pods > 0 || objects === 0);
    const toRow = (row: T) => ({
      [kind]: formatClassName(row.className),
      ...getColumns(row),
      ...formatAmountColumns(row, isClaimTable ? "claims" : isPodTable ? "pods" : "objects"),
      violations: formatNumber(row.violations),
    });
    return formatTruncated(rows, (shown) => formatTable(shown.map(toRow)));
  });
}

function formatAmountColumns(row: UsageAmounts, unit: "pods" | "claims" | "objects"): TableRow {
  const counts = {
    [unit]: formatNumber(unit === "pods" ? row.pods : row.objects),
    workloads: formatNumber(row.workloads),
  };
  if (unit === "pods") return { ...counts, cpu: formatCores(row.milliCpu), memory: formatBytes(row.memory) };
  return unit === "claims" ? { ...counts, storage: formatBytes(row.storage) } : counts;
}

function describeViolation(violation: ScanViolation): string {
  const { namespace, enforcement, message } = violation;
  return `${namespace}: ${formatWorkload(violation)} (${enforcement})\n  ${escapeUnprintable(message)}`;
}

function formatTruncated<T>(rows: readonly T[], describe: (shown: readonly T[]) => string): string[] {
  if (rows.length === 0) return [];
  const omittedCount = rows.length - MAX_ROWS;
  return [
    describe(rows.slice(0, MAX_ROWS)) +
      (omittedCount > 0 ? `\nAnd ${formatNumber(omittedCount)} more, which -o json lists.` : ""),
  ];
}
