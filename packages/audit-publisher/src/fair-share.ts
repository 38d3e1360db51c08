export interface OwnedItem {
  /** The owner's subject token. */
  readonly holder: string;
  readonly bytes: number;
}

/**
 * Trims `queue` to `capacityBytes` by max-min fairness: every owner may keep the same number of bytes, and keeps its
 * oldest items.
 */
export function trimToFairShare<T extends OwnedItem>(
  queue: readonly T[],
  capacityBytes: number,
): { kept: T[]; dropped: T[] } {
  const bytesByOwner = new Map<string, number>();
  for (const { holder, bytes } of queue) bytesByOwner.set(holder, (bytesByOwner.get(holder) ?? 0) + bytes);
  const share = computeFairShare([...bytesByOwner.values()], capacityBytes);

  bytesByOwner.clear();
  const kept: T[] = [];
  const dropped: T[] = [];
  for (const item of queue) {
    const total = (bytesByOwner.get(item.holder) ?? 0) + item.bytes;
    bytesByOwner.set(item.holder, total);
    (total <= share ? kept : dropped).push(item);
  }
  return { kept, dropped };
}

/** Returns the largest per-item limit under which `amounts` sum to at most `capacityBytes`. */
export function computeFairShare(amounts: readonly number[], capacityBytes: number): number {
  let remaining = capacityBytes;
  for (const [index, amount] of amounts.toSorted((a, b) => a - b).entries()) {
    const share = remaining / (amounts.length - index);
    if (amount > share) return share;
    remaining -= amount;
  }
  return Number.POSITIVE_INFINITY;
}
