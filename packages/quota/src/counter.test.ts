import { EXEMPT_LABEL, type Labels } from "@classgate/policy";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { UsageCounter } from "./counter.ts";
import { createGoldPod, createGoldQuota } from "./testing.ts";
import { getObjectUsage, type ObjectUsage } from "./usage.ts";

const USAGES = ["1", "250m"].map((cpu) => getObjectUsage("pods", createGoldPod(cpu)) as ObjectUsage);
const HARD = { count: 1, "requests.cpu": 1 };
const QUOTAS = [
  createGoldQuota(HARD),
  createGoldQuota(HARD, { namespaceSelector: { matchLabels: { team: "a" } } }),
  undefined,
];
const LABELS: (Labels | undefined)[] = [{}, { team: "a" }, { team: "b" }, { [EXEMPT_LABEL]: "" }, undefined];

test("any order of changes gives the totals of a recount", () => {
  const step = fc.record({
    type: fc.constantFrom("quota", "namespace", "add", "add", "remove"),
    namespace: fc.constantFrom("one", "two", "kube-system"),
    index: fc.nat(29),
  });
  const property = fc.property(fc.array(step, { minLength: 30 }), (steps) => {
    const [counter, recount] = [new UsageCounter(["kube-system"]), new UsageCounter(["kube-system"])];
    const objects: [string, ObjectUsage][] = [];
    const actions = {
      quota: (_namespace: string, index: number) => counter.setQuota("teams", QUOTAS[index % QUOTAS.length]),
      namespace(namespace: string, index: number) {
        for (const each of [counter, recount]) each.setNamespace(namespace, LABELS[index % LABELS.length]);
      },
      add(namespace: string, index: number) {
        const usage = USAGES[index % USAGES.length] as ObjectUsage;
        objects.push([namespace, usage]);
        counter.addObjects(namespace, usage);
      },
      remove(_namespace: string, index: number) {
        for (const removed of objects.splice(index % 3, 1)) counter.addObjects(...removed, -1);
      },
    };
    for (const { type, namespace, index } of steps) actions[type](namespace, index);
    for (const object of objects) recount.addObjects(...object);
    recount.setQuota("teams", counter.getQuota("teams"));
    expect(counter.getGroups("teams")).toEqual(recount.getGroups("teams"));
  });
  fc.assert(property, { seed: 29 });
});
