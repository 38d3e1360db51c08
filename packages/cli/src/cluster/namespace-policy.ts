import type { KubeClient } from "@classgate/kube";
import {
  applyManifests,
  type NamespaceEntry,
  namespaces,
  type PolicyStore,
  policyResources,
  quote,
  tenants,
} from "@classgate/policy";
import { loadPolicy } from "@classgate/policy-source";
import type { InstallationFlags } from "../flags.ts";
import type { Installation } from "../installation.ts";
import { getObject } from "./cluster.ts";
import { warnForbiddenClasses } from "./custom-classes.ts";
import { readInstallation } from "./webhooks.ts";

export interface NamespacePolicy {
  policy: PolicyStore;
  namespace: NamespaceEntry;
  installation: Installation;
}

/** Returns a policy that has the namespace `name` and its Tenant, and no others. Throws if `name` does not exist. */
export async function loadNamespacePolicy(
  client: KubeClient,
  name: string,
  flags: InstallationFlags,
): Promise<NamespacePolicy> {
  const resources = policyResources.filter((row) => row !== namespaces && row !== tenants);
  const shared = await loadPolicy(client, { resources, onForbidden: warnForbiddenClasses });
  const installation = await readInstallation(client, flags);
  const policy = shared.copy(installation);
  applyManifests(policy, [await getObject(client, namespaces, name)]);
  const namespace = policy.getNamespace(name);
  if (namespace === undefined) throw new Error(`namespace ${quote(name)} does not exist in ${client.server}`);
  applyManifests(policy, [await getObject(client, tenants, namespace.tenant ?? "")]);
  return { policy, namespace, installation };
}
