import { escapeUnprintable, formatTruncatedList } from "@classgate/policy";
import { dump } from "js-yaml";
import { dumpSchema } from "../manifests/schema.ts";

export type DataFormat = "json" | "yaml";

export function printLines(lines: readonly string[], stream: NodeJS.WriteStream = process.stdout): void {
  if (lines.length > 0) stream.write(`${lines.join("\n")}\n`);
}

export function printData(value: unknown, format: DataFormat): void {
  if (format === "json") printLines([JSON.stringify(value, null, 2)]);
  else process.stdout.write(toYaml(value));
}

export function toYaml(value: unknown): string {
  return dump(value, { schema: dumpSchema, noRefs: true, lineWidth: -1, skipInvalid: true });
}

/** Writes `text` to standard error, so that standard output stays parseable. */
export function printWarning(text: string): void {
  process.stderr.write(`warning: ${escapeUnprintable(text)}\n`);
}

/** Returns `number` with its noun, such as "1 object" and "1,200 objects". */
export function formatCount(number: number, singular: string, plural = `${singular}s`): string {
  // Not toLocaleString, which takes longer to load than a small check takes to run.
  return `${String(number).replace(/\B(?=(\d{3})+$)/g, ",")} ${number === 1 ? singular : plural}`;
}

const MAX_LISTED_NAMES = 10;

/** Returns the first `MAX_LISTED_NAMES` of `names`, and the count of the rest. */
export function formatNames(names: readonly string[]): string {
  return escapeUnprintable(formatTruncatedList(names, MAX_LISTED_NAMES));
}
