// What one pod or PersistentVolumeClaim uses, counted as a ResourceQuota counts it.
import { isDeepStrictEqual } from "node:util";
import {
  asObject,
  asString,
  COUNT,
  isQuotaResource,
  type JsonObject,
  matchesClasses,
  ONE_UNIT,
  type QuotaConsumer,
  type QuotaItem,
  type QuotaKey,
  quotaKinds,
  roundUpQuantity,
} from "@classgate/policy";
import { type Amounts, getMaxAmounts, parseAmounts } from "./amounts.ts";
import { getPodLimits, getPodRequests } from "./pod-resources.ts";

/** Everything about an object that a quota depends on. */
export interface ObjectUsage {
  readonly consumer: QuotaConsumer;
  /** A claim has several VolumeAttributesClasses while it changes from one to another. */
  readonly classes: Readonly<Partial<Record<QuotaKey, readonly string[]>>>;
  readonly priority?: number;
  /** By quota resource, such as `count` or `requests.cpu`. */
  readonly amounts: Amounts;
}

export const STORAGE_CLASS_ANNOTATION = "volume.beta.kubernetes.io/storage-class";

/** True if a ClassQuota counts the objects of `resource` in `group`. */
export function isQuotaConsumer<T extends { group: string; resource: string }>(
  target: T,
): target is T & { resource: QuotaConsumer } {
  return target.group === "" && Object.values(quotaKinds).some(({ consumer }) => consumer === target.resource);
}

/** Returns what `object` uses at the time `now`, in milliseconds. Undefined for a pod that no longer counts. */
export function getObjectUsage(consumer: QuotaConsumer, object: unknown, now = Date.now()): ObjectUsage | undefined {
  if (consumer === "persistentvolumeclaims") return getClaimUsage(asObject(object));
  const { phase } = asObject(asObject(object).status);
  const hasEnded = phase === "Succeeded" || phase === "Failed" || now > (getReleaseTime(object) ?? now);
  return hasEnded ? undefined : getPodUsage(asObject(object));
}

/** Returns what `object` uses if it replaces `oldObject`. The node may accept a resize even if it rejected the last one. */
export function getUpdatedUsage(consumer: QuotaConsumer, object: unknown, oldObject: unknown): ObjectUsage | undefined {
  if (consumer !== "pods") return getObjectUsage(consumer, object);
  const pod = asObject(object);
  const isResize = !isDeepStrictEqual(getPodUsage({ spec: pod.spec }), getPodUsage({ spec: asObject(oldObject).spec }));
  return getObjectUsage(
    consumer,
    isResize ? { ...pod, status: { ...asObject(pod.status), conditions: [] } } : oldObject,
  );
}

/** Returns the time after which a deleted `pod` no longer counts, even if it is stuck on a lost node or a finalizer. */
export function getReleaseTime(pod: unknown): number | undefined {
  const { deletionTimestamp, deletionGracePeriodSeconds } = asObject(asObject(pod).metadata);
  if (typeof deletionTimestamp !== "string" || typeof deletionGracePeriodSeconds !== "number") return undefined;
  return Date.parse(deletionTimestamp) + deletionGracePeriodSeconds * 1000;
}

/** True if `item` limits the object that has `usage`. */
export function matchesItem(item: QuotaItem, { consumer, classes, priority }: ObjectUsage): boolean {
  return quotaKinds[item.key].consumer === consumer && matchesClasses(item, classes[item.key] ?? [], priority);
}

function getPodUsage(pod: JsonObject): ObjectUsage {
  const { priorityClassName, runtimeClassName, priority } = asObject(pod.spec);
  const addPrefix = (prefix: string, amounts: Amounts) =>
    Array.from(amounts, ([name, quantity]) => [`${prefix}.${name}`, quantity] as const);
  const amounts = [...addPrefix("requests", getPodRequests(pod)), ...addPrefix("limits", getPodLimits(pod))];
  return {
    consumer: "pods",
    classes: { priorityClasses: toNames(priorityClassName), runtimeClasses: toNames(runtimeClassName) },
    ...(typeof priority === "number" && { priority }),
    amounts: new Map([[COUNT, ONE_UNIT], ...amounts.filter(([name]) => isQuotaResource("pods", name))]),
  };
}

function getClaimUsage({ metadata, spec, status }: JsonObject): ObjectUsage {
  const { storageClassName, volumeAttributesClassName, resources } = asObject(spec);
  const { allocatedResources, currentVolumeAttributesClassName, modifyVolumeStatus } = asObject(status);
  const { targetVolumeAttributesClassName } = asObject(modifyVolumeStatus);
  const annotatedClassName = asObject(asObject(metadata).annotations)[STORAGE_CLASS_ANNOTATION];
  // After a failed expansion the request can shrink, while the volume keeps what was allocated.
  const sizes = getMaxAmounts(parseAmounts(asObject(resources).requests), parseAmounts(allocatedResources));
  return {
    consumer: "persistentvolumeclaims",
    classes: {
      storageClasses: toNames(annotatedClassName ?? storageClassName),
      volumeAttributesClasses: toNames(
        volumeAttributesClassName,
        currentVolumeAttributesClassName,
        targetVolumeAttributesClassName,
      ),
    },
    amounts: new Map([
      [COUNT, ONE_UNIT],
      ["requests.storage", roundUpQuantity(sizes.get("storage") ?? 0n)],
    ]),
  };
}

function toNames(...values: unknown[]): string[] {
  return [...new Set(values.map(asString))].filter((name) => name !== "");
}
