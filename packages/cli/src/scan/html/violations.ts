import { escapeUnprintable } from "@classgate/policy";
import { html } from "hono/html";
import { formatClassName, formatGroupName, formatWorkload } from "../format.ts";
import type { ScanViolation } from "../report.ts";
import { renderFilterAttributes } from "./attributes.ts";
import { renderCells, renderTable, renderTruncationNotice } from "./elements.ts";
import type { Markup } from "./page-data.ts";

const MAX_VIOLATIONS = 10_000;
const HEADINGS = ["Group", "Namespace", "Workload", "Class", "Enforcement", "Reason"];

export function* renderViolations(violations: readonly ScanViolation[]): Generator<Markup | ""> {
  if (violations.length === 0) return yield html`<p class="faint">No violations.</p>`;
  yield* renderTable("Violations", HEADINGS, violations.values().take(MAX_VIOLATIONS).map(renderViolation));
  yield renderTruncationNotice(violations.length, MAX_VIOLATIONS, "violations");
}

function renderViolation(violation: ScanViolation): Markup {
  const { group, namespace, classKind, className, enforcement, message } = violation;
  const workload = formatWorkload(violation);
  const classes = classKind === null ? [] : [{ classKind, className }];
  // The message suggests other classes, which the filter must not match.
  const attributes = renderFilterAttributes([group], classes, [namespace, workload, enforcement]);
  const classText = classKind === null ? "(any class)" : formatClassName(className);
  const texts = [formatGroupName(group), namespace, workload, classText, enforcement, escapeUnprintable(message)];
  return html`<tr ${attributes}>${renderCells(texts)}</tr>\n`;
}
