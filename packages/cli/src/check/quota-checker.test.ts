import { buildPolicyFromManifests } from "@classgate/policy";
import { expect, test } from "vitest";
import { QuotaChecker } from "./quota-checker.ts";

const API_VERSION = "classgate.dev/v1alpha1";
const RESOURCES = {
  Pod: ["", "pods"],
  Deployment: ["apps", "deployments"],
  StatefulSet: ["apps", "statefulsets"],
  Job: ["batch", "jobs"],
};
const baseObjects = [
  ...["bronze", "silver", "gold"].map((name, index) => ({
    apiVersion: "scheduling.k8s.io/v1",
    kind: "PriorityClass",
    metadata: { name },
    value: 100 * (index + 1),
  })),
  ...["shop-1", "shop-2", "blog-1"].map((name) => ({
    apiVersion: "v1",
    kind: "Namespace",
    metadata: { name, labels: { team: name.slice(0, 4) } },
  })),
];

function buildPodSpec(priorityClassName, resources: object = { requests: { cpu: "1" } }) {
  return { priorityClassName, containers: [{ name: "app", resources }] };
}

function buildDeployment(namespace, replicas, spec = buildPodSpec("gold"), name = "web") {
  return { kind: "Deployment", metadata: { namespace, name }, spec: { replicas, template: { spec } } };
}

/** Returns the findings for `objects` as text, under one quota and, if `rule` is set, one ClassPolicy. */
function checkObjects(quotaSpec, objects, rule?) {
  const buildRuleObject = (kind, spec) => ({
    apiVersion: API_VERSION,
    kind,
    metadata: { name: "q" },
    spec: { namespaceSelector: {}, ...spec },
  });
  const policy = buildPolicyFromManifests([
    ...baseObjects,
    buildRuleObject("ClassQuota", { groupBy: "team", ...quotaSpec }),
    ...(rule ? [buildRuleObject("ClassPolicy", { priorityClasses: rule })] : []),
  ]);
  const checker = new QuotaChecker(policy, 0);
  return objects.flatMap((object) => {
    const [group, resource] = RESOURCES[object.kind];
    const fileObject = {
      ...object.metadata,
      kind: object.kind,
      group,
      resource,
      object,
      getLocation: () => ({ file: "app.yaml" }),
    };
    return checker.checkObject(fileObject, object.metadata.namespace).map(({ type, message }) => `${type}: ${message}`);
  });
}

const threeCores = { priorityClasses: [{ names: ["gold"], hard: { "requests.cpu": 3 } }] };
const overflowing = {
  priorityClasses: [
    { names: ["gold"], hard: { count: 1 }, overflowClass: "silver" },
    { names: ["silver"], hard: { count: 2 }, overflowClass: "gold" },
  ],
};
const job = {
  kind: "Job",
  metadata: { namespace: "shop-1", name: "job" },
  spec: { parallelism: 9, template: { spec: buildPodSpec("gold") } },
};
const statefulSet = {
  kind: "StatefulSet",
  metadata: { namespace: "shop-1", name: "db" },
  spec: {
    replicas: 3,
    volumeClaimTemplates: [{ spec: { storageClassName: "fast", resources: { requests: { storage: "4Gi" } } } }],
  },
};

test.each([
  ["replicas that fit exactly", threeCores, [buildDeployment("shop-1", 3)], []],
  [
    "the sum of a group's namespaces",
    threeCores,
    [buildDeployment("shop-1", 2), buildDeployment("shop-2", 3)],
    [/^violation: 2 pods would be denied.*team="shop": requests.cpu: requested 1, used 3, limit 3\.$/],
  ],
  ["two groups", threeCores, [buildDeployment("shop-1", 3), buildDeployment("blog-1", 3)], []],
  ["an object that occurs twice", threeCores, [buildDeployment("shop-1", 3), buildDeployment("shop-1", 3)], []],
  ["a job, whose pods can wait", threeCores, [buildDeployment("shop-1", 3), job], []],
  [
    "a job whose pod never fits",
    { priorityClasses: [{ names: ["gold"], hard: { count: 0 } }] },
    [job],
    [/^violation: 1 pod /],
  ],
  ["an unlimited class", threeCores, [buildDeployment("shop-1", 9, buildPodSpec("silver"))], []],
  [
    "a request that a limit implies",
    threeCores,
    [buildDeployment("shop-1", 2, buildPodSpec("gold", { limits: { cpu: 2 } }))],
    [/^violation: 1 pod /],
  ],
  [
    "a missing request",
    threeCores,
    [buildDeployment("shop-1", 1, buildPodSpec("gold", {}))],
    [/^warning: .*"app" must set requests.cpu/],
  ],
  [
    "minValue",
    { priorityClasses: [{ minValue: 200, hard: { count: 1 } }] },
    [buildDeployment("shop-1", 2, buildPodSpec("silver"))],
    [/^violation: 1 pod /],
  ],
  [
    "warn",
    { ...threeCores, enforcement: "warn" },
    [buildDeployment("shop-1", 4)],
    [/^warning: .*requested 4, used 0, limit 3/],
  ],
  [
    "an invalid quota",
    { priorityClasses: [{ names: ["gold"], hard: { count: "x" } }] },
    [buildDeployment("shop-1", 1)],
    [/^violation: .* is invalid/],
  ],
  [
    "claim templates",
    { storageClasses: [{ names: ["fast"], hard: { "requests.storage": "10Gi" } }] },
    [statefulSet],
    [/^violation: 1 claim .*used 8Gi, limit 10Gi/],
  ],
  [
    "a cycle of overflow classes",
    overflowing,
    [buildDeployment("shop-1", 4)],
    [/^default: 3 pods would get PriorityClass "silver"/, /^violation: 1 pod .*"silver"/],
  ],
])("checks %s", (_title, quotaSpec, objects, expected) => {
  expect(checkObjects(quotaSpec, objects)).toEqual(expected.map((pattern) => expect.stringMatching(pattern)));
});

test("counts pods that get their class by default, and overflows only to an allowed class", () => {
  const deployment = buildDeployment("shop-1", 2, buildPodSpec(undefined));
  expect(checkObjects(overflowing, [deployment], { default: "gold", allowed: ["gold"] })).toEqual([
    expect.stringMatching(/^violation: 1 pod /),
  ]);
  expect(checkObjects(overflowing, [deployment], { default: "gold", allowed: ["silver"] })).toEqual([
    expect.stringMatching(/^default: 1 pod /),
  ]);
});
