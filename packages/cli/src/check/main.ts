import { getColours } from "../terminal/colour.ts";
import { printData, printLines } from "../terminal/print.ts";
import { ProgressLine } from "../terminal/progress.ts";
import { type CheckOptions, checkManifests } from "./check.ts";
import { getExitCode } from "./findings.ts";
import { toSarif } from "./sarif.ts";
import { describeFinding, formatSummary } from "./text.ts";

export interface CheckFlags extends CheckOptions {
  output: "text" | "json" | "yaml" | "sarif";
}

export async function main(paths: readonly string[], flags: CheckFlags): Promise<void> {
  if (paths.includes("-") && flags.policy?.includes("-")) {
    throw new Error("standard input can supply the manifests or the policy, not both: put both in the manifests");
  }
  const progress = new ProgressLine();
  const result = await checkManifests(paths, flags, progress);
  progress.clear();
  process.exitCode = getExitCode(result, flags.strict);

  const errors = result.findings.filter(({ type }) => type === "invalid");
  const errorColours = getColours(process.stderr);
  printLines(
    errors.map((finding) => describeFinding(finding, errorColours)),
    process.stderr,
  );

  if (flags.output === "sarif") printData(toSarif(result), "json");
  else if (flags.output !== "text") printData(result, flags.output);
  else {
    const styles = getColours();
    const others = result.findings.filter(({ type }) => type !== "invalid");
    printLines([...others.map((finding) => describeFinding(finding, styles)), formatSummary(result)]);
  }
}
