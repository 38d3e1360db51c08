import { setImmediate as nextTurn } from "node:timers/promises";
import { getErrorMessage } from "@classgate/async";
import type { PolicySource } from "@classgate/policy-source";
import type { AdmissionMetrics } from "./metrics.ts";

/** If an uncached read takes longer than this, the cached result is used. */
const REFRESH_TIMEOUT_MS = 1000;
/** Each holds its object in memory. An API server has 600 requests in flight at most, by default. */
const MAX_WAITING_REVIEWS = 1000;

/** Reads `lookup` from the API server into the cache. Returns undefined, or the reason for a failure. */
export type RefreshCache = (lookup: Parameters<PolicySource["refresh"]>[0]) => Promise<string | undefined>;

export function createCacheRefresher(source: PolicySource, metrics: AdmissionMetrics): RefreshCache {
  let waitingCount = 0;
  let lastResume = Promise.resolve();
  return async (lookup) => {
    let failure: string | undefined = "too many reviews are waiting for uncached reads";
    if (waitingCount < MAX_WAITING_REVIEWS) {
      waitingCount++;
      failure = await source.refresh(lookup, REFRESH_TIMEOUT_MS).then(() => undefined, getErrorMessage);
      // Many denials can share one read. One resumes per event loop iteration, so that other reviews are not starved.
      lastResume = lastResume.then(() => nextTurn());
      await lastResume;
      waitingCount--;
    }
    metrics.recordRefresh(failure === undefined);
    return failure;
  };
}
