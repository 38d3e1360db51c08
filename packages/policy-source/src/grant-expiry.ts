import { classGrants, getNextGrantExpiry } from "@classgate/policy";
import type { PolicySource } from "./policy-source.ts";

/** Timers do not follow changes of the system clock, and overflow after 24 days. */
const MAX_TIMER_MS = 10_000;

/** Calls `listener` when a grant expires, which changes results but no entry. Returns a function that unsubscribes it. */
export function onGrantExpiry(source: Pick<PolicySource, "policy" | "onChange">, listener: () => void): () => void {
  let timer: NodeJS.Timeout | undefined;
  let nextExpiryTime = Number.POSITIVE_INFINITY;
  const checkExpiry = (): void => {
    const now = Date.now();
    const hasExpired = nextExpiryTime <= now;
    nextExpiryTime = getNextGrantExpiry(source.policy, now);
    clearTimeout(timer);
    if (Number.isFinite(nextExpiryTime)) timer = setTimeout(checkExpiry, Math.min(nextExpiryTime - now, MAX_TIMER_MS));
    if (hasExpired) listener();
  };
  const unsubscribe = source.onChange((resource) => {
    if (resource === undefined || resource === classGrants.resource) checkExpiry();
  });
  checkExpiry();
  return () => {
    unsubscribe();
    clearTimeout(timer);
  };
}
