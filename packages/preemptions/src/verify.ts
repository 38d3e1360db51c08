// Checks a report against fields that a namespace's editors cannot write: UIDs, priorities and statuses.
import { asList, asObject, asString, type JsonObject } from "@classgate/policy";
import type { PreemptionReport } from "./report.ts";

/** `pending` is unverified, but a status update that is probably in flight would verify it. */
export type Verification = "verified" | "unverified" | "pending";

/** The objects that a report names. Each is undefined unless it exists with the reported UID. */
export interface ReportedObjects {
  readonly victim: JsonObject | undefined;
  readonly preemptor: JsonObject | undefined;
}

/** kube-scheduler rate-limits its Events, so one can be stored long after the preemptor was bound. */
const MAX_EVENT_DELAY_MS = 600_000;

export function verifyReport(report: PreemptionReport, objects: ReportedObjects): Verification {
  if (report.reporter === "scheduler") return verifySchedulerReport(report, objects);
  const { victim } = objects;
  if (victim === undefined) return "unverified";
  if (report.reporter === "kubelet") {
    // The kubelet updates the status only after the containers have stopped.
    return asObject(victim.status).reason === "Preempting" ? "verified" : "pending";
  }
  const { message } = findCondition(victim, "Preempted");
  return asString(message).includes(`(UID: ${report.preemptorUid}`) ? "verified" : "unverified";
}

function verifySchedulerReport(report: PreemptionReport, { victim, preemptor }: ReportedObjects): Verification {
  if (preemptor === undefined) return "unverified";
  const { nodeName, priority = 0, preemptionPolicy } = asObject(preemptor.spec);
  if (preemptionPolicy === "Never") return "unverified";
  if (victim) {
    const isDisrupted = findCondition(victim, "DisruptionTarget").reason === "PreemptionByScheduler";
    if (!isDisrupted || Number(priority) <= Number(asObject(victim.spec).priority ?? 0)) return "unverified";
  }
  // A PodGroup has no node.
  if (report.preemptor?.kind !== "Pod") return victim ? "verified" : "unverified";
  if (victim && asObject(victim.spec).nodeName !== report.node) return "unverified";

  const boundAt = nodeName
    ? Date.parse(asString(findCondition(preemptor, "PodScheduled").lastTransitionTime))
    : report.time;
  if (!victim && !(report.time - boundAt <= MAX_EVENT_DELAY_MS)) return "unverified";
  const node = nodeName || asObject(preemptor.status).nominatedNodeName;
  if (!node) return "pending";
  return node === report.node ? "verified" : "unverified";
}

function findCondition(object: JsonObject, type: string): JsonObject {
  return asObject(asList(asObject(object.status).conditions).find((condition) => asObject(condition).type === type));
}
