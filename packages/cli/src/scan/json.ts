import type { ScanReport } from "./report.ts";

/** Yields `report` as JSON, one item per line. As one string, 100,000 violations would double the memory that a scan takes. */
export function* renderJson(report: ScanReport): Generator<string> {
  let separator = "{";
  for (const [key, value] of Object.entries(report)) {
    if (value === undefined) continue;
    yield `${separator}\n  "${key}": `;
    separator = ",";
    if (!Array.isArray(value) || value.length === 0) {
      yield JSON.stringify(value);
      continue;
    }
    for (const [index, item] of value.entries()) yield `${index === 0 ? "[" : ","}\n    ${JSON.stringify(item)}`;
    yield "\n  ]";
  }
  yield "\n}\n";
}
