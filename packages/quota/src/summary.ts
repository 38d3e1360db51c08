// Usage against limits, for status, metrics and commands.
import { type Quantity, type QuotaItem, type QuotaSpec, quantityToNumber } from "@classgate/policy";
import { type Charges, getHardLimits } from "./charges.ts";

/** One limit of one group. */
export interface LimitUsage {
  readonly item: QuotaItem;
  /** Such as `count` or `requests.cpu`. */
  readonly resource: string;
  readonly used: Quantity;
  readonly hard: Quantity;
}

/** Returns each limit of `quota`, with its amount in `used`. */
export function listLimitUsages({ items }: QuotaSpec, used: Charges): LimitUsage[] {
  return items.flatMap((item) =>
    Array.from(getHardLimits(item), ([resource, hard]) => ({
      item,
      resource,
      hard,
      used: used.get(item.id)?.get(resource) ?? 0n,
    })),
  );
}

/** Returns the highest ratio of used to hard among `limits`. A limit of zero has the ratio 0 if unused, or infinity. */
export function getUtilization(limits: readonly LimitUsage[]): number {
  return Math.max(
    0,
    ...limits.map(({ used, hard }) => (used === 0n ? 0 : quantityToNumber(used) / quantityToNumber(hard))),
  );
}
