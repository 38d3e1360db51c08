import { expect, test } from "vitest";
import { getPreemptionScope } from "./metrics.ts";
import { verifyReport } from "./verify.ts";

const time = Date.parse("2027-03-03T12:00:00Z");
const report = { reporter: "scheduler", time, node: "a", preemptor: { kind: "Pod" } };
const victim = {
  spec: { priority: 1, nodeName: "a" },
  status: { conditions: [{ type: "DisruptionTarget", reason: "PreemptionByScheduler" }] },
};
const nominated = { spec: { priority: 2 }, status: { nominatedNodeName: "a" } };
const buildBoundPod = (nodeName, lastTransitionTime) => ({
  spec: { priority: 2, nodeName },
  status: { conditions: [{ type: "PodScheduled", lastTransitionTime }] },
});

test.each([
  ["a nominated preemptor", victim, nominated, "verified"],
  ["a deleted victim", undefined, nominated, "verified"],
  ["a preemptor that was just bound", undefined, buildBoundPod("a", "2027-03-03T11:59:00Z"), "verified"],
  ["a preemptor that was bound long ago", undefined, buildBoundPod("a", "2027-03-03T10:00:00Z"), "unverified"],
  ["a preemptor on another node", victim, buildBoundPod("b", "2027-03-03T12:00:00Z"), "unverified"],
  ["a preemptor that is not yet nominated", victim, { spec: { priority: 2 } }, "pending"],
  ["no preemptor", victim, undefined, "unverified"],
  ["an equal priority", victim, { ...nominated, spec: { priority: 1 } }, "unverified"],
  ["a non-preempting class", victim, { ...nominated, spec: { priority: 2, preemptionPolicy: "Never" } }, "unverified"],
  ["a victim that still runs", { spec: victim.spec }, nominated, "unverified"],
  ["a victim on another node", { ...victim, spec: { priority: 1, nodeName: "b" } }, nominated, "unverified"],
])("kube-scheduler's report with %s", (_name, victimPod, preemptor, expected) => {
  expect(verifyReport(report, { victim: victimPod, preemptor })).toBe(expected);
});

const buildWorkload = (message) => ({ status: { conditions: [{ type: "Preempted", message }] } });

test.each([
  ["kubelet", { status: { reason: "Preempting" } }, "verified"],
  ["kubelet", { status: {} }, "pending"],
  ["kubelet", undefined, "unverified"],
  ["kueue", buildWorkload("Preempted to accommodate a workload (UID: u1, JobUID: j)"), "verified"],
  ["kueue", buildWorkload("Preempted to accommodate a workload (UID: u2, JobUID: u1)"), "unverified"],
  ["kueue", {}, "unverified"],
])("a report of %s about %j is %s", (reporter, object, expected) => {
  expect(verifyReport({ reporter, preemptorUid: "u1" }, { victim: object, preemptor: undefined })).toBe(expected);
});

test.each([
  [{ namespace: "b", group: "shop" }, "shop", "within_group"],
  [{ namespace: "b", group: "lab" }, "shop", "across_groups"],
  [{ namespace: "b", group: null }, null, "across_groups"],
  [{ namespace: "a", group: null }, null, "within_group"],
  [{ namespace: "kube-system", group: null }, "shop", "system"],
  [null, "shop", "unknown"],
])("the preemptor %j of a victim in group %s has the scope %s", (preemptor, group, expected) => {
  const data = { verified: true, reporter: "kueue", victim: { namespace: "a", group }, preemptor };
  expect(getPreemptionScope(data, ["kube-system"])).toBe(expected);
});
