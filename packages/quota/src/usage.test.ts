// e2e/quota/differential.test.ts compares the sums with a real ResourceQuota. These are the cases that it cannot produce.
import { expect, test } from "vitest";
import { formatAmounts } from "./amounts.ts";
import { getCharges } from "./charges.ts";
import { checkObject } from "./check.ts";
import { createGoldPod, createGoldQuota, createQuota } from "./testing.ts";
import { getObjectUsage, getUpdatedUsage, type ObjectUsage } from "./usage.ts";

const getUsage = (object: object, consumer: ObjectUsage["consumer"] = "pods") =>
  getObjectUsage(consumer, object) as ObjectUsage;

test("a deleted pod counts until a further grace period has passed", () => {
  const pod = createGoldPod("1", { deletionTimestamp: "2027-01-01T00:00:00Z", deletionGracePeriodSeconds: 30 });
  expect(getObjectUsage("pods", pod, Date.parse("2027-01-01T00:00:30Z"))).toBeDefined();
  expect(getObjectUsage("pods", pod, Date.parse("2027-01-01T00:00:31Z"))).toBeUndefined();
});

test.each([
  [2, "1"],
  [1, "8"],
  [undefined, "8"],
])("a resize of generation 2 that is infeasible at generation %s counts %s cores", (observedGeneration, expected) => {
  const status = {
    conditions: [{ type: "PodResizePending", reason: "Infeasible", observedGeneration }],
    containerStatuses: [{ name: "app", allocatedResources: { cpu: "1" } }],
  };
  const { amounts } = getUsage({ ...createGoldPod("8", { generation: 2 }), status });
  expect(formatAmounts(amounts)["requests.cpu"]).toBe(expected);
});

test("a claim that changes its VolumeAttributesClass counts once in each item", () => {
  const items = [["old"], ["new"], ["new", "old"]].map((names) => ({ names, hard: { count: 1 } }));
  const quota = createQuota({ volumeAttributesClasses: items });
  const status = { currentVolumeAttributesClassName: "old" };
  const [previous, usage] = ["old", "new"].map((volumeAttributesClassName) =>
    getUsage({ spec: { volumeAttributesClassName }, status }, "persistentvolumeclaims"),
  ) as [ObjectUsage, ObjectUsage];
  expect([...getCharges(quota, usage).values()].map(formatAmounts)).toEqual(Array(3).fill({ count: "1" }));
  expect([...getCharges(quota, usage, previous).keys()]).toEqual([quota.items[1]?.id]);
});

test.each<[string, object, object, string | undefined]>([
  ["fits exactly", { "requests.cpu": "0.3" }, createGoldPod("300m"), undefined],
  [
    "exceeds by one nanocore",
    { "requests.cpu": "0.3" },
    createGoldPod("300000001n"),
    "requested 300000001n, used 0, limit 300m",
  ],
  ["needs none of an exhausted resource", { "requests.example.com/gpu": 0 }, createGoldPod("1"), undefined],
  [
    "omits a limited resource",
    { "limits.memory": "1Gi" },
    createGoldPod("1"),
    'container "app" must set limits.memory',
  ],
  [
    "sets it at the pod level",
    { "requests.cpu": 1 },
    { spec: { priorityClassName: "gold", resources: { requests: { cpu: "1" } }, containers: [{ name: "app" }] } },
    undefined,
  ],
  ["meets an invalid quota", { cpu: 100 }, createGoldPod("1"), "is invalid, so it admits nothing"],
])("checks a pod that %s", (_description, hard, object, expected) => {
  const violation = checkObject(createGoldQuota(hard), "shop", new Map(), { object, usage: getUsage(object) });
  expect(violation?.message).toEqual(expected && expect.stringContaining(expected));
});

test("a pod can shrink in a group that is over its limit", () => {
  const [object, oldObject] = [createGoldPod("2"), createGoldPod("3")];
  const quota = createGoldQuota({ count: 0, "requests.cpu": 1 });
  const request = { object, oldObject, usage: getUsage(object), previous: getUsage(oldObject) };
  expect(checkObject(quota, "shop", getCharges(quota, request.previous), request)).toBeUndefined();
});

test("a pod that requests none of an item's resources has no charge", () => {
  expect(getCharges(createGoldQuota({ "requests.example.com/gpu": 1 }), getUsage(createGoldPod("1"))).size).toBe(0);
});

test.each([
  ["8", 1, "1"],
  ["4", undefined, "4"],
])(
  "an update of an infeasible 8 cores to %s, observed at generation %s, uses %s",
  (cpu, observedGeneration, expected) => {
    const status = {
      conditions: [{ type: "PodResizePending", reason: "Infeasible", observedGeneration }],
      containerStatuses: [{ name: "app", allocatedResources: { cpu: "1" } }],
    };
    const oldObject = { ...createGoldPod("8", { generation: 1 }), status };
    const usage = getUpdatedUsage(
      "pods",
      { ...createGoldPod(cpu, { generation: 2 }), status },
      oldObject,
    ) as ObjectUsage;
    expect(formatAmounts(usage.amounts)["requests.cpu"]).toBe(expected);
  },
);
