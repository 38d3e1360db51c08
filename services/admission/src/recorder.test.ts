import { PolicyStore, toEntry, validate } from "@classgate/policy";
import { expect, test } from "vitest";
import { createAuditRecorder } from "./recorder.ts";

const createGlobalPolicy = (name, enforcement, weight = 0) => [
  "classpolicies",
  name,
  { namespaceSelector: {}, weight, priorityClasses: { enforcement } },
];
const createGrant = (expires?) => [
  "classgrants",
  "g",
  { namespaces: ["lab"], priorityClasses: ["gold"], reason: "r", expires },
];
const floor = createGlobalPolicy("floor", "deny");
const later = "2100-01-01T00:00:00.000Z";

test.each([
  [
    "three violated blocks",
    [createGlobalPolicy("try", "audit", 2), createGlobalPolicy("tell", "warn", 1), floor],
    "decisions",
    [{ outcome: "refused", policy: "floor", also: [{ policy: "tell" }, { policy: "try", enforced: false }] }],
  ],
  [
    "an expiring grant",
    [floor, createGrant(later)],
    "decisions",
    [{ outcome: "allowed", grant: { name: "g", expires: later } }],
  ],
  ["a permanent grant", [floor, createGrant()], "decisions", []],
  ["a permanent grant", [floor, createGrant()], "all", [{ outcome: "allowed", grant: { name: "g" } }]],
  ["a denial", [floor], "off", []],
])("the events of %s (%#)", (_name, objects, audit, expected) => {
  const policy = new PolicyStore();
  for (const [resource, name, spec] of [["namespaces", "lab"], ...objects]) {
    policy.set(resource, name, toEntry(resource, { metadata: { name }, spec }, "team"));
  }
  const resource = { group: "", version: "v1", resource: "pods" };
  const request = { operation: "CREATE", namespace: "lab", object: { spec: { priorityClassName: "gold" } } };
  const drafts = [];
  const record = createAuditRecorder({ publish: (draft) => drafts.push(draft) }, { audit }, { policy });
  record({ ...request, resource, userInfo: {} }, validate(policy, { ...request, ...resource }, false), {});
  expect(drafts).toMatchObject(expected.map((data) => ({ holder: { tenant: null, namespace: "lab" }, data })));
});
