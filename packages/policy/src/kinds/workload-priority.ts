// A job of any kind names Kueue's WorkloadPriorityClass in a label. A default goes only on jobs that name a queue.
// Kueue can fill in the class called "default", which therefore counts as the cluster-wide default. Since 0.20 it does
// that on objects that are not queued too, where the label has no effect.
import { validateDnsSubdomain, validateLabelValue } from "../fields/names.ts";
import { getValueAt } from "../json.ts";
import { QUEUE_LABEL, WORKLOAD_PRIORITY_LABEL } from "../labels.ts";
import { jobKinds } from "./api-resources.ts";
import { type ClassKind, createClassField, type FieldCondition } from "./kind.ts";

/** Kueue before 0.15 also takes the queue's name from an annotation. */
export const QUEUED: readonly FieldCondition[] = [
  { path: ["metadata", "labels", QUEUE_LABEL] },
  { path: ["metadata", "annotations", QUEUE_LABEL] },
];

export const workloadPriority: ClassKind = {
  group: "kueue.x-k8s.io",
  versions: ["v1beta2", "v1beta1"],
  resource: "workloadpriorityclasses",
  kind: "WorkloadPriorityClass",
  key: "workloadPriorityClasses",
  tenantPaths: [["workloadPriorityClasses"]],
  usedBy: jobKinds,
  classFields: [createClassField(["metadata", "labels", WORKLOAD_PRIORITY_LABEL], { mutable: true })],
  enabledBy: QUEUED,
  ignoresUnownedUntilEnabled: true,
  withoutClass: "admitted",
  defaultedOn: ["create"],
  limits: ["maxValue"],
  validateName: (name, path) => [...validateDnsSubdomain(name, path), ...validateLabelValue(name, path)].slice(0, 1),
  isClusterDefault: (object) => getValueAt(object, ["metadata", "name"]) === "default",
  getClassAttributes: ({ value }) => (Number.isFinite(value) ? { value: value as number } : {}),
};
