export function formatMarkdownTable(header: readonly string[], rows: readonly (readonly string[])[]): string {
  const formatRow = (cells: readonly string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [formatRow(header), `|${"---|".repeat(header.length)}`, ...rows.map(formatRow)].join("\n");
}

export function formatCode(text: string): string {
  return `\`${text}\``;
}

export function formatCodeList(items: readonly string[]): string {
  return items.map(formatCode).join(", ");
}

/** Returns the shorter description of `subset`: its own items, or the items of `all` that it lacks. */
export function formatSubset(subset: readonly string[], all: readonly string[]): string {
  const missing = all.filter((item) => !subset.includes(item));
  if (missing.length === 0) return "All";
  return missing.length < subset.length ? `All but ${formatCodeList(missing)}` : formatCodeList(subset);
}
