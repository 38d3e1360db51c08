export { type Amounts, type AmountsJson, addAmounts, formatAmounts, getMaxAmounts, parseAmounts } from "./amounts.ts";
export { type Charges, formatCharges, getCharges, getHardLimits, mergeCharges } from "./charges.ts";
export { checkObject, checkRequirements, listExceededItems, type QuotaRequest, type QuotaViolation } from "./check.ts";
export { type GroupListener, type GroupUsage, UsageCounter } from "./counter.ts";
export {
  describeGroup,
  describeLedger,
  describeNamespaceQuotas,
  type GroupDescription,
  type LimitDescription,
  type NamespaceDescriptionWithQuotas,
} from "./description.ts";
export {
  classQuotaLedgers,
  getLedgerName,
  getLedgerTotals,
  getReservationKey,
  getScopeDigest,
  isCounted,
  LEDGERS_PATH,
  type Ledger,
  type LedgerSpec,
  QUOTA_PATH_SUFFIX,
  type Reservation,
  type ReservedObject,
} from "./ledger.ts";
export { getPodRequests, listContainersWithout } from "./pod-resources.ts";
export { getUtilization, listLimitUsages } from "./summary.ts";
export { LedgerTransaction, type ReservationResult } from "./transaction.ts";
export {
  getObjectUsage,
  getReleaseTime,
  getUpdatedUsage,
  isQuotaConsumer,
  matchesItem,
  type ObjectUsage,
  STORAGE_CLASS_ANNOTATION,
} from "./usage.ts";
