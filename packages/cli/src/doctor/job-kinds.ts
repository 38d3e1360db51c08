// Kueue creates a Workload for each job that it queues. A job kind that is missing from `global.jobKinds` never calls
// the webhook, so its priority is unrestricted.

import { type KubeClient, type k8s, listPages } from "@classgate/kube";
import type { JobKind } from "@classgate/policy";
import { defaultJobKinds, findClassKind, getApiGroup, includesResource, resolveNamespace } from "@classgate/policy";
import { listServedResources } from "../cluster/cluster.ts";
import { formatNames } from "../terminal/print.ts";
import { type ClusterState, type Diagnosis, defaultToOk, diagnoseForbidden } from "./diagnosis.ts";

const check = "job-kinds";

/** Reports queued job kinds that `global.jobKinds` omits. Returns an empty list if Kueue is not installed. */
export async function checkJobKinds(
  client: KubeClient,
  { policy, installation, now }: ClusterState,
): Promise<Diagnosis[]> {
  const workloadPriority = findClassKind("workloadpriorityclasses");
  const { group, versions } = workloadPriority;
  const hasRule = (name: string): boolean => {
    const namespace = policy.getNamespace(name);
    return namespace !== undefined && resolveNamespace(policy, namespace, workloadPriority, now).governed;
  };
  // Without RBAC permission a list returns 403 even if the resource is not served, so check discovery first.
  const served = await Promise.all(versions.map((version) => listServedResources(client, `${group}/${version}`)));
  if (!served.flat().some(({ name }) => name === "workloads")) return [];

  const owners = new Map<string, { apiVersion: string; kind: string; namespaces: Set<string> }>();
  try {
    const workloads = { group, versions, resource: "workloads", metadataOnly: true };
    for await (const { items } of listPages(client, workloads)) {
      for (const { namespace = "", ownerReferences = [] } of items.map(({ metadata }) => metadata)) {
        for (const { apiVersion, kind } of ownerReferences) {
          const key = `${getApiGroup(apiVersion)} ${kind}`;
          owners
            .getOrInsertComputed(key, () => ({ apiVersion, kind, namespaces: new Set() }))
            .namespaces.add(namespace);
        }
      }
    }
  } catch (error) {
    return [diagnoseForbidden(check, error, "list Kueue's Workloads")];
  }

  const diagnoses: Diagnosis[] = [];
  for (const owner of owners.values()) {
    const job = await resolveJobKind(client, owner);
    if (job === undefined || includesResource(installation.jobKinds ?? defaultJobKinds, job)) continue;
    const names = [...owner.namespaces].sort();
    diagnoses.push({
      check,
      status: names.some(hasRule) ? "error" : "warning",
      message: `Kueue queues ${owner.kind} (${owner.apiVersion}) in ${formatNames(names)}, but it is missing from global.jobKinds, so no rule limits its priority.`,
      advice: `Append ${JSON.stringify(job)} to the existing entries of global.jobKinds.`,
      names,
    });
  }
  return defaultToOk(diagnoses, check, "global.jobKinds lists every kind that owns a Kueue Workload.");
}

/** Returns the API resource of an owner, or undefined if the cluster no longer serves its kind. */
async function resolveJobKind(
  client: KubeClient,
  { apiVersion, kind }: Pick<k8s.V1OwnerReference, "apiVersion" | "kind">,
): Promise<JobKind | undefined> {
  const resources = await listServedResources(client, apiVersion);
  const resource = resources.find((each) => each.kind === kind && !each.name.includes("/"))?.name;
  const version = apiVersion.slice(apiVersion.indexOf("/") + 1);
  return resource === undefined ? undefined : { group: getApiGroup(apiVersion), version, resource };
}
