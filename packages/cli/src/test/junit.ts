import { escapeUnprintable } from "@classgate/policy";
import { html } from "hono/html";
import type { CaseResult } from "./run.ts";

const ELEMENTS = { failed: "failure", undecided: "error" } as const;

/** Returns `results` as JUnit XML, with one suite for each file. */
export function formatJunit(results: readonly CaseResult[]): string {
  const suites = Array.from(
    Map.groupBy(results, ({ file }) => file),
    ([file, cases]) =>
      [
        `  <testsuite name="${escapeXml(file)}" ${formatCounts(cases)}>`,
        ...cases.map(formatCase),
        "  </testsuite>",
      ].join("\n"),
  );
  const root = `<testsuites name="classgate" ${formatCounts(results)}>`;
  return ['<?xml version="1.0" encoding="UTF-8"?>', root, ...suites, "</testsuites>"].join("\n");
}

function formatCounts(results: readonly CaseResult[]): string {
  const { failed = [], undecided = [] } = Object.groupBy(results, ({ status }) => status);
  return `tests="${results.length}" failures="${failed.length}" errors="${undecided.length}"`;
}

function formatCase({ name, file, line = 1, status, messages }: CaseResult): string {
  const start = `    <testcase name="${escapeXml(name)}" classname="${escapeXml(file)}" file="${escapeXml(file)}" line="${line}"`;
  if (status === "passed") return `${start}/>`;
  const element = ELEMENTS[status];
  const lines = messages.map(escapeXml);
  return `${start}><${element} message="${lines[0]}">${lines.join("\n")}</${element}></testcase>`;
}

/** XML 1.0 cannot represent control characters, not even as references. */
function escapeXml(text: string): string {
  return String(html`${escapeUnprintable(text)}`);
}
