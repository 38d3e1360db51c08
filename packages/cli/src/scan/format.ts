// Formatting of names and quantities, shared by the text and HTML output.
import { escapeUnprintable, MAX_NAME_LENGTH } from "@classgate/policy";
import { formatCount } from "../terminal/print.ts";
import type { QuotaUsage, ScanReport, WorkloadName } from "./report.ts";

const decimal = new Intl.NumberFormat("en-US", { maximumFractionDigits: 3 });
const rounded = new Intl.NumberFormat("en-US", { maximumFractionDigits: 1 });
const UNITS = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

export function formatGroupName(group: string | null): string {
  return group === null ? "(no group)" : formatName(group);
}

export function formatClassName(className: string | null): string {
  return className === null ? "(no class)" : formatName(className);
}

export function formatWorkload({ kind, name }: WorkloadName): string {
  return `${formatName(kind)}/${formatName(name)}`;
}

/** Escapes and truncates `name`, since a name from an annotation can be arbitrarily long. */
export function formatName(name: string): string {
  return name === ""
    ? '""'
    : escapeUnprintable(name.length > MAX_NAME_LENGTH ? `${name.slice(0, MAX_NAME_LENGTH)}...` : name);
}

export function formatNumber(value: number): string {
  return decimal.format(value);
}

export function formatUtcMinute(time: number | string): string {
  return new Date(time).toISOString().replace(/T(.{5}).*/, " $1 UTC");
}

export function formatCores(milliCpu: number): string {
  return formatNumber(milliCpu / 1000);
}

export function formatBytes(amount: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(amount, 1)) / 10), UNITS.length - 1);
  return rounded.format(amount / 1024 ** power) + UNITS[power];
}

export function formatQuotaColumns(row: QuotaUsage) {
  const { quota, groupBy, quotaGroup, description, resource, used, hard, percentUsed } = row;
  return {
    group: groupBy === null ? "(shared)" : formatGroupName(quotaGroup || null),
    quota,
    classes: escapeUnprintable(description),
    resource: escapeUnprintable(resource),
    used,
    limit: hard,
    full: percentUsed === null ? "over" : `${formatNumber(percentUsed)}%`,
  };
}

export function formatScanSummary({ examined, namespaces, violations }: ScanReport): string {
  const violationText = violations.length > 0 ? formatCount(violations.length, "violation") : "no violations";
  return `Scanned ${formatCount(examined, "object")} in ${formatCount(namespaces, "namespace")}: ${violationText}.`;
}
