import { RateLimiter, RequestCoalescer, withTimeout } from "@classgate/async";
import type { Lookup } from "@classgate/bus";
import { type ClassResource, type PolicyStore, ruleResources } from "@classgate/policy";
import type { PolicySource } from "@classgate/policy-source";
import { getServiceAccountNamespace, type User } from "./auth/user.ts";

/** Uncached reads share a rate limit with admission's, which have priority. */
const READS_PER_SECOND = 25;
const MAX_QUEUE_DELAY_MS = 200;
const TIMEOUT_MS = 1000;
/** Several heartbeats have been missed, so an uncached read would only add its timeout. */
const OUTAGE_THRESHOLD_MS = 5000;
/** With more Tenants, policies or grants than this, listing them takes longer than the watch takes to deliver a new one. */
const MAX_LISTED_OBJECTS = 200;
const MAX_READS_BY_NAME = 3;

/**
 * Returns a function that refreshes the policy cache for one caller, so that the response includes their latest writes.
 * It never rejects: without an uncached read, the cache is a few milliseconds stale.
 */
export function createPolicyRefresher(source: PolicySource): (user: User, resource: ClassResource) => Promise<void> {
  const rateLimiter = new RateLimiter(READS_PER_SECOND, MAX_QUEUE_DELAY_MS);
  const coalescer = new RequestCoalescer<unknown>(0);
  return async (user, resource) => {
    if (source.ageMs > OUTAGE_THRESHOLD_MS) return;
    const lookups = planLookups(source.policy, user, resource);
    const read = coalescer.read(JSON.stringify(lookups), async () => {
      await rateLimiter.acquire();
      await Promise.all(lookups.map((lookup) => source.refresh(lookup, TIMEOUT_MS)));
    });
    await withTimeout(read, TIMEOUT_MS, "the uncached read").catch(() => {});
  };
}

function planLookups(policy: PolicyStore, user: User, resource: ClassResource): Lookup[] {
  const namespace = getServiceAccountNamespace(user);
  const ownNamespace = namespace === undefined ? {} : { namespace };
  const listedResources = ruleResources
    .map((row) => row.resource)
    .filter((each) => each !== "classquotas" && policy.count(each) <= MAX_LISTED_OBJECTS);
  const owned = listedResources.includes("tenants") ? [] : policy.findVisibleTenants(user).slice(0, MAX_READS_BY_NAME);
  return [{ ...ownNamespace, lists: [resource, ...listedResources] }, ...owned.map(({ name }) => ({ tenant: name }))];
}
