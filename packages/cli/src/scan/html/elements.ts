// Markup that several sections share.
import { html } from "hono/html";
import { formatNumber } from "../format.ts";
import type { Markup } from "./page-data.ts";

/** Yields a section. If the filter hides every item in `content`, a notice replaces it. */
export function* renderSection(id: string, title: string, content: Iterable<Markup | "">): Generator<Markup | ""> {
  yield html`<section id="${id}"><h2>${title}</h2><div data-collapsible>`;
  yield* content;
  yield html`</div><p class="no-match">No match.</p></section>\n`;
}

/** Yields a table that scrolls inside the page. `label` is its accessible name. */
export function* renderTable(label: string, headings: readonly string[], rows: Iterable<Markup>): Generator<Markup> {
  yield html`<div class="scroll" tabindex="0" role="region" aria-label="${label}"><table class="list"><thead>
<tr>${headings.map((text) => html`<th scope="col">${text}</th>`)}</tr></thead><tbody>`;
  yield* rows;
  yield html`</tbody></table></div>`;
}

export function renderCells(texts: readonly string[]): Markup[] {
  return texts.map((text) => html`<td>${text}</td>`);
}

/** Returns a notice if `total` exceeds `displayedCount`. Lists are truncated to bound the page's load time. */
export function renderTruncationNotice(total: number, displayedCount: number, noun: string): Markup | "" {
  if (total <= displayedCount) return "";
  return html`<p class="faint">${formatNumber(total - displayedCount)} more ${noun} are omitted. <code>classgate scan -o json</code> lists them all.</p>`;
}
