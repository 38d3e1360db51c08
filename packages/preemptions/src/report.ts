// Parses the Kubernetes Events that report a preemption. Whoever may edit a namespace may create Events in it, so only an
// Event's own metadata is trusted here.
import { type Preemption, truncateText } from "@classgate/audit-events";
import type { Collection, KubeObject } from "@classgate/kube";
import { asObject, asString } from "@classgate/policy";

/** kube-scheduler and Kueue use the first, and the kubelet the second. A field selector can match only one. */
export const EVENT_REASONS = ["Preempted", "Preempting"] as const;
export type EventReason = (typeof EVENT_REASONS)[number];

export const KUEUE_GROUP = "kueue.x-k8s.io";

export interface ObjectReference {
  readonly apiVersion: string;
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  readonly uid: string;
}

/** What an Event claims. */
export interface PreemptionReport {
  readonly reporter: Preemption["reporter"];
  readonly eventUid: string;
  readonly resourceVersion: bigint;
  /** When the API server stored the Event, in milliseconds. */
  readonly time: number;
  readonly node: string | null;
  readonly victim: ObjectReference;
  /** Only kube-scheduler names the preemptor. */
  readonly preemptor?: ObjectReference | undefined;
  /** Kueue gives the UID of the preempting Workload, and that of its job if it has one. */
  readonly preemptorUid?: string | undefined;
  readonly preemptorJobUid?: string | undefined;
}

const SCHEDULER_MESSAGE = /^Preempted by .* on node ([a-z\d.-]{1,253})$/;
const KUEUE_MESSAGE = /Preempted to accommodate a workload \(UID: ([\da-f-]{36})(?:, JobUID: ([\da-f-]{36}))?/;

export function getEventCollection(reason: EventReason, namespace?: string): Collection {
  return { group: "", versions: ["v1"], resource: "events", namespace, fieldSelector: `reason=${reason}` };
}

/**
 * Returns the preemption that `event` reports, or undefined if it reports none. A pod that kube-scheduler only returns to
 * its queue, before binding it, has a different message and is not a victim.
 */
export function parseReport(event: KubeObject): PreemptionReport | undefined {
  const { uid = "", namespace = "", resourceVersion = "0", creationTimestamp = "" } = event.metadata;
  const { reason, involvedObject, related, source, message } = asObject(event);
  const victim = toReference(involvedObject);
  // The API server lets an Event refer to an object in another namespace.
  if (victim.namespace !== namespace || victim.name === "") return undefined;
  const time = Date.parse(creationTimestamp);
  const common = { eventUid: uid, resourceVersion: BigInt(resourceVersion), time, victim };

  if (victim.kind === "Workload" && victim.apiVersion.startsWith(`${KUEUE_GROUP}/`)) {
    const [match, preemptorUid, preemptorJobUid] = KUEUE_MESSAGE.exec(asString(message)) ?? [];
    return match ? { ...common, reporter: "kueue", node: null, preemptorUid, preemptorJobUid } : undefined;
  }
  if (victim.kind !== "Pod") return undefined;
  if (reason === "Preempting") {
    return { ...common, reporter: "kubelet", node: truncateText(asObject(source).host) || null };
  }
  const [, node] = SCHEDULER_MESSAGE.exec(asString(message)) ?? [];
  if (node === undefined) return undefined;
  return { ...common, reporter: "scheduler", node, preemptor: related ? toReference(related) : undefined };
}

function toReference(value: unknown): ObjectReference {
  const { apiVersion, kind, namespace, name, uid } = asObject(value);
  return {
    apiVersion: truncateText(apiVersion),
    kind: truncateText(kind),
    namespace: truncateText(namespace),
    name: truncateText(name),
    uid: truncateText(uid),
  };
}
