import columnify from "columnify";

/** Formats `rows` as kubectl does, with their keys as uppercase headers. Pass user input through `escapeUnprintable` first. */
export function formatTable(rows: readonly Record<string, string>[]): string {
  return columnify([...rows], { columnSplitter: "   " }).replace(/ +$/gm, "");
}
