// Combines the selectors of several rules.
import { createTermPicker, type HasSelectorTerms, requiresLabel, type SelectorTerms } from "@classgate/policy";
import { routeLimits } from "./limits.ts";
import { createYield } from "./time-slice.ts";

/** Returns the terms that every one of `items` has, with `In` widened to `Exists`. */
export function findCommonTerms(items: readonly HasSelectorTerms[]): SelectorTerms {
  const requires = ({ terms }: HasSelectorTerms, key: string): boolean =>
    terms.some((term) => term.key === key && requiresLabel(term));
  const keys = new Set(items[0]?.terms.map(({ key }) => key));
  return [...keys].flatMap((key) => (items.every((item) => requires(item, key)) ? { key, operator: "Exists" } : []));
}

export interface MergedGroup<T> extends HasSelectorTerms {
  /** Identifies the group. It does not change when a member joins or leaves. */
  readonly key: string;
  readonly members: [T, ...T[]];
}

/** Merges the `items` that have an equal `getKey` and differ only in the values of one `In` term. Keeps their order. */
export async function mergeSelectors<T extends HasSelectorTerms>(
  items: readonly T[],
  getKey: (item: T) => string,
): Promise<MergedGroup<T>[]> {
  const yieldIfDue = createYield();
  const pickTerm = createTermPicker(items);
  const groups: MergedGroup<T>[] = [];
  const openGroups = new Map<string, { members: T[]; values: string[]; bytes: number; index: number }>();
  for (const item of items) {
    await yieldIfDue();
    const term = pickTerm(item);
    const otherTerms = item.terms.filter((other) => other !== term);
    const key = JSON.stringify([getKey(item), term?.key, otherTerms]);
    const bytes = JSON.stringify(term?.values ?? "").length;
    const open = openGroups.get(key);
    if (open && open.bytes + bytes <= routeLimits.mergedTermBytes) {
      open.members.push(item);
      open.values.push(...(term?.values ?? []));
      open.bytes += bytes;
      continue;
    }
    const [members, values, index]: [[T], string[], number] = [
      [item],
      [...(term?.values ?? [])],
      (open?.index ?? 0) + 1,
    ];
    openGroups.set(key, { members, values, bytes, index });
    groups.push({ key: key + index, members, terms: term ? [{ ...term, values }, ...otherTerms] : otherTerms });
  }
  return groups;
}
