import type { Config } from "@classgate/config";
import type { LeaderTerm } from "@classgate/controller";
import type { KubeClient } from "@classgate/kube";
import type { Logger } from "@classgate/service-host";
import type { ClusterCache } from "./cluster-cache.ts";
import type { settings } from "./settings.ts";

/** The dependencies of the reconcilers while this replica is the leader. */
export interface LeaderContext {
  readonly cluster: ClusterCache;
  readonly client: KubeClient;
  readonly config: Config<typeof settings>;
  readonly log: Logger;
  readonly term: LeaderTerm;
  /** Counts `write` by its result, and settles with it. */
  countWrite(resource: string, write: Promise<unknown>): Promise<void>;
}
