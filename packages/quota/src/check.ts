// Whether one object fits a ClassQuota, and the message if it does not.
import {
  type ClassQuotaEntry,
  describeClassMatcher,
  describeFieldError,
  describeQuotaGroup,
  formatResourceQuantity,
  formatTruncatedList,
  type QuotaItem,
  quote,
} from "@classgate/policy";
import { type Charges, getCharges, getHardLimits } from "./charges.ts";
import { listContainersWithout } from "./pod-resources.ts";
import { matchesItem, type ObjectUsage } from "./usage.ts";

/** A create or an update of a pod or a claim. */
export interface QuotaRequest {
  readonly object: unknown;
  readonly usage: ObjectUsage;
  /** Both are set for an update. */
  readonly oldObject?: unknown;
  readonly previous?: ObjectUsage | undefined;
}

export interface QuotaViolation {
  readonly item: QuotaItem;
  readonly message: string;
  /** Set if the object is valid for the item, and does not fit. */
  readonly isExceeded?: true;
}

/** A pod without one of these could use any amount of it. */
const REQUIRED_RESOURCE = /^(requests|limits)\.(cpu|memory)$/;
const MAX_LISTED_CONTAINERS = 5;

/** Returns the first reason why `request` does not fit `quota` in `group`, which uses `totals`. */
export function checkObject(
  quota: ClassQuotaEntry,
  group: string,
  totals: Charges,
  request: QuotaRequest,
): QuotaViolation | undefined {
  const charges = getCharges(quota, request.usage, request.previous);
  return checkRequirements(quota, request) ?? listExceededItems(quota, group, totals, charges)[0];
}

/** Returns a violation that does not depend on usage: `quota` is invalid, or a container omits a limited resource. */
export function checkRequirements(quota: ClassQuotaEntry, request: QuotaRequest): QuotaViolation | undefined {
  const [problem] = quota.problems;
  for (const item of quota.items.filter((each) => matchesItem(each, request.usage))) {
    const subject = `ClassQuota ${quote(quota.name)}`;
    const classes = describeClassMatcher(item);
    if (problem && getCharges(quota, request.usage, request.previous).has(item.id))
      return {
        item,
        message: `${subject} is invalid, so it admits nothing with ${classes}: ${describeFieldError(problem)}.`,
      };
    const omissions = Object.keys(item.hard).flatMap((resource) => describeOmission(request, resource) ?? []);
    if (omissions.length > 0) return { item, message: `${subject} limits ${classes}, so ${omissions.join(", and ")}.` };
  }
  return undefined;
}

function describeOmission({ object, oldObject }: QuotaRequest, resource: string): string | undefined {
  const [, field, name] = REQUIRED_RESOURCE.exec(resource) ?? [];
  if (name === undefined) return undefined;
  const listContainers = (pod: unknown): string[] => listContainersWithout(pod, field as "requests" | "limits", name);
  const existing = listContainers(oldObject);
  const containers = listContainers(object).filter((container) => !existing.includes(container));
  if (containers.length === 0) return undefined;
  return `container ${formatTruncatedList(containers.map(quote), MAX_LISTED_CONTAINERS)} must set ${resource}`;
}

/** Returns a violation for each item of `quota` that `charges` would take over a limit. */
export function listExceededItems(
  quota: ClassQuotaEntry,
  group: string,
  totals: Charges,
  charges: Charges,
): QuotaViolation[] {
  return quota.items.flatMap((item) => {
    const excesses = [...getHardLimits(item)].flatMap(([resource, hard]) => {
      const requested = charges.get(item.id)?.get(resource) ?? 0n;
      const used = totals.get(item.id)?.get(resource) ?? 0n;
      if (requested === 0n || used + requested <= hard) return [];
      const [requestedText, usedText, hardText] = [requested, used, hard].map((quantity) =>
        formatResourceQuantity(resource, quantity),
      );
      return `${resource}: requested ${requestedText}, used ${usedText}, limit ${hardText}`;
    });
    if (excesses.length === 0) return [];
    const scope = `${describeClassMatcher(item)} in ${describeQuotaGroup(quota, group)}`;
    return {
      item,
      isExceeded: true,
      message: `ClassQuota ${quote(quota.name)} is exceeded for ${scope}: ${excesses.join("; ")}.`,
    };
  });
}
