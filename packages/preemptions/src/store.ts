import type { Preemption } from "@classgate/audit-events";
import type { EventReason, PreemptionReport } from "./report.ts";

/** Remembers across restarts which preemptions have been recorded. One instance serves one leader term. */
export interface PreemptionStore {
  /** Loads the state for the Events created since `time`, and calls `onRecorded` for each record that it can read back. */
  load(time: number, onRecorded: (data: Preemption) => void): Promise<void>;
  /** True if `report` is known to be recorded, although `load` did not return it. */
  has?(reason: EventReason, report: PreemptionReport): boolean;
  /** Notes that every Event of `reason` up to `resourceVersion` is recorded. */
  commit?(reason: EventReason, resourceVersion: bigint): Promise<void>;
}

/** Returns the key of what an Event reports. Kueue's client may merge several preemptions of a Workload into one Event. */
export function getEventKey({ eventUid, preemptorUid }: Pick<Preemption, "eventUid" | "preemptorUid">): string {
  return preemptorUid ? `${eventUid}.${preemptorUid}` : eventUid;
}

/**
 * Returns the key under which copies of a verified Event are one preemption. An unverified one has its Event's key, so
 * that it cannot suppress a real one. The key has the victim's namespace and name, because a victim that is not found
 * is verified with whatever UID the Event claims. A Workload, unlike a pod, survives its preemption.
 */
export function getVictimKey(data: Preemption): string {
  const { namespace, pod, uid } = data.victim;
  return getEventKey(data.verified ? { ...data, eventUid: `${namespace}/${pod}/${uid}` } : data);
}
