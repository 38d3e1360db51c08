import { classPolicies, escapeUnprintable } from "@classgate/policy";
import { EXIT } from "../exit-codes.ts";
import type { InstallationFlags } from "../flags.ts";
import { readObjects } from "../manifests/objects.ts";
import { collectProblems, formatLocation } from "../manifests/problem.ts";
import { getDisplayPath } from "../manifests/sources.ts";
import { getColours } from "../terminal/colour.ts";
import { type DataFormat, formatCount, printData, printLines } from "../terminal/print.ts";
import { formatJunit } from "./junit.ts";
import { type CaseResult, runClassTest } from "./run.ts";

export interface TestFlags extends InstallationFlags {
  output: "text" | "junit" | DataFormat;
}

export async function main(paths: readonly string[], flags: TestFlags): Promise<void> {
  const cases = await collectProblems(async (report) => {
    const results: CaseResult[] = [];
    for (const path of paths) {
      // A document with a misspelt kind or group must fail validation, and not be skipped.
      const documents = (await readObjects([path], report)).filter(
        ({ group, kind, object }) => kind === "ClassTest" || (group === classPolicies.group && "cases" in object),
      );
      if (documents.length === 0) report({ file: getDisplayPath(path), message: "contains no ClassTest" });
      for (const document of documents) results.push(...(await runClassTest(document, flags, report)));
    }
    return results;
  });
  const { passed = [], failed = [], undecided = [] } = Object.groupBy(cases, ({ status }) => status);
  if (failed.length > 0) process.exitCode = EXIT.findings;
  else if (undecided.length > 0) process.exitCode = EXIT.undecided;

  if (flags.output === "junit") printLines([formatJunit(cases)]);
  else if (flags.output !== "text") printData({ cases }, flags.output);
  else {
    const counts = `${passed.length} passed, ${failed.length} failed${undecided.length > 0 ? `, ${undecided.length} undecided` : ""}`;
    printLines([...cases.flatMap(formatFailure), `Ran ${formatCount(cases.length, "case")}: ${counts}.`]);
  }
}

function formatFailure(result: CaseResult): string[] {
  const { name, status, messages } = result;
  if (status === "passed") return [];
  const { bold, red, magenta } = getColours();
  const label = (status === "failed" ? red : magenta)(status);
  return [
    `${bold(formatLocation(result))}: ${label}: ${escapeUnprintable(name)}`,
    ...messages.map((message) => `  ${escapeUnprintable(message)}`),
  ];
}
