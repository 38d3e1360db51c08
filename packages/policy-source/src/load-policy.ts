import { runWithAbortScope } from "@classgate/async";
import type { KubeClient } from "@classgate/kube";
import { PolicyStore, type PolicyStoreOptions, toEntry, type WatchedResource } from "@classgate/policy";
import { PolicyInformer } from "./cluster/policy-informer.ts";

export interface LoadOptions extends PolicyStoreOptions {
  /** Defaults to every policy resource. */
  readonly resources?: readonly WatchedResource[] | undefined;
  /** If set, a class kind that cannot be listed becomes deny-all, as in the services. Otherwise it is an error. */
  readonly onOutage?: ((resource: string, reason: string) => void) | undefined;
  /** Called for the class resource of a ClassDefinition that the client may not list. It then has no classes. */
  readonly onForbidden?: ((resource: string) => void) | undefined;
}

/** Returns a snapshot of the cluster's policy, without starting watches. */
export async function loadPolicy(client: KubeClient, options: LoadOptions = {}): Promise<PolicyStore> {
  const { resources, onOutage } = options;
  const policy = new PolicyStore(options);
  const { tenantLabel } = policy;
  const cluster = new PolicyInformer({
    client,
    tenantLabel,
    resources,
    onForbidden: (resource) => options.onForbidden?.(resource),
    onPart: (resource, name, part) => policy.set(resource, name, part && toEntry(resource, part, tenantLabel)),
  });
  await runWithAbortScope(undefined, (signal) => cluster.list(onOutage !== undefined, signal));
  for (const [resource, reason] of cluster.outages) onOutage?.(resource, reason);
  return policy;
}
