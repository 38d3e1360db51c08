import { html } from "hono/html";
import { compareNames, getGroupName } from "../context.ts";
import { formatClassName, formatGroupName } from "../format.ts";
import { getClassFilterValue, SORT_KEYS } from "./attributes.ts";
import { type DisplayedClass, listDisplayedClasses, type Markup, type PageData } from "./page-data.ts";

/** Returns the filter and sort controls, and the status line that describes the filter. */
export function renderToolbar(pageData: PageData): Markup {
  const groups = new Set(pageData.namespaces.map((namespace) => getGroupName(pageData.scanContext, namespace)));
  const groupOptions = [...groups].sort(compareNames).map((group) => html`<option>${formatGroupName(group)}</option>`);
  const classOptions = Array.from(
    Map.groupBy(listDisplayedClasses(pageData), ({ classKind }) => classKind),
    ([kind, classes]) => html`<optgroup label="${kind}">${classes.map(renderClassOption)}</optgroup>`,
  );
  const sortOptions = Object.entries(SORT_KEYS).map(([key, label]) => html`<option value="${key}">${label}</option>`);
  // Without autocomplete="off", a reload restores the controls' values and not their effect.
  return html`<search><div class="controls">
<label>Group <select id="group" autocomplete="off"><option value="">All</option>${groupOptions}</select></label>
<label>Class <select id="class" autocomplete="off"><option value="">All</option>${classOptions}</select></label>
<label>Search <input id="search" type="search" placeholder="Any name" autocomplete="off"></label>
<label>Sort by <select id="sort" autocomplete="off">${sortOptions}</select></label>
<button id="clear" type="button">Clear filter</button></div><p id="status" role="status"></p></search>`;
}

function renderClassOption(displayed: DisplayedClass): Markup {
  const name = formatClassName(displayed.className);
  return html`<option value="${getClassFilterValue(displayed)}" data-label="${displayed.classKind} ${name}">${name}</option>`;
}
