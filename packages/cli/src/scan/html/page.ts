// A self-contained HTML file. Only filtering and sorting need JavaScript.
import { createHash } from "node:crypto";
import { html, raw } from "hono/html";
import { formatName, formatScanSummary, formatUtcMinute } from "../format.ts";
import { SORT_KEYS } from "./attributes.ts";
import { renderSection } from "./elements.ts";
import { renderGrid } from "./grid.ts";
import type { PageData } from "./page-data.ts";
import { renderPreemptions } from "./preemptions.ts";
import { renderPriorities } from "./priorities.ts";
import { renderQuotas } from "./quotas.ts";
import { installFilter, installSorting } from "./script.ts";
import { style } from "./style.ts";
import { renderToolbar } from "./toolbar.ts";
import { renderViolations } from "./violations.ts";

/** Yields the HTML report in chunks. */
export function* renderPage(pageData: PageData): Generator<string> {
  const { scanContext, report, classFilter } = pageData;
  const script = `(${installFilter})();(${installSorting})()`;
  const hash = createHash("sha256").update(script).digest("base64");
  const title = classFilter === undefined ? "Who uses which class" : `Who uses ${formatName(classFilter)}`;
  const opening = html`<!doctype html><html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${hash}'">
<meta name="viewport" content="width=device-width, initial-scale=1"><title>${title}</title><style>${raw(style)}</style></head>
<body><header><h1>${title}</h1><p class="faint">${formatScanSummary(report)} Groups are the values of the label
<code>${report.groupBy}</code>, sorted by <span id="sort-label">${SORT_KEYS.cpu}</span>. Classgate, ${formatUtcMinute(scanContext.now)}.</p></header>
${renderToolbar(pageData)}<main>`;
  const closing = html`</main><script>${raw(script)}</script></body></html>\n`;
  for (const part of [
    [opening],
    renderSection("priorities", "Priority classes", renderPriorities(pageData)),
    report.preemptions ? renderSection("preemptions", "Who preempted whom", renderPreemptions(report.preemptions)) : [],
    report.quotas.length > 0 ? renderSection("quotas", "Quota usage", renderQuotas(report.quotas)) : [],
    renderSection("grid", "Groups and classes", renderGrid(pageData)),
    renderSection("violations", "Violations", renderViolations(report.violations)),
    [closing],
  ]) {
    for (const markup of part) yield String(markup);
  }
}
