import { isObject, type PatchOperation } from "@classgate/policy";

/** Kueue's controller removes it once no workload uses the queue. */
const FINALIZER = "kueue.x-k8s.io/resource-in-use";
const DEFAULT_PREEMPTION = { reclaimWithinCohort: "Never", withinClusterQueue: "Never" };

const isAbsent = (value: unknown): boolean => value === undefined || value === null;

/**
 * Returns the JSON Patch that defaults the new ClusterQueue `object`. It is empty if none is needed. A
 * field of the wrong type is left for validation to reject.
 */
export function getClusterQueuePatch(object: unknown): PatchOperation[] {
  if (!isObject(object)) return [];
  const { metadata, spec } = object;
  const operations: PatchOperation[] = [];
  const addOperation = (path: string, value: unknown): void => void operations.push({ op: "add", path, value });

  if (isAbsent(metadata)) addOperation("/metadata", { finalizers: [FINALIZER] });
  else if (isObject(metadata)) {
    const { finalizers } = metadata;
    if (isAbsent(finalizers)) addOperation("/metadata/finalizers", [FINALIZER]);
    else if (Array.isArray(finalizers) && !finalizers.includes(FINALIZER))
      addOperation("/metadata/finalizers/-", FINALIZER);
  }
  if (isAbsent(spec)) addOperation("/spec", { preemption: DEFAULT_PREEMPTION });
  else if (isObject(spec) && isAbsent(spec.preemption)) addOperation("/spec/preemption", DEFAULT_PREEMPTION);

  return operations;
}
