import { expect, test } from "vitest";
import { classKinds } from "../kinds/table.ts";
import { getRelevantPart, toEntry } from "../resources/table.ts";
import { createTestCluster } from "../testing/cluster.ts";
import { findCapsuleRules } from "./capsule-rules.ts";

const match = [{ exact: ["a"] }];
const priorityRule = { enforce: { action: "allow", workloads: { classes: { priority: match } } } };

test.for([
  [{ enforce: { workloads: { classes: { priority: match, runtime: match } } } }, ["priorityclasses", "runtimeclasses"]],
  [
    { enforce: { storage: { classes: { storage: match, attributes: match, snapshot: match } } } },
    ["storageclasses", "volumeattributesclasses"],
  ],
  [{ enforce: { ingress: { classes: { ingress: match, gateway: match } } } }, ["ingressclasses", "gatewayclasses"]],
  [{ enforce: { devices: { classes: { device: match } } } }, ["deviceclasses"]],
  [{ mutate: [{}, { workloads: { classes: { runtime: "gvisor" } } }] }, ["runtimeclasses"]],
  [{ enforce: { services: { classes: { unknown: match } } } }, classKinds.map(({ resource }) => resource)],
  [{ enforce: { action: "audit", workloads: { classes: { priority: match } } } }, undefined],
  [{ enforce: { workloads: { classes: { priority: [] }, qosClasses: ["Guaranteed"] } } }, undefined],
  [null, undefined],
])("the Capsule rule %j covers %j", ([rule, expected]) => {
  expect(toEntry("tenants", { spec: { rules: [rule] } }, "team").capsuleRules?.[0].resources).toEqual(expected);
});

test("a Capsule rule applies where its namespaceSelector matches, and keeps its index", () => {
  const createSelectingRule = (environment) => ({
    ...priorityRule,
    namespaceSelector: { matchLabels: { environment } },
  });
  const policy = createTestCluster({
    rules: [{ quota: [{}] }, createSelectingRule("prod"), createSelectingRule("dev"), priorityRule],
  });
  const fields = findCapsuleRules(policy, policy.getNamespace("oil-dev")).map(({ field }) => field);
  expect(fields).toEqual(["spec.rules[2]", "spec.rules[3]"]);
});

test("the relevant part keeps only the class rules, and is its own relevant part", () => {
  const rules = [{ permissions: { bindings: [{}] } }, { ...priorityRule, audience: [{ kind: "User", name: "alice" }] }];
  const part = getRelevantPart("tenants", { spec: { rules } }, "team");
  expect(part.spec).toEqual({ rules: [{}, priorityRule] });
  expect(getRelevantPart("tenants", part, "team")).toEqual(part);
});
