import type { Config } from "@classgate/config";
import type { KubeClient } from "@classgate/kube";
import type { AdmissionResult } from "@classgate/policy";
import type { PolicySource } from "@classgate/policy-source";
import type { LedgerClient } from "./quotas/ledger-client.ts";
import type { RefreshCache } from "./refresh.ts";
import type { AdmissionRequest, RequestContext, WriteRequest } from "./review.ts";
import type { settings } from "./settings.ts";

/** The dependencies of the handlers. */
export interface HandlerDependencies {
  readonly config: Config<typeof settings>;
  readonly source: PolicySource;
  readonly refresh: RefreshCache;
  /** For discovery. Unset without a cluster. */
  readonly client?: KubeClient | undefined;
  /** Unset without a cluster. */
  readonly ledgers?: LedgerClient | undefined;
  /** Counts the findings of `result` and publishes them as audit events. Do not call it for a dry run. */
  record(request: WriteRequest, result: AdmissionResult, context: RequestContext): void;
  /** Publishes the user of a policy edit to the policy history, if that is enabled. It never throws. */
  readonly announce: ((request: AdmissionRequest) => Promise<void>) | undefined;
}
