// Label selectors as lists of terms, and an index that finds those which match a set of labels.
import { type LabelRequirement, type LabelSelector, type Labels, matchesLabelSelector } from "./selector.ts";

export type SelectorTerms = readonly LabelRequirement[];

export interface HasSelectorTerms {
  readonly terms: SelectorTerms;
}

export function toTerms({ matchLabels = {}, matchExpressions = [] }: LabelSelector = {}): SelectorTerms {
  const labels = Object.entries(matchLabels).map(([key, value]) => ({ key, operator: "In" as const, values: [value] }));
  return [...labels, ...matchExpressions];
}

/** Returns the distinct label keys that `selector` reads. */
export function listSelectorKeys(selector: LabelSelector | undefined): string[] {
  return [...new Set(toTerms(selector).map(({ key }) => key))];
}

/** True if only an object with the label can meet the term. */
export function requiresLabel({ operator }: LabelRequirement): boolean {
  return operator === "In" || operator === "Exists";
}

/** Returns a function that picks the `In` term whose key has the most distinct values among `items`. */
export function createTermPicker(
  items: readonly HasSelectorTerms[],
): (item: HasSelectorTerms) => LabelRequirement | undefined {
  const valuesByKey = new Map<string, Set<string>>();
  const listInTerms = ({ terms }: HasSelectorTerms) => terms.filter(({ operator }) => operator === "In");
  for (const { key, values = [] } of items.flatMap(listInTerms))
    valuesByKey.getOrInsertComputed(key, () => new Set()).add(values[0] ?? "");
  const countValues = ({ key }: LabelRequirement): number => valuesByKey.get(key)?.size ?? 0;
  return (item) => listInTerms(item).sort((a, b) => countValues(b) - countValues(a))[0];
}

/** Finds the items that select a set of labels, without evaluating those that require a label which is absent. */
export class SelectorIndex<T extends HasSelectorTerms> {
  /** The number of selectors evaluated so far. */
  matchCount = 0;
  /** By label key and value. The value `undefined` matches any value. */
  readonly #byLabel = new Map<string, Map<string | undefined, Candidate<T>[]>>();
  readonly #unindexed: Candidate<T>[] = [];

  constructor(items: readonly T[]) {
    const pickTerm = createTermPicker(items);
    for (const item of items) {
      const term = pickTerm(item) ?? item.terms.find(requiresLabel);
      const candidate = { item, matchExpressions: item.terms.filter((other) => other !== term) };
      if (!term) this.#unindexed.push(candidate);
      else {
        const byValue = this.#byLabel.getOrInsertComputed(term.key, () => new Map());
        for (const value of new Set(term.values ?? [undefined])) byValue.getOrInsert(value, []).push(candidate);
      }
    }
  }

  /** Returns the items that select `labels`, in no particular order. It stops once it has `maxCount`. */
  find(labels: Labels, maxCount = Number.POSITIVE_INFINITY): T[] {
    const found: T[] = [];
    const collect = (candidates: readonly Candidate<T>[] = []): void => {
      for (const candidate of candidates) {
        if (found.length >= maxCount) return;
        this.matchCount++;
        if (matchesLabelSelector(candidate, labels)) found.push(candidate.item);
      }
    };
    collect(this.#unindexed);
    for (const key of Object.keys(labels)) {
      const byValue = this.#byLabel.get(key);
      if (byValue) for (const value of [undefined, labels[key]]) collect(byValue.get(value));
    }
    return found;
  }
}

/** An item with the terms that the index does not check. */
interface Candidate<T> {
  readonly item: T;
  readonly matchExpressions: SelectorTerms;
}
