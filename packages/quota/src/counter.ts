import { type ClassQuotaEntry, getQuotaGroup, type Labels, type Quantity } from "@classgate/policy";
import { type Charges, getHardLimits } from "./charges.ts";
import { matchesItem, type ObjectUsage } from "./usage.ts";

export interface GroupUsage {
  readonly namespaceCount: number;
  /** It has every resource that an item limits, even if none of it is used. */
  readonly used: Charges;
}

/** `reservationKey` is set if the cause is an object that admission may have reserved under that key. */
export type GroupListener = (quotaName: string, group: string, reservationKey?: string) => void;

interface GroupTotals {
  namespaceCount: number;
  readonly used: Map<string, Map<string, Quantity>>;
}

interface QuotaTotals {
  readonly quota: ClassQuotaEntry;
  readonly groups: Map<string, GroupTotals>;
}

/** Sums the usage of objects for each quota and group. Quotas, namespaces and objects can change in any order. */
export class UsageCounter {
  readonly #excludedNamespaces: readonly string[];
  readonly #onChange: GroupListener;
  readonly #totalsByQuota = new Map<string, QuotaTotals>();
  readonly #labelsByNamespace = new Map<string, Labels>();
  /** By namespace: the number of objects with each usage. */
  readonly #objectCounts = new Map<string, Map<ObjectUsage, number>>();

  /** `onChange` is called for each group that appears, disappears or may have a different usage. */
  constructor(excludedNamespaces: readonly string[], onChange: GroupListener = () => {}) {
    this.#excludedNamespaces = excludedNamespaces;
    this.#onChange = onChange;
  }

  getQuota(name: string): ClassQuotaEntry | undefined {
    return this.#totalsByQuota.get(name)?.quota;
  }

  listQuotas(): ClassQuotaEntry[] {
    return Array.from(this.#totalsByQuota.values(), ({ quota }) => quota);
  }

  /** Returns the groups of the quota `name` that have a namespace. The result reflects later changes. */
  getGroups(name: string): ReadonlyMap<string, GroupUsage> {
    return this.#totalsByQuota.get(name)?.groups ?? new Map();
  }

  /** Returns the group in which `quota` counts `namespace`, or undefined if it is unknown or not selected. */
  getGroupOf(quota: ClassQuotaEntry, namespace: string): string | undefined {
    const labels = this.#labelsByNamespace.get(namespace);
    return labels && getQuotaGroup(quota, { name: namespace, labels }, this.#excludedNamespaces);
  }

  /** Adds or replaces the quota `name`, or removes it if `quota` is undefined. */
  setQuota(name: string, quota: ClassQuotaEntry | undefined): void {
    const previousGroups = this.getGroups(name);
    this.#totalsByQuota.delete(name);
    if (quota) {
      const totals = { quota, groups: new Map() };
      this.#totalsByQuota.set(name, totals);
      for (const namespace of this.#labelsByNamespace.keys()) this.#addNamespace(totals, namespace, 1);
    }
    for (const group of previousGroups.keys()) this.#onChange(name, group);
  }

  /** Adds or relabels the namespace `name`, or removes it if `labels` is undefined. */
  setNamespace(name: string, labels: Labels | undefined): void {
    for (const totals of this.#totalsByQuota.values()) this.#addNamespace(totals, name, -1);
    if (labels) this.#labelsByNamespace.set(name, labels);
    else this.#labelsByNamespace.delete(name);
    for (const totals of this.#totalsByQuota.values()) this.#addNamespace(totals, name, 1);
  }

  /** Adds `count` objects to `namespace`. A negative `count` removes objects that were added with this very `usage`. */
  addObjects(namespace: string, usage: ObjectUsage, count = 1, reservationKey?: string): void {
    const counts = this.#objectCounts.getOrInsertComputed(namespace, () => new Map());
    const newCount = (counts.get(usage) ?? 0) + count;
    if (newCount !== 0) counts.set(usage, newCount);
    else if (counts.delete(usage) && counts.size === 0) this.#objectCounts.delete(namespace);
    for (const { quota, groups } of this.#totalsByQuota.values()) {
      const group = this.getGroupOf(quota, namespace);
      if (group !== undefined && addUsage(quota, groups.get(group) as GroupTotals, usage, count))
        this.#onChange(quota.name, group, reservationKey);
    }
  }

  #addNamespace({ quota, groups }: QuotaTotals, namespace: string, sign: 1 | -1): void {
    const group = this.getGroupOf(quota, namespace);
    if (group === undefined) return;
    const totals = groups.getOrInsertComputed(group, () => createGroupTotals(quota));
    for (const [usage, count] of this.#objectCounts.get(namespace) ?? []) addUsage(quota, totals, usage, sign * count);
    totals.namespaceCount += sign;
    if (totals.namespaceCount === 0) groups.delete(group);
    this.#onChange(quota.name, group);
  }
}

function createGroupTotals({ items }: ClassQuotaEntry): GroupTotals {
  const used = items.map(
    (item) =>
      [
        item.id,
        new Map(
          getHardLimits(item)
            .keys()
            .map((name) => [name, 0n]),
        ),
      ] as const,
  );
  return { namespaceCount: 0, used: new Map(used) };
}

/** Returns whether any item of `quota` matches `usage`. */
function addUsage({ items }: ClassQuotaEntry, { used }: GroupTotals, usage: ObjectUsage, count: number): boolean {
  const matchingItems = items.filter((item) => matchesItem(item, usage));
  for (const { id } of matchingItems) {
    const amounts = used.get(id) as Map<string, Quantity>;
    for (const [name, total] of amounts) amounts.set(name, total + BigInt(count) * (usage.amounts.get(name) ?? 0n));
  }
  return matchingItems.length > 0;
}
