import { expect, test } from "vitest";
import { isInactive } from "./stored.ts";
import { toSubmittedObject } from "./submitted-object.ts";
import { ControllerIndex } from "./workloads.ts";

const owned = { ownerReferences: [{ controller: true }] };

test.each([
  ["pods", { status: { phase: "Pending" } }, false],
  ["pods", { status: { phase: "Failed" } }, true],
  ["jobs", { status: { conditions: [{ type: "Suspended", status: "True" }] } }, false],
  ["jobs", { status: { conditions: [{ type: "Complete", status: "True" }] } }, true],
  ["replicasets", { spec: { replicas: 0 } }, false],
  ["replicasets", { spec: { replicas: 0 }, metadata: owned }, true],
  ["deployments", { spec: { replicas: 0 }, metadata: owned }, false],
  ["ingresses", { metadata: { deletionTimestamp: "2027-03-03T00:00:00Z" } }, true],
])("%s with %j: inactive is %s", (resource, object, expected) => {
  expect(isInactive(resource, { metadata: {}, ...object })).toBe(expected);
});

test("follows owner references to the root, and terminates on a cycle", () => {
  const workloads = new ControllerIndex();
  for (const [uid, owner] of ["ab", "bc", "xy", "yx"]) workloads.setController(uid, { uid: owner });
  expect(workloads.findRoot({ uid: "a" })).toEqual({ uid: "c" });
  expect(workloads.findRoot({ uid: "x" }).uid).toMatch(/[xy]/);
});

test("removes only classes that no client sent, and does not modify the stored object", () => {
  const spec = { priorityClassName: "silver", priority: 10, runtimeClassName: "kata" };
  const metadata = { managedFields: [{ fieldsV1: { "f:spec": { "f:runtimeClassName": {} } } }] };
  expect(toSubmittedObject({ metadata, spec })).toEqual({ metadata, spec: { runtimeClassName: "kata" } });
  expect(spec.priorityClassName).toBe("silver");
  expect(toSubmittedObject({ metadata: {}, spec })).toEqual({ metadata: {}, spec });
});

test.each([
  [{ "pv.kubernetes.io/bound-by-controller": "yes" }, {}],
  [{}, { volumeName: "data" }],
])("a bound claim with the annotations %j was submitted with %j", (annotations, spec) => {
  const metadata = { annotations, managedFields: [{ fieldsV1: {} }] };
  expect(toSubmittedObject({ metadata, spec: { volumeName: "data" } })).toEqual({ metadata, spec });
});
