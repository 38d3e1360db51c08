import type { LeaderTerm } from "@classgate/controller";
import type { KubeClient } from "@classgate/kube";
import type { PolicySource } from "@classgate/policy-source";
import type { Logger } from "@classgate/service-host";
import type { QuotaMetrics } from "./metrics.ts";

/** What the parts of the controller share during one term. */
export interface ControllerContext {
  readonly client: KubeClient;
  readonly source: Pick<PolicySource, "policy" | "onChange">;
  readonly log: Logger;
  /** Where Classgate is installed. */
  readonly namespace: string;
  readonly metrics: QuotaMetrics;
  readonly term: LeaderTerm;
}
