// The kinds of class that a ClassQuota can limit, and the resource names that it accepts for each.
import { validateQualifiedName } from "../fields/names.ts";
import { priority } from "../kinds/priority.ts";
import { runtime } from "../kinds/runtime.ts";
import { storage } from "../kinds/storage.ts";
import { volumeAttributes } from "../kinds/volume-attributes.ts";
import { formatQuantity, type Quantity } from "../quantity.ts";

/** By the field of a ClassQuota's spec. */
export const quotaKinds = {
  priorityClasses: { kind: priority, consumer: "pods" },
  runtimeClasses: { kind: runtime, consumer: "pods" },
  storageClasses: { kind: storage, consumer: "persistentvolumeclaims" },
  volumeAttributesClasses: { kind: volumeAttributes, consumer: "persistentvolumeclaims" },
} as const;

export type QuotaKey = keyof typeof quotaKinds;
/** The resource whose objects are counted. */
export type QuotaConsumer = (typeof quotaKinds)[QuotaKey]["consumer"];

export const QUOTA_KEYS = Object.keys(quotaKinds) as readonly QuotaKey[];

/** The resource name for the number of objects. */
export const COUNT = "count";

const POD_RESOURCE = /^(?:(?:requests|limits)\.(?:cpu|memory|ephemeral-storage)|requests\.hugepages-\w+)$/;
const BYTE_RESOURCE = /^(?:requests|limits)\.(?:memory|storage|ephemeral-storage|hugepages-\w+)$/;

/** The resource names of each consumer, for messages. */
export const RESOURCE_DESCRIPTIONS: Readonly<Record<QuotaConsumer, string>> = {
  pods: "count; requests.X or limits.X for cpu, memory or ephemeral-storage; or requests.X for huge pages or an extended resource",
  persistentvolumeclaims: "count or requests.storage",
};

/** True if objects of `consumer` can use the quota resource `name`, such as `requests.cpu`. */
export function isQuotaResource(consumer: QuotaConsumer, name: string): boolean {
  if (name === COUNT) return true;
  if (consumer === "persistentvolumeclaims") return name === "requests.storage";
  return (
    POD_RESOURCE.test(name) || (name.startsWith("requests.") && isExtendedResource(name.slice("requests.".length)))
  );
}

function isExtendedResource(name: string): boolean {
  return name.includes("/") && validateQualifiedName(name, []).length === 0;
}

/** Returns `quantity` as text, with a suffix that suits the quota resource `name`. */
export function formatResourceQuantity(name: string, quantity: Quantity): string {
  return formatQuantity(quantity, { isBytes: BYTE_RESOURCE.test(name) });
}
