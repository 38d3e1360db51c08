// The pods and claims that a manifest results in, as admission would see them.

import type { QuotaConsumer } from "@classgate/policy";
import {
  type ApiResource,
  asList,
  asObject,
  asString,
  evaluateManifest,
  governedResources,
  isObject,
  type JsonObject,
  type Path,
  type PolicyStore,
  priority,
  quotaKinds,
  visitValuesAt,
} from "@classgate/policy";
import { isQuotaConsumer } from "@classgate/quota";
import type { FileObject } from "../manifests/objects.ts";
import { withClass } from "../with-class.ts";

export interface Consumer {
  readonly resource: QuotaConsumer;
  readonly object: JsonObject;
  /** The path of the template in the manifest, or empty for a pod or a claim. */
  readonly path: Path;
  /** The number of copies that exist for as long as the manifest does. Undefined if unknown, as for a job. */
  readonly replicaCount: number | undefined;
}

export interface ConsumerContext {
  readonly policy: PolicyStore;
  readonly namespace: string;
  readonly now: number;
}

const REPLICATED_RESOURCES = ["deployments", "statefulsets", "replicasets", "replicationcontrollers"];

/** Returns `fileObject` if it is a pod or a claim, and each pod or claim that has a template in it. */
export function listConsumers({ group, resource = "", object }: FileObject): Consumer[] {
  const target = { group, resource };
  const { replicas = 1 } = asObject(object.spec);
  const isReplicated = REPLICATED_RESOURCES.includes(resource) && Number.isSafeInteger(replicas);
  const replicaCount = isQuotaConsumer(target) ? 1 : isReplicated ? Math.max(0, replicas as number) : undefined;
  const templates: readonly { path: readonly string[]; creates: Pick<ApiResource, "group" | "resource"> }[] = [
    { path: [], creates: target },
    ...(governedResources.find((api) => api.group === group && api.resource === resource)?.templates ?? []),
  ];
  const consumers: Consumer[] = [];
  for (const { path: pattern, creates } of templates) {
    if (!isQuotaConsumer(creates)) continue;
    visitValuesAt(object, pattern, (value, path) => {
      if (isObject(value)) consumers.push({ resource: creates.resource, object: value, path: [...path], replicaCount });
    });
  }
  return consumers;
}

/** Returns `object` with its default classes and, for a pod, with its priority and the requests that its limits imply. */
export function applyDefaults(context: ConsumerContext, resource: QuotaConsumer, object: JsonObject): JsonObject {
  const { policy, namespace, now } = context;
  const { findings } = evaluateManifest(policy, { group: "", resource, object, namespace, now });
  let result: JsonObject = { metadata: object.metadata, spec: object.spec };
  for (const { kind } of Object.values(quotaKinds).filter(({ consumer }) => consumer === resource)) {
    const { field, path } = kind.classFields[0];
    const written = asObject(object.spec)[path.at(-1) as string] ?? undefined;
    // An empty class is a choice in a claim, and is the same as none in a pod.
    const isUnset = written === undefined || (written === "" && resource === "pods");
    const defaulted = findings.find((each) => each.field === field && each.outcome === "defaulted" && each.enforced);
    const name =
      defaulted?.applied ?? (isUnset ? policy.getClassList(kind.resource).getInjectedDefault()?.name : undefined);
    if (name) result = withClass(result, kind, name);
  }
  return resource === "pods" ? withPodDefaults(policy, result) : result;
}

/** Returns `pod` as the API server completes it: with its class's priority, and with its limits as absent requests. */
export function withPodDefaults(policy: PolicyStore, pod: JsonObject): JsonObject {
  const spec = asObject(pod.spec);
  const [initContainers, containers] = [spec.initContainers, spec.containers].map((list) =>
    asList(list).map((container) => applyDefaultRequests(asObject(container), [])),
  ) as [JsonObject[], JsonObject[]];
  // A pod-level limit becomes the pod's request only if no container requests that resource.
  const requestedNames = [...initContainers, ...containers].flatMap(({ resources }) =>
    Object.keys(asObject(asObject(resources).requests)),
  );
  const value = policy.get(priority.resource, asString(spec.priorityClassName))?.value;
  const completed = { ...applyDefaultRequests(spec, requestedNames), initContainers, containers };
  return { ...pod, spec: { ...completed, priority: value ?? spec.priority } };
}

function applyDefaultRequests(owner: JsonObject, excludedNames: readonly string[]): JsonObject {
  const { requests, limits } = asObject(owner.resources);
  const implied = Object.entries(asObject(limits)).filter(([name]) => !excludedNames.includes(name));
  return { ...owner, resources: { limits, requests: { ...Object.fromEntries(implied), ...asObject(requests) } } };
}
