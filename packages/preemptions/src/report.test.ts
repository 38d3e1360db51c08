import { expect, test } from "vitest";
import { getObjectPath } from "./object-reader.ts";
import { describeParty } from "./party.ts";
import { parseReport } from "./report.ts";

const UID = "0b1e7c1a-6f0e-4c53-9d0a-2f8f3c1d5e77";
const pod = { apiVersion: "v1", kind: "Pod", namespace: "gas", name: "batch", uid: "v" };
const workload = { ...pod, apiVersion: "kueue.x-k8s.io/v1beta2", kind: "Workload" };
const buildEvent = (fields) => ({
  metadata: { name: "e", namespace: "gas", uid: "e", resourceVersion: "7", creationTimestamp: "2027-03-03T12:00:00Z" },
  reason: "Preempted",
  involvedObject: pod,
  message: "Preempted by pod p on node node-1",
  ...fields,
});
const kueueMessage = (jobUid) => `Preempted to accommodate a workload (UID: ${UID}, JobUID: ${jobUid}) due to x`;

test.each([
  [
    "kube-scheduler's",
    { related: pod },
    { reporter: "scheduler", node: "node-1", preemptor: pod, resourceVersion: 7n },
  ],
  ["the kubelet's", { reason: "Preempting", source: { host: "node-2" } }, { reporter: "kubelet", node: "node-2" }],
  ["Kueue's", { involvedObject: workload, message: kueueMessage(UID) }, { preemptorUid: UID, preemptorJobUid: UID }],
  [
    "Kueue's without a job",
    { involvedObject: workload, message: kueueMessage("UNKNOWN") },
    { preemptorJobUid: undefined },
  ],
])("parses %s Event", (_name, fields, expected) => {
  expect(parseReport(buildEvent(fields))).toMatchObject(expected);
});

test.each([
  ["an object in another namespace", { involvedObject: { ...pod, namespace: "oil" } }],
  ["another kind", { involvedObject: { ...pod, kind: "Node" } }],
  ["no object", { involvedObject: undefined }],
  ["a pod that was not yet bound", { message: "Preempted by pod p on node node-1 (in kube-scheduler memory)." }],
  ["a Workload, with another message", { involvedObject: workload }],
])("ignores an Event about %s", (_name, fields) => {
  expect(parseReport(buildEvent(fields))).toBeUndefined();
});

test.each([
  [pod, "/api/v1/namespaces/gas/pods/batch"],
  [workload, "/apis/kueue.x-k8s.io/v1beta2/namespaces/gas/workloads/batch"],
  [{ ...pod, name: ".." }, undefined],
  [{ ...pod, name: "batch/log" }, undefined],
  [{ ...pod, namespace: "" }, undefined],
  [{ ...pod, kind: "Secret" }, undefined],
  [{ ...workload, apiVersion: "example.com/v1" }, undefined],
])("the path of %j is %s", (reference, expected) => {
  expect(getObjectPath(reference)).toBe(expected);
});

test.each([
  [
    { kind: "ReplicaSet", name: "web-5d8" },
    { kind: "Deployment", name: "web" },
  ],
  [
    { kind: "ReplicaSet", name: "web" },
    { kind: "ReplicaSet", name: "web" },
  ],
  [
    { kind: "Job", name: "train" },
    { kind: "Job", name: "train" },
  ],
])("a pod that %j controls belongs to %j", (owner, expected) => {
  const metadata = { labels: { "pod-template-hash": "5d8" }, ownerReferences: [{ ...owner, controller: true }] };
  expect(describeParty(pod, { metadata }, undefined).workload).toEqual(expected);
});
