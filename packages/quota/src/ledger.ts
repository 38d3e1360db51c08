// A ClassQuotaLedger holds the usage of one group of one ClassQuota. Admission adds reservations by compare-and-swap, and
// the controller moves each into `used` in one write, so the sum of both is never less than what admission has let in.
import {
  type ApiResource,
  type ClassQuotaEntry,
  classQuotas,
  computeDigest,
  type QuotaConsumer,
} from "@classgate/policy";
import { addAmounts } from "./amounts.ts";
import { type Charges, type ChargesJson, mergeCharges, parseCharges } from "./charges.ts";

export const classQuotaLedgers: ApiResource = {
  group: classQuotas.group,
  versions: ["v1alpha1"],
  resource: "classquotaledgers",
  kind: "ClassQuotaLedger",
};

export const LEDGERS_PATH = `/apis/${classQuotaLedgers.group}/${classQuotaLedgers.versions[0]}/${classQuotaLedgers.resource}`;

/** Follows `/mutate` or `/validate` in the path that the webhook entries of ClassQuotas call. */
export const QUOTA_PATH_SUFFIX = "-quota";

/** The object that a reservation is for. */
export interface ReservedObject {
  readonly consumer: QuotaConsumer;
  readonly namespace: string;
  readonly name: string;
  readonly uid: string;
  /** Set for an update: the resource version that it replaces. */
  readonly baseVersion?: string | undefined;
}

export interface Reservation extends ReservedObject {
  readonly charges: ChargesJson;
  /** The latest AdmissionReview that relies on it. A new value restarts the expiry. */
  readonly reviewId: string;
  /** The number of AdmissionReviews that rely on it. */
  readonly reviewCount: number;
}

export interface LedgerSpec {
  readonly quota: string;
  readonly group: string;
  /** The result of `getScopeDigest` for which `used` was counted. */
  readonly scope: string;
  /** Identifies the controller's last write, so that a controller with an older cache does not overwrite it. */
  readonly fencingToken: string;
  /** Identifies admission's last write. Its compare-and-swap tests only this, so the controller causes no conflict. */
  readonly reservationToken: string;
  readonly used: ChargesJson;
  /** By `getReservationKey`. */
  readonly reservations: Readonly<Record<string, Reservation>>;
}

export interface Ledger {
  readonly metadata: { readonly name: string; readonly resourceVersion?: string };
  readonly spec: LedgerSpec;
}

/** Returns the name of the ledger of `group`. A quota that is deleted and created again gets new ledgers. */
export function getLedgerName({ name, uid }: Pick<ClassQuotaEntry, "name" | "uid">, group: string): string {
  const prefix = name.slice(0, 200).replace(/[.-]+$/, "");
  return `${prefix}-${Buffer.from(computeDigest([uid, group]), "base64url").toString("hex", 0, 10)}`;
}

/** Returns a digest of the fields that assign namespaces to the groups of `quota`. */
export function getScopeDigest({ namespaceSelector, groupBy }: ClassQuotaEntry): string {
  return computeDigest([namespaceSelector, groupBy]);
}

/** At most one of the requests that share a key can be stored, so they share a reservation. */
export function getReservationKey({ uid, baseVersion }: Pick<ReservedObject, "uid" | "baseVersion">): string {
  return baseVersion === undefined ? uid : `${uid}.${baseVersion}`;
}

/** True if the controller has counted everything that this generation of `quota` limits. */
export function isCounted(quota: ClassQuotaEntry, { scope, used }: LedgerSpec): boolean {
  return (
    scope === getScopeDigest(quota) &&
    quota.items.every(({ id, hard }) => Object.keys(hard).every((name) => used[id]?.[name] !== undefined))
  );
}

/** Returns the counted usage of `ledger` plus its reservations, which is what admission compares with the limits. */
export function getLedgerTotals({ used, reservations }: LedgerSpec): Charges {
  const reserved = Object.values(reservations).map(({ charges }) => parseCharges(charges));
  return mergeCharges([parseCharges(used), ...reserved], addAmounts);
}
