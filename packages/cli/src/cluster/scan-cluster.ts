import type { KubeClient } from "@classgate/kube";
import { listReferrers, type PolicyStore } from "@classgate/policy";
import { type ScannedObject, type ScanOptions, scanObjects } from "@classgate/scanner";
import { formatCount, printWarning } from "../terminal/print.ts";
import type { ProgressLine } from "../terminal/progress.ts";

/** kubectl's own limit. Requests are sequential. */
const REQUESTS_PER_SECOND = 50;

/** Yields the objects that can use a class of `policy`. By default, a resource that cannot be listed is a warning. */
export function scanCluster(
  client: KubeClient,
  policy: PolicyStore,
  options: ScanOptions,
  progress?: ProgressLine,
): AsyncGenerator<ScannedObject> {
  return scanObjects(client, {
    referrers: listReferrers(policy),
    requestsPerSecond: REQUESTS_PER_SECOND,
    onUnreadable: (resource, reason) => printWarning(`cannot list ${resource}, so its objects are left out: ${reason}`),
    onProgress: (resource, readCount) =>
      progress?.update(() => `Read ${formatCount(readCount, "object")}, listing ${resource}`),
    ...options,
  });
}
