// Tenant owners create and label namespaces, so the total size of one tenant's namespaces is limited. The oldest have
// priority, so every source marks the same namespaces deny-all, and a new namespace cannot break an existing one.
import { quote } from "@classgate/policy";
import { OldestFirstLimit } from "./oldest-first-limit.ts";

const KIB = 1024;

export interface TenantLimits {
  readonly namespaces: number;
  /** Labels of up to this size, as JSON, are always cached. */
  readonly smallLabelBytes: number;
  /** The limit on the total size of larger label sets. */
  readonly largeLabelBytes: number;
}

export const tenantLimits: TenantLimits = { namespaces: 10_000, smallLabelBytes: KIB, largeLabelBytes: 4096 * KIB };

/** A namespace's usage of its tenant's budget. */
export interface NamespaceUsage {
  readonly tenant: string;
  readonly created: string;
  readonly labelBytes: number;
}

interface Budget {
  readonly all: OldestFirstLimit;
  readonly large: OldestFirstLimit;
}

export class TenantBudgets {
  readonly #limits: TenantLimits;
  readonly #budgets = new Map<string, Budget>();

  constructor(limits: TenantLimits = tenantLimits) {
    this.#limits = limits;
  }

  /** Records a namespace's change. Returns the namespaces whose limit violation may have changed. */
  update(name: string, current: NamespaceUsage | undefined, previous: NamespaceUsage | undefined): string[] {
    return [...(previous ? this.#remove(name, previous) : []), ...(current ? this.#add(name, current) : [])];
  }

  /** Returns the reason that the namespace `name` is deny-all, or undefined if it is within the budget. */
  getLimitViolation(name: string, usage: NamespaceUsage): string | undefined {
    const { namespaces, smallLabelBytes, largeLabelBytes } = this.#limits;
    const budget = this.#budgets.get(usage.tenant);
    const rank = getRank(name, usage);
    const formatMessage = (limit: string): string =>
      `Namespace ${quote(name)} is over the limit of ${limit} for Tenant ${quote(usage.tenant)}`;
    if (budget?.all.isExcluded(rank)) return formatMessage(`${namespaces} namespaces`);
    if (!budget?.large.isExcluded(rank)) return undefined;
    return `${formatMessage(`${largeLabelBytes / KIB} KiB of labels`)}, which counts those with over ${smallLabelBytes / KIB} KiB`;
  }

  #add(name: string, usage: NamespaceUsage): string[] {
    const { namespaces, smallLabelBytes, largeLabelBytes } = this.#limits;
    const { tenant, labelBytes } = usage;
    const budget = this.#budgets.getOrInsertComputed(tenant, () => ({
      all: new OldestFirstLimit(namespaces),
      large: new OldestFirstLimit(largeLabelBytes),
    }));
    const rank = getRank(name, usage);
    return [
      ...budget.all.add({ name, rank, weight: 1 }),
      ...(labelBytes > smallLabelBytes ? budget.large.add({ name, rank, weight: labelBytes }) : []),
    ];
  }

  #remove(name: string, usage: NamespaceUsage): string[] {
    const { all, large } = this.#budgets.get(usage.tenant) as Budget;
    const rank = getRank(name, usage);
    const changedNames = [...all.delete(rank), ...large.delete(rank)];
    if (all.size === 0) this.#budgets.delete(usage.tenant);
    return changedNames;
  }
}

function getRank(name: string, { created }: NamespaceUsage): string {
  return `${created} ${name}`;
}
