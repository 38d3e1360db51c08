import { defaultJobKinds, type GroupResource, governedResources, includesResource } from "../governed.ts";
import { deployments, pods } from "../kinds/api-resources.ts";
import type { ClassField, ClassKind } from "../kinds/kind.ts";
import { getKindForResource } from "../kinds/kind.ts";
import { classKinds } from "../kinds/table.ts";
import { workloadPriority } from "../kinds/workload-priority.ts";
import type { PolicyStore } from "../policy-store.ts";
import { listReferrers } from "./referrers.ts";

/** Where the objects of one resource name classes. */
export interface ResourceLayout extends GroupResource {
  kinds: readonly ClassKind[];
  templates: readonly { path: readonly string[]; kinds: readonly ClassKind[]; createsPods: boolean }[];
  /** Set for a job kind whose layout is unknown: the kinds to evaluate in whatever looks like a pod template. */
  searchedPodKinds?: readonly ClassKind[];
  /** True if its templates are evaluated only when it has Kueue's labels. */
  kueueOnly: boolean;
  queuePriorities: readonly ClassField[];
  /** True if Kueue takes the object's priority from its templates. For a Deployment, it queues each pod instead. */
  isQueuedAsUnit: boolean;
}

type JobKinds = readonly GroupResource[];

/** By the table of kinds, then by the job kinds, then by resource name. */
const layoutCache = new WeakMap<readonly ClassKind[], WeakMap<JobKinds, Map<string, ResourceLayout[]>>>();

/** Returns each of `kinds` that the objects of `user` name, as it applies to them. */
export function getUsedClassKinds(user: GroupResource, jobKinds: JobKinds, kinds = classKinds): ClassKind[] {
  return kinds.flatMap((kind) => {
    if (kind === workloadPriority) return includesResource(jobKinds, user) ? kind : [];
    return getKindForResource(kind, user) ?? [];
  });
}

export function getResourceLayout(
  policy: PolicyStore,
  request: GroupResource,
  configured: JobKinds | undefined,
): ResourceLayout {
  const layout = layoutCache
    .getOrInsertComputed(policy.classKinds, () => new WeakMap())
    .getOrInsertComputed(configured ?? defaultJobKinds, (jobKinds) => buildLayouts(policy, jobKinds))
    .get(request.resource)
    ?.find(({ group }) => group === request.group);
  return layout ?? buildUnknownLayout(request, configured ?? [request], policy.classKinds);
}

function buildLayouts(policy: PolicyStore, jobKinds: JobKinds): Map<string, ResourceLayout[]> {
  const { classKinds: kinds } = policy;
  const governed = governedResources.filter((api) => !api.kueueOnly || includesResource(jobKinds, api));
  const known = governed.map(({ group, resource, templates, template, kueueOnly, queuePriorities = [] }) => ({
    group,
    resource,
    kinds: getUsedClassKinds({ group, resource }, jobKinds, kinds),
    templates: templates.map(({ path, creates }) => ({
      path,
      kinds: getUsedClassKinds(creates, jobKinds, kinds),
      createsPods: creates === pods,
    })),
    kueueOnly,
    queuePriorities,
    isQueuedAsUnit: template && resource !== deployments.resource && includesResource(jobKinds, { group, resource }),
  }));
  const referrers = listReferrers(policy).filter((api) => !includesResource(governed, api));
  const layouts = [...known, ...referrers.map((api) => buildUnknownLayout(api, jobKinds, kinds))];
  return Map.groupBy<string, ResourceLayout>(layouts, ({ resource }) => resource);
}

/** Returns the layout of a resource that is not in `governedResources`. If it is a job, its templates are searched for. */
function buildUnknownLayout(api: GroupResource, jobKinds: JobKinds, kinds: readonly ClassKind[]): ResourceLayout {
  const isJob = includesResource(jobKinds, api);
  return {
    group: api.group,
    resource: api.resource,
    kinds: getUsedClassKinds(api, jobKinds, kinds),
    templates: [],
    ...(isJob && { searchedPodKinds: getUsedClassKinds(pods, [], kinds) }),
    kueueOnly: isJob,
    queuePriorities: [],
    isQueuedAsUnit: isJob,
  };
}
