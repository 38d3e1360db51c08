// Usage as one ClassQuota sees it: by item, and only for the resources that the item limits.
import { asObject, type QuotaItem, type QuotaSpec } from "@classgate/policy";
import { type Amounts, type AmountsJson, formatAmounts, parseAmounts, subtractAmounts } from "./amounts.ts";
import { matchesItem, type ObjectUsage } from "./usage.ts";

/** By `QuotaItem.id`. */
export type Charges = ReadonlyMap<string, Amounts>;
export type ChargesJson = Readonly<Record<string, AmountsJson>>;

const hardLimits = new WeakMap<QuotaItem, Amounts>();

export function getHardLimits(item: QuotaItem): Amounts {
  return hardLimits.getOrInsertComputed(item, () => parseAmounts(item.hard));
}

/**
 * Returns what `usage` adds to each item of `quota` that it matches, compared with the `previous` usage of the same
 * object. A resource that does not increase is omitted, and so is an item if none increases.
 */
export function getCharges({ items }: QuotaSpec, usage: ObjectUsage, previous?: ObjectUsage): Charges {
  const charges = new Map<string, Amounts>();
  for (const item of items.filter((each) => matchesItem(each, usage))) {
    const wasMatched = previous !== undefined && matchesItem(item, previous);
    const increase = [...(wasMatched ? subtractAmounts(usage.amounts, previous.amounts) : usage.amounts)].filter(
      ([, quantity]) => quantity > 0n,
    );
    const limited = increase.filter(([name]) => Object.hasOwn(item.hard, name));
    // An item of an invalid quota has no `hard`, and may be meant to limit any resource.
    const isCharged = (Object.keys(item.hard).length > 0 ? limited : increase).length > 0;
    if (isCharged) charges.set(item.id, new Map(limited));
  }
  return charges;
}

/** Returns `operands` merged by item, with `combine` for the amounts of one item. */
export function mergeCharges(operands: Iterable<Charges>, combine: (a: Amounts, b: Amounts) => Amounts): Charges {
  const merged = new Map<string, Amounts>();
  for (const charges of operands)
    for (const [id, amounts] of charges) merged.set(id, combine(merged.get(id) ?? new Map(), amounts));
  return merged;
}

export function parseCharges(json: unknown): Charges {
  return new Map(Object.entries(asObject(json)).map(([id, amounts]) => [id, parseAmounts(amounts)]));
}

export function formatCharges(charges: Charges): ChargesJson {
  return Object.fromEntries(Array.from(charges, ([id, amounts]) => [id, formatAmounts(amounts)]));
}
