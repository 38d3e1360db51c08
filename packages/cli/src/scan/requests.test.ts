import { expect, test } from "vitest";
import { getResourceRequests } from "./requests.ts";

const createContainer = (cpu, memory = undefined) => ({ resources: { requests: { cpu, memory } } });
const createSidecar = (cpu) => ({ ...createContainer(cpu), restartPolicy: "Always" });

test.each([
  [
    "sums container requests",
    { containers: [createContainer("100m", "1Gi"), createContainer("200m", "1.500G"), {}] },
    300,
    2 ** 30 + 1.5e9,
  ],
  ["parses an exponent", { containers: [createContainer("2", "12e6")] }, 2000, 12e6],
  [
    "the largest init container counts",
    { initContainers: [createContainer("2"), createContainer("1")], containers: [createContainer("1")] },
    2000,
    0,
  ],
  [
    "adds a sidecar to the containers",
    { initContainers: [createSidecar("1")], containers: [createContainer("1")] },
    2000,
    0,
  ],
  [
    "adds a sidecar to later init containers",
    { initContainers: [createSidecar("1"), createContainer("3")], containers: [createContainer("1")] },
    4000,
    0,
  ],
  [
    "omits a sidecar from earlier init containers",
    { initContainers: [createContainer("3"), createSidecar("1")], containers: [createContainer("1")] },
    3000,
    0,
  ],
  ["overhead is added", { overhead: { cpu: "250m", memory: "1Ki" }, containers: [createContainer("1")] }, 1250, 1024],
  [
    "prefers the pod-level request",
    { ...createContainer("4"), containers: [createContainer("1", "1Mi")] },
    4000,
    2 ** 20,
  ],
])("%s", (_, spec, milliCpu, memory) => {
  expect(getResourceRequests({ group: "", resource: "pods", object: { spec } })).toEqual({
    milliCpu,
    memory,
    storage: 0,
  });
});

test("ignores the resources field of a custom resource", () => {
  const object = { spec: { resources: { requests: { storage: { much: true } } } } };
  expect(getResourceRequests({ group: "example.com", resource: "pods", object })).toEqual({
    milliCpu: 0,
    memory: 0,
    storage: 0,
  });
});
