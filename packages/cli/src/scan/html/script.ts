// These functions run in the browser, from their source text, so they must not reference other declarations.

/** The part of the DOM that is used. Its real types would become visible to every service. */
interface Element {
  readonly dataset: Record<string, string | undefined>;
  readonly selectedOptions: readonly [Element];
  readonly parentElement: Element;
  readonly children: Iterable<Element>;
  readonly style: { width: string; setProperty(name: string, value: string): void };
  value: string;
  hidden: boolean;
  colSpan: number;
  textContent: string;
  append(child: Element): void;
  addEventListener(type: string, listener: () => void): void;
  querySelector(selector: string): Element;
  querySelectorAll(selector: string): Iterable<Element>;
}

declare const document: Element;

/**
 * Hides each `[data-words]` item that does not match the filter, and each `[data-collapsible]` container with no
 * match. `data-groups` and `data-classes` have one exact value per line.
 */
export function installFilter(): void {
  const selectAll = (selector: string, root = document) => [...root.querySelectorAll(selector)];
  const groupSelect = document.querySelector("#group");
  const classSelect = document.querySelector("#class");
  const searchInput = document.querySelector("#search");
  const status = document.querySelector("#status");
  const hasValue = (lines: string | undefined, value: string) => value === "" || !!lines?.split("\n").includes(value);

  function filterColumns(table: Element): void {
    const isHidden = selectAll("[data-class]", table).map(({ dataset }) => !hasValue(dataset.class, classSelect.value));
    const [kindRow, ...rows] = selectAll("tr", table) as [Element, ...Element[]];
    for (const { children } of rows) {
      for (const [index, cell] of [...children].slice(-isHidden.length).entries()) cell.hidden = !!isHidden[index];
    }
    for (const cell of selectAll("[data-classes]", kindRow)) {
      cell.hidden = !hasValue(cell.dataset.classes, classSelect.value);
      cell.colSpan = classSelect.value === "" ? Number(cell.dataset.span) : 1;
    }
    table.parentElement.hidden = isHidden.length > 0 && isHidden.every(Boolean);
  }

  function formatMatchCount(items: Element[], noun: string): string {
    const matchCount = items.filter(({ hidden }) => !hidden).length;
    return `${matchCount.toLocaleString("en-US")} of ${items.length.toLocaleString("en-US")} ${noun}`;
  }

  function filterRows(): void {
    const words = searchInput.value.toLowerCase().split(/\s+/).filter(Boolean);
    const terms = [
      groupSelect.value && `group ${groupSelect.value}`,
      classSelect.value && classSelect.selectedOptions[0].dataset.label,
      words.length > 0 && `text "${searchInput.value.trim()}"`,
    ].filter(Boolean);
    const isFiltered = terms.length > 0;
    for (const item of selectAll("[data-words]")) {
      const { groups, classes, words: text = "" } = item.dataset;
      item.hidden =
        !hasValue(groups, groupSelect.value) ||
        !hasValue(classes, classSelect.value) ||
        !words.every((word) => text.toLowerCase().includes(word));
    }
    for (const container of selectAll("[data-collapsible]")) {
      container.hidden = isFiltered && container.querySelector("[data-words]:not([hidden])") === null;
    }
    const groupCount = formatMatchCount(selectAll("#grid .scroll:first-of-type [data-words]"), "groups");
    const violationCount = formatMatchCount(selectAll("#violations [data-words]"), "violations");
    status.textContent = isFiltered ? `Filtered by ${terms.join(", ")}: ${groupCount}, ${violationCount}.` : "";
    // The footer of each printed page shows this string.
    document.querySelector("html").style.setProperty("--status", JSON.stringify(status.textContent));
  }

  const filterTables = () => selectAll("#grid table").forEach(filterColumns);
  classSelect.addEventListener("input", filterTables);
  for (const control of [groupSelect, classSelect, searchInput]) control.addEventListener("input", filterRows);
  document.querySelector("#clear").addEventListener("click", () => {
    for (const control of [groupSelect, classSelect, searchInput]) control.value = "";
    filterTables();
    filterRows();
  });
}

/** Orders the children of each `[data-sortable]` list, and scales each bar, by the data attribute that is selected. */
export function installSorting(): void {
  const select = document.querySelector("#sort");
  select.addEventListener("input", () => {
    const getAmount = ({ dataset }: Element) => Number(dataset[select.value]);
    const compareItems = (a: Element, b: Element) =>
      getAmount(b) - getAmount(a) || ((a.dataset.groups ?? "") < (b.dataset.groups ?? "") ? -1 : 1);
    for (const list of document.querySelectorAll("[data-sortable]")) {
      for (const item of [...list.children].sort(compareItems)) list.append(item);
    }
    const bars = [...document.querySelectorAll(".bar")];
    const maxAmount = Math.max(1, ...bars.map(getAmount));
    for (const bar of bars) bar.style.width = `${(100 * getAmount(bar)) / maxAmount}%`;
    document.querySelector("#sort-label").textContent = select.selectedOptions[0].textContent;
  });
}
