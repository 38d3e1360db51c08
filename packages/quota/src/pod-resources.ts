// A pod's effective requests and limits, as the scheduler and ResourceQuota compute them. During a resize, the larger of
// what the spec asks for and what the node has allocated counts.
import { asList, asObject, asString, isObject, type JsonObject } from "@classgate/policy";
import { type Amounts, addAmounts, getMaxAmounts, parseAmounts, subtractAmounts } from "./amounts.ts";

type Field = "requests" | "limits";

/** Returns the resource list of one container, from its spec or its `status`. */
type ReadContainer = (container: JsonObject, status: JsonObject) => unknown;

const POD_LEVEL_RESOURCE = /^(cpu$|memory$|hugepages-)/;

/** Returns the requests of `pod` by resource, such as `cpu`, including its overhead. */
export function getPodRequests(pod: unknown): Amounts {
  const { spec, status, overhead, isInfeasible } = readPod(pod);
  const readSpec: ReadContainer = (container) => (isInfeasible ? undefined : getList(container, "requests"));
  const readAllocated: ReadContainer = (container, state) => state.allocatedResources ?? readSpec(container, state);
  const readActuated: ReadContainer = (container, state) =>
    getList(state, "requests") ?? readAllocated(container, state);
  const podStatuses = [status.allocatedResources, getList(status, "requests")];
  const reported = podStatuses.filter(isObject).map((list) => subtractAmounts(parseAmounts(list), overhead));
  // A kubelet that reports both totals has summed the containers' statuses already.
  const actual =
    reported.length === podStatuses.length
      ? reported
      : [sumContainers(spec, status, readAllocated), sumContainers(spec, status, readActuated)];
  const containers = getMaxAmounts(sumContainers(spec, status, readSpec), ...actual);
  const podLevel = hasPodLevel(spec, "requests") && getPodLevel(getList(spec, "requests"), reported, isInfeasible);
  return addAmounts(new Map([...containers, ...(podLevel || [])]), overhead);
}

/** Returns the limits of `pod` by resource. Overhead is added only to a limit that is set. */
export function getPodLimits(pod: unknown): Amounts {
  const { spec, status, overhead, isInfeasible } = readPod(pod);
  const readSpec: ReadContainer = (container) => (isInfeasible ? undefined : getList(container, "limits"));
  const readActuated: ReadContainer = (container, state) => getList(state, "limits") ?? readSpec(container, state);
  const reported = [getList(status, "limits")]
    .filter(isObject)
    .map((list) => subtractAmounts(parseAmounts(list), overhead));
  const containers = getMaxAmounts(
    sumContainers(spec, status, readSpec),
    reported[0] ?? sumContainers(spec, status, readActuated),
  );
  const hasPodResources = hasPodLevel(spec, "requests") || hasPodLevel(spec, "limits");
  const podLevel = hasPodResources && getPodLevel(getList(spec, "limits"), reported, isInfeasible);
  const limits = new Map([...containers, ...(podLevel || [])]);
  return addAmounts(limits, new Map([...overhead].filter(([name]) => limits.get(name))));
}

/** Returns the names of the containers of `pod` that do not set `field` for `resource`, unless the pod sets it. */
export function listContainersWithout(pod: unknown, field: Field, resource: string): string[] {
  const spec = asObject(asObject(pod).spec);
  const isSet = (owner: JsonObject): boolean => Object.hasOwn(asObject(getList(owner, field)), resource);
  if (isSet(spec)) return [];
  return [...asList(spec.initContainers), ...asList(spec.containers)]
    .map(asObject)
    .flatMap((container) => (isSet(container) ? [] : asString(container.name)));
}

function readPod(pod: unknown): { spec: JsonObject; status: JsonObject; overhead: Amounts; isInfeasible: boolean } {
  const { metadata, spec, status } = asObject(pod);
  const { generation } = asObject(metadata);
  // A condition from before the latest resize says nothing about that resize, which the node may yet accept. One
  // without observedGeneration, as kubelets before 1.34 write it, may be such a condition.
  const isInfeasible = asList(asObject(status).conditions)
    .map(asObject)
    .some(
      ({ type, reason, observedGeneration = null }) =>
        type === "PodResizePending" && reason === "Infeasible" && observedGeneration === generation,
    );
  return {
    spec: asObject(spec),
    status: asObject(status),
    overhead: parseAmounts(asObject(spec).overhead),
    isInfeasible,
  };
}

function getList({ resources }: JsonObject, field: Field): unknown {
  return asObject(resources)[field];
}

function hasPodLevel(spec: JsonObject, field: Field): boolean {
  return Object.keys(asObject(getList(spec, field))).some((name) => POD_LEVEL_RESOURCE.test(name));
}

function getPodLevel(specList: unknown, reported: readonly Amounts[], isInfeasible: boolean): Amounts {
  const requested = isInfeasible && reported.length > 0 ? [] : [parseAmounts(specList)];
  return new Map([...getMaxAmounts(...requested, ...reported)].filter(([name]) => POD_LEVEL_RESOURCE.test(name)));
}

/** Returns the peak of the containers that run at the same time. */
function sumContainers(spec: JsonObject, status: JsonObject, read: ReadContainer): Amounts {
  let running: Amounts = new Map();
  let peak: Amounts = new Map();
  for (const [container, state] of pairWithStatuses(spec.initContainers, status.initContainerStatuses)) {
    const total = addAmounts(running, parseAmounts(read(container, state)));
    peak = getMaxAmounts(peak, total);
    // A sidecar keeps running. Any other init container exits before the next one starts.
    if (container.restartPolicy === "Always") running = total;
  }
  for (const [container, state] of pairWithStatuses(spec.containers, status.containerStatuses))
    running = addAmounts(running, parseAmounts(read(container, state)));
  return getMaxAmounts(running, peak);
}

/** A container that was removed from the spec counts for as long as it runs. */
function pairWithStatuses(containers: unknown, statuses: unknown): [JsonObject, JsonObject][] {
  const unpaired = new Map(asList(statuses).map((state) => [asObject(state).name, asObject(state)]));
  const pairs = asList(containers)
    .map(asObject)
    .map((container): [JsonObject, JsonObject] => [container, unpaired.get(container.name) ?? {}]);
  for (const [{ name }] of pairs) unpaired.delete(name);
  for (const state of unpaired.values()) if (asObject(state.state).running) pairs.push([{}, state]);
  return pairs;
}
