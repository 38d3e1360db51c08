// A group's usage as JSON, for `classgate quota`, `classes` and `impact`.
import {
  type ClassQuotaEntry,
  compareByName,
  formatResourceQuantity,
  getQuotaGroup,
  type NamespaceDescription,
  type NamespaceEntry,
  type PolicyStore,
  quotaKinds,
} from "@classgate/policy";
import type { Charges } from "./charges.ts";
import { getLedgerName, getLedgerTotals, isCounted, type Ledger } from "./ledger.ts";
import { type LimitUsage, listLimitUsages } from "./summary.ts";

export interface LimitDescription {
  classKind: string;
  names?: readonly string[] | undefined;
  minValue?: number | undefined;
  overflowClass?: string | undefined;
  resource: string;
  /** Null unless the group's state is `counted`. */
  used: string | null;
  hard: string;
  /** Rounded down. Null if `used` is null, or if a limit of zero is in use. */
  percentUsed: number | null;
  isExceeded: boolean;
}

export interface GroupDescription {
  quota: string;
  groupBy: string | null;
  group: string;
  enforcement: ClassQuotaEntry["enforcement"];
  /** An `invalid` quota has no limits, and nothing fits it. */
  state: "counted" | "uncounted" | "invalid";
  limits: LimitDescription[];
}

export interface NamespaceDescriptionWithQuotas extends NamespaceDescription {
  /** Absent in the response of an admission replica that predates ClassQuota. */
  quotas?: GroupDescription[];
}

type ReadLedger = (name: string) => Promise<Ledger | undefined>;

/** Returns the limits of `quota` for `group`, with the amounts in `totals`, which is undefined if they are unknown. */
export function describeGroup(quota: ClassQuotaEntry, group: string, totals: Charges | undefined): GroupDescription {
  const { name, groupBy = null, enforcement, problems } = quota;
  const state = problems.length > 0 ? "invalid" : totals ? "counted" : "uncounted";
  const limits = listLimitUsages(quota, totals ?? new Map()).map((limit) => describeLimit(limit, state === "counted"));
  return { quota: name, groupBy, group, enforcement, state, limits };
}

/** Like `describeGroup`, with the totals that admission compares: the stored objects and the reservations in `ledger`. */
export function describeLedger(quota: ClassQuotaEntry, group: string, ledger: Ledger | undefined): GroupDescription {
  return describeGroup(
    quota,
    group,
    ledger && isCounted(quota, ledger.spec) ? getLedgerTotals(ledger.spec) : undefined,
  );
}

/** Returns the group of `namespace` in each quota that selects it, sorted by the quota's name. */
export function describeNamespaceQuotas(
  policy: PolicyStore,
  namespace: NamespaceEntry,
  readLedger: ReadLedger,
): Promise<GroupDescription[]> {
  const quotas = policy.list("classquotas").toSorted(compareByName);
  return Promise.all(
    quotas.flatMap((quota) => {
      const group = getQuotaGroup(quota, namespace, policy.excludedNamespaces);
      if (group === undefined) return [];
      return readLedger(getLedgerName(quota, group)).then((ledger) => describeLedger(quota, group, ledger));
    }),
  );
}

function describeLimit({ item, resource, used, hard }: LimitUsage, isKnown: boolean): LimitDescription {
  const { key, names, minValue, overflowClass } = item;
  const percentUsed = used === 0n ? 0 : hard === 0n ? null : Number((100n * used) / hard);
  return {
    classKind: quotaKinds[key].kind.kind,
    names,
    minValue,
    overflowClass,
    resource,
    used: isKnown ? formatResourceQuantity(resource, used) : null,
    hard: formatResourceQuantity(resource, hard),
    percentUsed: isKnown ? percentUsed : null,
    isExceeded: used > hard,
  };
}
