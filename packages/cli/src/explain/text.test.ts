import { buildPolicyFromManifests } from "@classgate/policy";
import { expect, test } from "vitest";
import { DEFAULT_INSTALLATION } from "../installation.ts";
import { explainClasses } from "./classes.ts";
import { formatExplanation } from "./text.ts";

const buildRule = (kind, spec) => ({
  apiVersion: "classgate.dev/v1alpha1",
  kind,
  metadata: { name: "main" },
  spec: { namespaceSelector: {}, ...spec },
});
const buildQuota = (spec) =>
  buildRule("ClassQuota", {
    priorityClasses: [{ names: ["gold"], hard: { count: 1 }, overflowClass: "silver" }],
    ...spec,
  });
const subject = { kind: "Pod", namespace: "shop", name: "web" };

function explainPod(rule, priorityClassName, isStored) {
  const policy = buildPolicyFromManifests([
    { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } },
    ...["gold", "silver"].map((name, value) => ({
      ...{ apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass" },
      ...{ metadata: { name }, value },
    })),
    rule,
  ]);
  const managedFields = [{ operation: "Update", fieldsV1: { "f:spec": { "f:priorityClassName": {} } } }];
  const object = { metadata: isStored ? { managedFields } : {}, spec: { priorityClassName } };
  const classes = explainClasses(
    { ...subject, apiVersion: "v1", group: "", resource: "pods", object },
    { policy, installation: DEFAULT_INSTALLATION, namespace: "shop", now: 0, isComplete: true, isStored },
  );
  return formatExplanation({ object: subject, ...classes, observe: false, quotas: [] });
}

test("a stored pod's class may be the overflowClass of a quota", () => {
  const text = explainPod(buildQuota({}), "silver", true);
  expect(text).toContain('Origin: set by the author, or else the overflowClass of ClassQuota "main".');
  expect(text).toContain("classgate events -n shop --class silver");
});

test.for([
  ["another class", {}, "gold", true],
  ["a manifest", {}, "silver", false],
  ["a quota under warn", { enforcement: "warn" }, "silver", true],
  ["a quota of other namespaces", { namespaceSelector: { matchLabels: { a: "b" } } }, "silver", true],
])("overflow is no origin for %s", ([, spec, className, isStored]) => {
  expect(explainPod(buildQuota(spec), className, isStored)).toContain("Origin: set by the author.");
});

test.for([
  [{ default: "silver" }, 'Origin: the default that ClassPolicy "main" sets.'],
  [{ defaults: [{ value: "silver" }] }, 'Origin: the default that ClassPolicy "main" sets in defaults[0].'],
])("the origin of the default in %j names its rule", ([priorityClasses, expected]) => {
  expect(explainPod(buildRule("ClassPolicy", { priorityClasses }), undefined, false)).toContain(expected);
});

test("the header names the quota that causes the result", () => {
  const quota = { name: "main", group: "", template: "spec.template", limits: [], result: "warned" };
  const text = formatExplanation({
    ...{ object: subject, result: "warned", ungoverned: "has no label team", messages: [], references: [] },
    quotas: [quota, { ...quota, name: "other", result: "allowed" }],
  });
  expect(text.split("\n").slice(1, 3)).toEqual([
    'Cause: ClassQuota "main".',
    'Namespace "shop" has no label team, so only quotas apply.',
  ]);
});
