import { hasMoreValuesThan, type Path } from "@classgate/policy";
import { loadAll, YAMLException } from "js-yaml";
import type { ReportProblem } from "./problem.ts";
import { kubectlSchema } from "./schema.ts";
import { findLine, type SourceNode, SourceTreeBuilder } from "./source-tree.ts";
import type { SourceFile } from "./sources.ts";

/** The text of one document. */
export interface Section extends SourceFile {
  firstLine: number;
}

export interface Document {
  value: unknown;
  getLine(path: Path): number;
}

const YAML_SEPARATOR = /(?<=^|\n)\uFEFF?---[ \t]*(?:#[^\n]*)?(?:\n|$)/g;
// Between JSON objects that follow one another, as jq writes them. Nothing inside one can look like this.
const JSON_SEPARATOR = /(?<=\})[ \t]*\n\s*(?=\{)/g;
const MAX_VALUES_PER_CHARACTER = 20;
const MAX_DEPTH = 100;
/** A parsed document with line numbers uses about 12 times its length in memory. Applies to each List item. */
const MAX_DOCUMENT_LENGTH = 128 << 20;
const TOO_LONG_MESSAGE = `the document exceeds ${MAX_DOCUMENT_LENGTH >> 20} MiB: split it into several`;
const LIST_START = /^.{0,4096}?\bitems"?:/s;
const HINTS: readonly [RegExp, string][] = [
  [/^<{7} /m, "the file has merge conflict markers"],
  [/^```/m, "remove Markdown's ``` fences"],
  [
    /\{\{-? *(?:[.$]|if |include |range |with |define |\/\*)/,
    "if this is a Helm template, check the output of `helm template` instead",
  ],
  [/\u00a0/, "the text contains no-break spaces"],
  [/^[ \t]*\/[/*]/m, "YAML and JSON have no comments that start with /"],
  [/[[,] *-[,\]]/, "inside [ ], put a lone - in quotes"],
];

class DocumentTooLongError extends Error {}

/** Splits a file into documents before parsing, as kubectl does, so that one at a time is in memory. */
export function* splitSections({ file, text: rawText }: SourceFile): Generator<Section> {
  const text = rawText.includes("\r") ? rawText.replace(/\r\n?/g, "\n") : rawText;
  const isJson = /^\s*\{/.test(text) && !text.includes("\n---");
  let start = 0;
  let firstLine = 1;
  for (const { index, 0: separator } of text.matchAll(isJson ? JSON_SEPARATOR : YAML_SEPARATOR)) {
    if (index > start) yield { file, text: text.slice(start, index), firstLine };
    const next = index + separator.length;
    for (
      let newlineIndex = text.indexOf("\n", start);
      newlineIndex !== -1 && newlineIndex < next;
      newlineIndex = text.indexOf("\n", newlineIndex + 1)
    )
      firstLine++;
    start = next;
  }
  if (start < text.length) yield { file, text: text.slice(start), firstLine };
}

/**
 * Calls `visit` for each document in a section, and before a List for each item streamed from it. A section has several
 * documents only with markers that kubectl does not split at, such as `...`.
 */
export function parseSection(
  { file, text, firstLine }: Section,
  report: ReportProblem,
  visit: (document: Document) => void,
): void {
  const reportError = (message: string, line = 0): void => report({ file, line: firstLine + line, message });
  const visitNode = (node: SourceNode): void =>
    visit({ value: node.value, getLine: (path) => firstLine + findLine(node, path) });
  if (text.length > MAX_DOCUMENT_LENGTH && !LIST_START.test(text)) {
    reportError(TOO_LONG_MESSAGE);
    return;
  }
  const treeBuilder = new SourceTreeBuilder(visitNode);
  const listener: typeof treeBuilder.handleEvent = (event, state) => {
    if (state.position - treeBuilder.emittedOffset > MAX_DOCUMENT_LENGTH) throw new DocumentTooLongError();
    treeBuilder.handleEvent(event, state);
  };
  const maxValues = MAX_VALUES_PER_CHARACTER * text.length;
  // With `json`, the last of two equal keys wins, as in kubectl.
  const options = { schema: kubectlSchema, json: true, maxDepth: MAX_DEPTH, maxTotalMergeKeys: maxValues };
  try {
    loadAll(text, null, { ...options, listener });
  } catch (error) {
    if (error instanceof DocumentTooLongError) {
      reportError(TOO_LONG_MESSAGE);
      return;
    }
    if (!(error instanceof YAMLException)) throw error;
    const lines = text.trimEnd().split("\n");
    const line = Math.min(error.mark.line, lines.length - 1);
    reportError(`is not valid YAML or JSON: ${error.reason}${getSyntaxHint(lines, line)}`, line);
    return;
  }
  const values = treeBuilder.documents.map(({ value }) => value);
  if (treeBuilder.hasAnchors && hasMoreValuesThan(values, maxValues)) {
    reportError(`its aliases are cyclic, or expand to over ${MAX_VALUES_PER_CHARACTER} values for each character`);
  } else treeBuilder.documents.forEach(visitNode);
}

/** Returns a likely cause. The parser often fails several lines later, and reports only the expected token. */
function getSyntaxHint(lines: readonly string[], line: number): string {
  const parsedText = lines.slice(0, line + 1).join("\n");
  const [, advice] = HINTS.find(([pattern]) => pattern.test(parsedText)) ?? [];
  return advice === undefined ? "" : `; ${advice}`;
}
