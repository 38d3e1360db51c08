// Checks and reserves the usage of one object in the ledgers of the ClassQuotas that cover it.
import { getErrorMessage, sleep } from "@classgate/async";
import {
  asObject,
  asString,
  type ClassQuotaEntry,
  compareByName,
  failsClosed,
  getQuotaGroup,
  memoizeByRevision,
  type PolicyStore,
  quotaLimits,
} from "@classgate/policy";
import {
  type Charges,
  checkRequirements,
  getCharges,
  getLedgerName,
  type LedgerTransaction,
  type QuotaRequest,
  type QuotaViolation,
  type ReservationResult,
  type ReservedObject,
} from "@classgate/quota";
import type { LedgerClient } from "./ledger-client.ts";

/** The result for one quota. */
export interface QuotaOutcome {
  readonly quota: ClassQuotaEntry;
  readonly group: string;
  readonly violations: readonly QuotaViolation[];
  /** Why the quota could not be checked. */
  readonly failure?: string | undefined;
  readonly isReserved?: boolean | undefined;
}

export interface QuotaReviewOptions extends QuotaRequest {
  readonly reviewId: string;
  readonly namespace: string;
  /** False if the object is admitted whatever a quota says: in observe mode, and for a mirror pod. */
  readonly canDeny: boolean;
  /** When the review arrived, by `performance.now()`. */
  readonly startedAt: number;
}

/** The API server waits 10 s for an entry that fails closed, and 5 s for one that fails open. */
const FAIL_CLOSED_TIMEOUT_MS = 7000;
const FAIL_OPEN_TIMEOUT_MS = 2000;
const RELEASE_TIMEOUT_MS = 1000;
const RETRY_DELAY_MS = 100;

const UNCOUNTED = "the quota service has not counted this group yet";
const TOO_MANY_GROUPS = `it has more than ${quotaLimits.groups} groups`;
const TOO_MANY_RESERVATIONS = `${quotaLimits.reservations} objects of this group wait for the quota service to count them`;

const getGroupCounts = memoizeByRevision(() => new Map<string, number>(), { includeNamespaces: true });

export class QuotaReview {
  readonly #source: { readonly policy: PolicyStore };
  readonly #ledgers: LedgerClient;
  readonly #options: QuotaReviewOptions;
  readonly #target: ReservedObject;

