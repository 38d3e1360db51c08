// A Pod names its PriorityClass in spec.priorityClassName, and with none runs at priority 0. Kubernetes copies the
// class's value and preemption policy into the Pod and rejects one where the three disagree, so a default sets the
// name and removes the other two, which the API server fills in again after the webhooks. A PodGroup has the same
// three fields, and preempts by them for all its pods.
import { asObject, getValueAt, isObject } from "../json.ts";
import { defineApiResource, pods } from "./api-resources.ts";
import { type ClassKind, createClassField } from "./kind.ts";

const SPEC = ["spec"];

const podGroups = [
  { ...defineApiResource("scheduling.k8s.io", "v1beta1", "PodGroup"), versions: ["v1beta1", "v1alpha3", "v1alpha2"] },
  defineApiResource("scheduling.k8s.io", "v1alpha3", "CompositePodGroup"),
];

/** Every cluster has these two, and Kubernetes allows no other name that starts with `system-`. */
export const SYSTEM_CLASSES: readonly { name: string; value: number; preempts: boolean }[] = [
  { name: "system-cluster-critical", value: 2_000_000_000, preempts: true },
  { name: "system-node-critical", value: 2_000_001_000, preempts: true },
];

export const priority: ClassKind = {
  group: "scheduling.k8s.io",
  versions: ["v1"],
  resource: "priorityclasses",
  kind: "PriorityClass",
  key: "priorityClasses",
  tenantPaths: [["priorityClasses"]],
  usedBy: [pods, ...podGroups],
  classFields: [createClassField(["spec", "priorityClassName"])],
  withoutClass: "admitted",
  valueWithoutClass: 0,
  defaultedOn: ["create"],
  limits: ["maxValue", "allowPreemption"],
  derivedFields: ["priority", "preemptionPolicy"],
  isClusterDefault: ({ globalDefault }) => globalDefault === true,
  injectionOrder: (a, b) => (a.value ?? 0) - (b.value ?? 0),
  getClassAttributes: ({ value = 0, preemptionPolicy }) => ({
    ...(Number.isFinite(value) && { value: value as number }),
    preempts: preemptionPolicy !== "Never",
  }),
  getObjectPriority(pod) {
    const spec = getValueAt(pod, SPEC);
    if (!isObject(spec) || typeof spec.priority !== "number") return undefined;
    const { priority: value, preemptionPolicy } = spec;
    // A PodGroup gets a preemption policy only behind a feature gate.
    const isUnset = preemptionPolicy === undefined && podGroups.some(({ kind }) => kind === asObject(pod).kind);
    return isUnset ? { value } : { value, preempts: preemptionPolicy !== "Never" };
  },
};
