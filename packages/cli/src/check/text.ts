import { escapeUnprintable } from "@classgate/policy";
import { formatLocation } from "../manifests/problem.ts";
import type { Colours } from "../terminal/colour.ts";
import { formatCount } from "../terminal/print.ts";
import { type CheckFinding, type CheckResult, countFindings, type FindingType } from "./findings.ts";

const STYLES = {
  invalid: "red",
  violation: "red",
  undecided: "magenta",
  warning: "yellow",
  default: "cyan",
  skipped: "dim",
} as const satisfies Record<FindingType, keyof Colours>;

/** Formats `finding` as one line, in the form that editors and CI logs turn into a link. */
export function describeFinding(finding: CheckFinding, colours: Colours): string {
  const { type, object, message } = finding;
  const subject = object ? `${object.kind} ${object.namespace ? `${object.namespace}/` : ""}${object.name}: ` : "";
  const label = colours[STYLES[type]](type === "invalid" ? "error" : type);
  return `${colours.bold(formatLocation(finding))}: ${label}: ${escapeUnprintable(subject + message)}`;
}

export function formatSummary(result: CheckResult): string {
  const others = [
    ["undecided", "undecided", "undecided"],
    ["warning", "warning", "warnings"],
    ["default", "default", "defaults"],
    ["invalid", "error in the input", "errors in the input"],
  ] as const;
  const counts = [
    formatCount(countFindings(result, "violation"), "violation"),
    ...others.flatMap(([type, singular, plural]) =>
      countFindings(result, type) > 0 ? formatCount(countFindings(result, type), singular, plural) : [],
    ),
  ];
  const skipped = result.skipped > 0 ? ` Skipped ${formatCount(result.skipped, "object")} that no rule governs.` : "";
  return `Checked ${formatCount(result.checked, "object")}: ${counts.join(", ")}.${skipped}`;
}