  constructor(source: { readonly policy: PolicyStore }, ledgers: LedgerClient, options: QuotaReviewOptions) {
    this.#source = source;
    this.#ledgers = ledgers;
    this.#options = options;
    const { name, uid } = asObject(asObject(options.object).metadata);
    const { resourceVersion } = asObject(asObject(options.oldObject).metadata);
    this.#target = {
      consumer: options.usage.consumer,
      namespace: options.namespace,
      name: asString(name),
      uid: asString(uid),
      baseVersion: options.oldObject ? asString(resourceVersion) : undefined,
    };
  }

  /** Returns the quotas that limit what the object adds, wherever they apply, sorted by name. */
  listMatchingQuotas(): ClassQuotaEntry[] {
    const isMatch = (quota: ClassQuotaEntry): boolean =>
      this.#getCharges(quota).size > 0 || checkRequirements(quota, this.#options) !== undefined;
    return this.#source.policy.list("classquotas").filter(isMatch).sort(compareByName);
  }

  /** True if the object must be denied because of `outcome`. */
  isDenial({ quota, violations, failure }: QuotaOutcome): boolean {
    return this.#isBinding(quota) && (violations.length > 0 || (failure !== undefined && failsClosed(quota)));
  }

  /** Returns the outcome for each of `quotas` that applies in the namespace. It reserves nothing. */
  async check(quotas: readonly ClassQuotaEntry[] = this.listMatchingQuotas()): Promise<QuotaOutcome[]> {
    const outcomes = await Promise.all(quotas.map(({ name }) => this.#evaluateQuota(name, "check")));
    return outcomes.filter((outcome) => outcome !== undefined);
  }

  /** Reserves the object in every quota that applies, or in none if one of them denies it. */
  async reserve(): Promise<QuotaOutcome[]> {
    const quotas = this.listMatchingQuotas().filter((quota) => this.#findGroup(quota) !== undefined);
    // A reservation that is then released would meanwhile deny objects that fit.
    const checked = quotas.length > 1 ? await this.check(quotas) : [];
    if (checked.some((outcome) => this.isDenial(outcome))) return checked;
    const outcomes: QuotaOutcome[] = [];
    // In order, so that two objects cannot each take the last share of a different quota, and both be denied.
    for (const { name } of quotas) {
      const outcome = await this.#evaluateQuota(name, "reserve");
      if (outcome) outcomes.push(outcome);
      if (!outcome || !this.isDenial(outcome)) continue;
      await Promise.all(outcomes.filter(({ isReserved }) => isReserved).map((reserved) => this.#release(reserved)));
      break;
    }
    return outcomes;
  }

  /** Each attempt reads the quota again, since the ledger may be waiting for a generation that the cache lacked. */
  async #evaluateQuota(name: string, mode: "check" | "reserve"): Promise<QuotaOutcome | undefined> {
    for (; ; await sleep(RETRY_DELAY_MS)) {
      const quota = this.#source.policy.get("classquotas", name);
      const group = quota && this.#findGroup(quota);
      if (quota === undefined || group === undefined) return undefined;
      const violation = checkRequirements(quota, this.#options);
      if (violation) return { quota, group, violations: [violation] };
      if (this.#getCharges(quota).size === 0) return undefined;
      const timeoutMs = this.#options.canDeny && failsClosed(quota) ? FAIL_CLOSED_TIMEOUT_MS : FAIL_OPEN_TIMEOUT_MS;
      const getRemainingMs = (): number => this.#options.startedAt + timeoutMs - performance.now();
      const outcome = await this.#transact(quota, group, mode, getRemainingMs());
      const isFinal = [undefined, TOO_MANY_GROUPS, TOO_MANY_RESERVATIONS].includes(outcome.failure);
      if (isFinal || getRemainingMs() < 2 * RETRY_DELAY_MS) return outcome;
    }
  }

  async #transact(
    quota: ClassQuotaEntry,
    group: string,
    mode: "check" | "reserve",
    timeoutMs: number,
  ): Promise<QuotaOutcome> {
    const request = {
      quota,
      charges: this.#getCharges(quota),
      target: this.#target,
      reviewId: this.#options.reviewId,
      isBinding: this.#isBinding(quota),
    };
    const apply = (transaction: LedgerTransaction): ReservationResult => transaction[mode](request);
    try {
      const result = await this.#ledgers.transact(getLedgerName(quota, group), timeoutMs, apply);
      if (!result) return { quota, group, violations: [], failure: this.#explainMissingLedger(quota) };
      const failure = result.failure && (result.failure === "full" ? TOO_MANY_RESERVATIONS : UNCOUNTED);
      return { quota, group, ...result, failure };
    } catch (error) {
      return { quota, group, violations: [], failure: getErrorMessage(error) };
    }
  }

  /** It is not retried, because a repeated release could undo another review's share. The reservation then expires. */
  async #release({ quota, group }: QuotaOutcome): Promise<void> {
    await this.#ledgers
      .transact(getLedgerName(quota, group), RELEASE_TIMEOUT_MS, (transaction) => transaction.release(this.#target))
      .catch(() => {});
  }

  #explainMissingLedger(quota: ClassQuotaEntry): string {
    const { policy } = this.#source;
    const countGroups = (): number =>
      new Set(policy.listNamespaces().flatMap((each) => getQuotaGroup(quota, each, policy.excludedNamespaces) ?? []))
        .size;
    const groupCount = getGroupCounts(policy).getOrInsertComputed(quota.name, countGroups);
    return groupCount > quotaLimits.groups ? TOO_MANY_GROUPS : UNCOUNTED;
  }

  #findGroup(quota: ClassQuotaEntry): string | undefined {
    const { policy } = this.#source;
    const namespace = policy.getNamespace(this.#options.namespace);
    return namespace && getQuotaGroup(quota, namespace, policy.excludedNamespaces);
  }

  #getCharges(quota: ClassQuotaEntry): Charges {
    return getCharges(quota, this.#options.usage, this.#options.previous);
  }

  #isBinding({ enforcement }: ClassQuotaEntry): boolean {
    return this.#options.canDeny && enforcement === "deny";
  }
}
