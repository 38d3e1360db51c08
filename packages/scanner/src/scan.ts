import { getErrorMessage, RateLimiter } from "@classgate/async";
import { type Collection, type KubeClient, listPages, type Page } from "@classgate/kube";
import {
  defaultJobKinds,
  formatApiVersion,
  formatGroupResource,
  type GroupResource,
  governedResources,
  includesResource,
  type JobKind,
} from "@classgate/policy";
import { getController, isInactive, type StoredObject } from "./stored.ts";
import { ControllerIndex, type Workload } from "./workloads.ts";

export interface ScanOptions {
  /** The namespaces to scan. Defaults to all. */
  readonly namespaces?: ReadonlySet<string> | undefined;
  /** The kinds to which `workloadPriorityClasses` applies, if not the default ones. */
  readonly jobKinds?: readonly JobKind[] | undefined;
  /** The resources that ClassDefinitions name, from `listReferrers`. */
  readonly referrers?: readonly GroupResource[] | undefined;
  /** Called for one of `referrers` that cannot be listed. The scan continues, since that affects only its own kind. */
  onUnreadable?(resource: string, reason: string): void;
  readonly pageSize?: number;
  readonly requestsPerSecond?: number;
  readonly signal?: AbortSignal | undefined;
  /** Called after each page, with the number of objects read so far. */
  onProgress?(resource: string, readCount: number): void;
}

/** A valid argument of `evaluateManifest`. Retain only the fields you need: `object` is most of a page's memory. */
export interface ScannedObject extends GroupResource, Workload {
  readonly namespace: string;
  readonly object: StoredObject;
  readonly jobKinds: ScanOptions["jobKinds"];
  readonly workload: Workload;
}

interface ScannedResource extends Collection {
  /** Unknown for a job kind that the operator added. A custom resource's list items name their own. */
  readonly kind?: string;
  readonly template: boolean;
  /** Set if it is scanned only because a ClassDefinition names it. */
  readonly isOptional?: true;
}

/** Each namespace costs a request for each resource. Beyond this many, one pass over the cluster is cheaper. */
const MAX_NAMESPACED_LISTS = 5;

/**
 * Yields every governed object and workload that still uses a class or can create an object that does. It retains one
 * page at a time, and a reference for each active ReplicaSet or job that has a controller.
 */
export async function* scanObjects(client: KubeClient, options: ScanOptions = {}): AsyncGenerator<ScannedObject> {
  const { namespaces, jobKinds, referrers = [], signal, requestsPerSecond = 20 } = options;
  const rateLimit = new RateLimiter(requestsPerSecond);
  const workloads = new ControllerIndex();
  const scopes = namespaces && namespaces.size <= MAX_NAMESPACED_LISTS ? [...namespaces] : [undefined];
  let readCount = 0;

  for (const source of addReferrers(getScannedResources(jobKinds), referrers).flatMap((each) =>
    scopes.map((namespace) => ({ ...each, namespace })),
  )) {
    await rateLimit.acquire(signal);
    for await (const { version, items, hasMore } of listResourcePages(client, source, options)) {
      for (const object of items) {
        const { namespace } = object.metadata;
        // A definition can name a cluster-scoped resource by mistake.
        if (!namespace || namespaces?.has(namespace) === false || isInactive(source.resource, object)) continue;
        yield { ...createScannedObject(source, version, object, workloads), jobKinds };
      }
      readCount += items.length;
      options.onProgress?.(source.resource, readCount);
      if (hasMore) await rateLimit.acquire(signal);
    }
  }
}

async function* listResourcePages(
  client: KubeClient,
  source: ScannedResource,
  { signal, pageSize = 500, onUnreadable }: ScanOptions,
): AsyncGenerator<Page<StoredObject>> {
  try {
    yield* listPages<StoredObject>(client, source, { signal, pageSize });
  } catch (error) {
    if (!source.isOptional || signal?.aborted) throw error;
    onUnreadable?.(formatGroupResource(source), getErrorMessage(error));
  }
}

/** Returns `resources`, followed by those of `referrers` that are not among them. */
function addReferrers(resources: ScannedResource[], referrers: readonly GroupResource[]): ScannedResource[] {
  const added = referrers.filter((api) => !includesResource(resources, api));
  return [...resources, ...added.map((api) => ({ ...api, versions: [], template: true, isOptional: true as const }))];
}

function createScannedObject(
  { group, resource, kind, template }: ScannedResource,
  version: string,
  object: StoredObject,
  workloads: ControllerIndex,
): Omit<ScannedObject, "jobKinds"> {
  const { name, namespace = "", uid = "" } = object.metadata;
  const self = {
    apiVersion: formatApiVersion(group, version),
    kind: kind ?? object.kind ?? resource,
    name,
    uid,
  };
  const controller = getController(object);
  if (controller && template) workloads.setController(uid, controller);
  return { ...self, group, resource, namespace, object, workload: workloads.findRoot(controller ?? self) };
}

/** Returns controllers before the objects that they create, so that an object's owner chain is known when it is read. */
function getScannedResources(jobKinds: readonly JobKind[] | undefined): ScannedResource[] {
  const added = (jobKinds ?? [])
    .filter((job) => !includesResource(governedResources, job))
    .map(({ group, version, resource }) => ({ group, resource, versions: [version], template: true }));
  const custom = governedResources.filter((api) => api.kueueOnly && includesResource(jobKinds ?? defaultJobKinds, api));
  const builtIn = governedResources.filter((api) => !api.kueueOnly);
  const getScanOrder = ({ template, resource }: ScannedResource): number =>
    template ? Number(resource === "jobs") : 2;
  return [...added, ...custom, ...builtIn.sort((a, b) => getScanOrder(a) - getScanOrder(b))];
}
