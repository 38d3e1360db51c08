import { type ClassQuotaEntry, quotaLimits } from "@classgate/policy";
import { addAmounts, getMaxAmounts, subtractAmounts } from "./amounts.ts";
import { type Charges, formatCharges, mergeCharges, parseCharges } from "./charges.ts";
import { listExceededItems, type QuotaViolation } from "./check.ts";
import {
  getLedgerTotals,
  getReservationKey,
  isCounted,
  type LedgerSpec,
  type Reservation,
  type ReservedObject,
} from "./ledger.ts";

export interface ReservationRequest {
  readonly quota: ClassQuotaEntry;
  readonly charges: Charges;
  readonly target: ReservedObject;
  readonly reviewId: string;
  /** False if the object is admitted even over a limit, and so must be reserved even then. */
  readonly isBinding: boolean;
}

export interface ReservationResult {
  /** Why the ledger cannot decide: the controller has not counted this quota yet, or too many reservations are pending. */
  readonly failure?: "uncounted" | "full";
  readonly violations: readonly QuotaViolation[];
  readonly isReserved?: boolean;
}

/** Applies the requests of several reviews to one version of a ledger, so that they can share one write. */
export class LedgerTransaction {
  readonly #base: LedgerSpec;
  readonly #reservations: Map<string, Reservation>;
  #totals: Charges | undefined;

  constructor(base: LedgerSpec) {
    this.#base = base;
    this.#reservations = new Map(Object.entries(base.reservations));
  }

  /** The ledger with every change so far. */
  get spec(): LedgerSpec {
    return { ...this.#base, reservations: Object.fromEntries(this.#reservations) };
  }

  /**
   * Returns the JSON Patch that stores the changes under the new `token`, or undefined if there are none. It fails if
   * admission has written since the base version. A write of the controller in between adds no usage that admission
   * has let in, so it does not invalidate the checks.
   */
  createPatch(token: string): object[] | undefined {
    const { reservations, reservationToken } = this.#base;
    const changes = [...new Set([...Object.keys(reservations), ...this.#reservations.keys()])].flatMap((key) => {
      const [path, value] = [`/spec/reservations/${key}`, this.#reservations.get(key)];
      if (value === reservations[key]) return [];
      return value ? { op: "add", path, value } : { op: "remove", path };
    });
    if (changes.length === 0) return undefined;
    const path = "/spec/reservationToken";
    return [{ op: "test", path, value: reservationToken }, { op: "replace", path, value: token }, ...changes];
  }

  /** Returns what `reserve` would, and changes nothing. */
  check({ quota, charges, target }: Omit<ReservationRequest, "reviewId" | "isBinding">): ReservationResult {
    if (!isCounted(quota, this.#base)) return { failure: "uncounted", violations: [] };
    const violations = listExceededItems(
      quota,
      this.#base.group,
      this.#getTotals(),
      this.#getIncrease(target, charges),
    );
    return { violations };
  }

  /** Reserves `request.charges` unless they exceed a binding limit. A repeated request reserves nothing more. */
  reserve(request: ReservationRequest): ReservationResult {
    const { charges, target, reviewId, isBinding } = request;
    const { failure, violations } = this.check(request);
    if (failure) return { failure, violations };
    if (isBinding && violations.length > 0) return { violations };
    const key = getReservationKey(target);
    const existing = this.#reservations.get(key);
    if (!existing && this.#reservations.size >= quotaLimits.reservations) return { failure: "full", violations };
    this.#totals = mergeCharges([this.#getTotals(), this.#getIncrease(target, charges)], addAmounts);
    this.#reservations.set(key, {
      ...target,
      charges: formatCharges(mergeCharges([parseCharges(existing?.charges), charges], getMaxAmounts)),
      reviewId,
      reviewCount: (existing?.reviewCount ?? 0) + 1,
    });
    return { violations, isReserved: true };
  }

  /** Undoes one `reserve` for `target`. The reservation stays while another review relies on it. */
  release(target: ReservedObject): void {
    const key = getReservationKey(target);
    const existing = this.#reservations.get(key);
    if (!existing) return;
    if (existing.reviewCount > 1) this.#reservations.set(key, { ...existing, reviewCount: existing.reviewCount - 1 });
    else this.#reservations.delete(key);
    this.#totals = undefined;
  }

  #getTotals(): Charges {
    this.#totals ??= getLedgerTotals(this.spec);
    return this.#totals;
  }

  /** Returns the part of `charges` that the existing reservation for `target` does not cover. */
  #getIncrease(target: ReservedObject, charges: Charges): Charges {
    const reserved = parseCharges(this.#reservations.get(getReservationKey(target))?.charges);
    return new Map(
      Array.from(charges, ([id, amounts]) => [id, subtractAmounts(amounts, reserved.get(id) ?? new Map())]),
    );
  }
}
