import {
  buildPolicyFromManifests,
  evaluateClassName,
  evaluateManifest,
  findClassKind,
  limits,
  priority,
  resolveNamespace,
  validatePolicyObject,
} from "@classgate/policy";
import * as fc from "fast-check";
import { load } from "js-yaml";
import { expect, test } from "vitest";
import { kubectlSchema } from "../manifests/schema.ts";
import { UsageAggregator } from "../scan/usage-aggregator.ts";
import { draftGrants } from "./grants.ts";
import { draftPolicies } from "./policies.ts";
import { QuotaDrafter } from "./quotas.ts";
import { RequiredClasses } from "./required-classes.ts";
import { draftTenants } from "./tenants.ts";
import { createTiers } from "./tiers.ts";
import { formatDraftObject } from "./yaml.ts";

const createManifest = (apiVersion, kind, name, fields = {}, metadata = {}) => ({
  apiVersion,
  kind,
  metadata: { name, ...metadata },
  ...fields,
});
const namespace = (name, team) =>
  createManifest("v1", "Namespace", name, {}, { labels: team === null ? {} : { team } });
const priorityValues = {
  gold: 10_000,
  silver: 1000,
  "system-node-critical": 2_000_001_000,
  "system-cluster-critical": 2_000_000_000,
  monitoring: 5000,
  filler: -10,
};
const priorities = Object.keys(priorityValues);

function createClasses(defaults = false) {
  const createDefaultAnnotation = (key, isDefault) => ({
    annotations: { [`${key}.kubernetes.io/is-default-class`]: String(defaults && isDefault) },
  });
  return [
    createManifest("classgate.dev/v1alpha1", "ClassDefinition", "schedulers", {
      spec: {
        kind: "Scheduler",
        clusterDefault: "default-scheduler",
        references: [{ resource: { group: "", resource: "pods" }, path: "spec.schedulerName", defaultable: true }],
      },
    }),
    createManifest("classgate.dev/v1alpha1", "ClassDefinition", "issuers", {
      spec: {
        kind: "ClusterIssuer",
        references: [
          { resource: { group: "example.com", resource: "certificates" }, path: "spec.issuer", required: true },
        ],
      },
    }),
    ...priorities.map((name) =>
      createManifest("scheduling.k8s.io/v1", "PriorityClass", name, {
        value: priorityValues[name],
        globalDefault: defaults && name === "silver",
      }),
    ),
    ...["a", "b"].flatMap((name) => [
      createManifest(
        "storage.k8s.io/v1",
        "StorageClass",
        name,
        {},
        createDefaultAnnotation("storageclass", name === "a"),
      ),
      createManifest(
        "networking.k8s.io/v1",
        "IngressClass",
        name,
        {},
        createDefaultAnnotation("ingressclass", name === "a"),
      ),
      createManifest("resource.k8s.io/v1", "DeviceClass", name, {
        spec: { extendedResourceName: `example.com/${name}` },
      }),
    ]),
  ];
}

let objectCount = 0;
function createScannedObject(namespace, group, resource, spec, metadata = {}) {
  const workload = { kind: resource, name: `object-${objectCount++}`, uid: String(objectCount) };
  return { namespace, group, resource, object: { metadata, spec }, workload };
}
const createPod = (namespace, priorityClassName) => createScannedObject(namespace, "", "pods", { priorityClassName });

const createClaim = (namespace, storageClassName) =>
  createScannedObject(namespace, "", "persistentvolumeclaims", { storageClassName });
const createIngress = (namespace, ingressClassName) =>
  createScannedObject(namespace, "networking.k8s.io", "ingresses", { ingressClassName });

function collectRequiredClasses(cluster, items) {
  const scanContext = { policy: buildPolicyFromManifests(cluster), label: "team", now: 0 };
  const requiredClasses = new RequiredClasses(scanContext, scanContext.policy.listNamespaces());
  for (const each of items) requiredClasses.add(each);
  return { scanContext, requiredClasses, kinds: requiredClasses.listKinds() };
}

function createDraft(cluster, items) {
  const { scanContext, kinds } = collectRequiredClasses(cluster, items);
  const quotaDrafter = new QuotaDrafter(scanContext);
  for (const each of items) quotaDrafter.add(each);
  const { grants } = draftGrants(scanContext, kinds);
  return [...draftPolicies(scanContext, kinds), ...grants, ...quotaDrafter.createQuotas(kinds)];
}

function listAllowedClasses(policy, namespaceName, resource) {
  const resolution = resolveNamespace(policy, policy.getNamespace(namespaceName), findClassKind(resource), 0);
  const names = policy.listClasses(resource).map(({ name }) => name);
  return names.filter((name) => evaluateClassName(resolution, name).violations.length === 0);
}

const getSpecsByName = (drafted) =>
  Object.fromEntries(drafted.map(({ manifest }) => [manifest.metadata.name, manifest.spec]));
const createSelector = (operator, values, key = "team") => ({ matchExpressions: [{ key, operator, values }] });

const enforceDraft = (drafted) =>
  drafted.map(({ manifest }) => JSON.parse(JSON.stringify(manifest).replaceAll('"warn"', '"deny"')));

const teams = ["shop", "Shop", "a_b", "", "others", null];
const optionalName = (...names) => fc.constantFrom(undefined, ...names);
const namespaceName = fc.constantFrom("n0", "n1", "n2", "n3");
const podSpec = fc.record({
  priorityClassName: optionalName(...priorities, "gone"),
  runtimeClassName: optionalName("gvisor"),
  schedulerName: optionalName("default-scheduler", "volcano"),
  containers: fc.constantFrom([], [{ resources: { limits: { "example.com/a": "1", "example.com/plugin": "1" } } }]),
});
const claimSpec = fc.record({ storageClassName: optionalName("a", "b", "", "gone") });
// If managedFields has an entry that omits the class, the class was defaulted.
const fieldOwnership = fc.constantFrom({}, { managedFields: [{ operation: "Update", fieldsV1: {} }] });
const anyItem = fc.oneof(
  fc
    .tuple(namespaceName, optionalName("public", "private"))
    .map(([namespace, issuer]) => createScannedObject(namespace, "example.com", "certificates", { issuer })),
  fc
    .tuple(namespaceName, podSpec, fieldOwnership)
    .map(([namespace, spec, metadata]) => createScannedObject(namespace, "", "pods", spec, metadata)),
  fc
    .tuple(namespaceName, claimSpec, fieldOwnership)
    .map(([namespace, spec, metadata]) => createScannedObject(namespace, "", "persistentvolumeclaims", spec, metadata)),
  fc.tuple(namespaceName, podSpec, claimSpec).map(([namespace, spec, claim]) =>
    createScannedObject(namespace, "apps", "statefulsets", {
      template: { spec },
      volumeClaimTemplates: [{ spec: claim }],
    }),
  ),
  fc
    .tuple(namespaceName, optionalName("a", "b"), optionalName("nginx", "x".repeat(300)))
    .map(([namespace, ingressClassName, annotationClass]) =>
      createScannedObject(
        namespace,
        "networking.k8s.io",
        "ingresses",
        { ingressClassName },
        { annotations: { "kubernetes.io/ingress.class": annotationClass } },
      ),
    ),
  fc
    .tuple(namespaceName, optionalName("example.com/lb"))
    .map(([namespace, loadBalancerClass]) =>
      createScannedObject(namespace, "", "services", { type: "LoadBalancer", loadBalancerClass }),
    ),
  fc.tuple(namespaceName, podSpec, optionalName("urgent")).map(([namespace, spec, name]) => {
    const labels = { "kueue.x-k8s.io/queue-name": "queue", "kueue.x-k8s.io/priority-class": name };
    return createScannedObject(namespace, "batch", "jobs", { template: { spec } }, { labels });
  }),
);

test("every draft is valid, is independent of input order, and under deny allows its input objects and the cluster defaults", async () => {
  const labels = fc.array(fc.constantFrom(...teams), { minLength: 4, maxLength: 4 });
  const property = fc.property(
    labels,
    fc.boolean(),
    fc.array(anyItem, { maxLength: 12 }),
    (values, defaults, items) => {
      const cluster = [...createClasses(defaults), ...values.map((team, index) => namespace(`n${index}`, team))];
      const drafted = createDraft(cluster, items);
      expect(createDraft(cluster.toReversed(), items.toReversed())).toEqual(drafted);

      const policy = buildPolicyFromManifests([...cluster, ...enforceDraft(drafted)]);
      expect(policy.count("classpolicies") + policy.count("classgrants") + policy.count("classquotas")).toBe(
        drafted.length,
      );
      for (const { resource, manifest } of drafted) {
        expect(validatePolicyObject(resource, manifest, { policy, besideCapsule: false }).errors).toEqual([]);
      }
      const aggregator = new UsageAggregator({ policy, label: "team", now: 0 });
      for (const each of items) {
        aggregator.add(each);
        expect(evaluateManifest(policy, each).findings.filter(({ message }) => message)).toEqual([]);
      }
      expect(aggregator.createReport(4).violations).toEqual([]);
      for (const object of drafted) {
        expect(load(formatDraftObject(object), { schema: kubectlSchema })).toEqual(object.manifest);
      }
      for (const entry of policy.listNamespaces()) {
        expect(resolveNamespace(policy, entry, priority, 0).blocks).toHaveLength(1);
        if (!defaults) continue;
        expect(listAllowedClasses(policy, entry.name, "priorityclasses")).toContain("silver");
        expect(listAllowedClasses(policy, entry.name, "storageclasses")).toContain("a");
        expect(listAllowedClasses(policy, entry.name, "ingressclasses")).toContain("a");
      }
    },
  );
  await fc.assert(property, { seed: 17, numRuns: 150 });
});

test("priority is drafted as tiers, other kinds as a list with restrictions, and add-ons as grants", () => {
  const cluster = [
    ...createClasses(true),
    ...["a", "b", "c"].map((name) => namespace(name, name)),
    namespace("cni", null),
    namespace("metrics", null),
  ];
  const drafted = createDraft(cluster, [
    createPod("a", "gold"),
    createPod("b", "filler"),
    createClaim("b", "b"),
    createPod("cni", "system-node-critical"),
    createPod("cni", "silver"),
    createPod("metrics", "monitoring"),
    createClaim("metrics", "b"),
    createScannedObject("metrics", "", "pods", { schedulerName: "volcano" }),
  ]);
  const enforcement = "warn";
  const reason = expect.any(String);
  expect(getSpecsByName(drafted)).toEqual({
    "draft-priority-default": {
      namespaceSelector: createSelector("NotIn", ["a"]),
      priorityClasses: { maxValue: 1000, enforcement },
    },
    "draft-priority-up-to-gold": {
      namespaceSelector: createSelector("In", ["a"]),
      priorityClasses: { maxValue: 10_000, denied: ["monitoring"], enforcement },
    },
    "draft-storage-classes": { namespaceSelector: {}, storageClasses: { allowed: ["a", "b"], enforcement } },
    "draft-storage-restrict-b": {
      namespaceSelector: createSelector("NotIn", ["b"]),
      storageClasses: { denied: ["b"], enforcement },
    },
    "draft-scheduler-classes": {
      namespaceSelector: {},
      customClasses: { schedulers: { allowed: ["default-scheduler"], enforcement } },
    },
    "draft-for-cni": { namespaces: ["cni"], priorityClasses: ["system-node-critical"], reason },
    "draft-for-metrics": {
      namespaces: ["metrics"],
      priorityClasses: ["monitoring"],
      storageClasses: ["b"],
      customClasses: { schedulers: ["volcano"] },
      reason,
    },
    "draft-per-group": expect.anything(),
  });

  const policy = buildPolicyFromManifests([...cluster, namespace("new", "new"), ...enforceDraft(drafted)]);
  expect(listAllowedClasses(policy, "a", "priorityclasses")).toEqual(["filler", "gold", "silver"]);
  expect(listAllowedClasses(policy, "new", "priorityclasses")).toEqual(["filler", "silver"]);
  expect(listAllowedClasses(policy, "new", "storageclasses")).toEqual(["a"]);
});

test("the quota leaves the fullest group headroom, and omits defaults, add-ons and requests that a pod lacks", () => {
  const cluster = [...createClasses(true), namespace("a", "a"), namespace("b", "b"), namespace("metrics", null)];
  const createPods = (count, namespaceName, priorityClassName, requests) =>
    Array.from({ length: count }, () =>
      createScannedObject(namespaceName, "", "pods", { priorityClassName, containers: [{ resources: { requests } }] }),
    );
  const drafted = createDraft(cluster, [
    ...createPods(40, "a", "gold", { cpu: "500m", memory: "1Gi" }),
    ...createPods(1, "b", "gold", { cpu: "1", memory: "64Gi", "nvidia.com/gpu": "2" }),
    ...createPods(1, "a", "monitoring", { cpu: "100m", memory: "1Gi" }),
    ...createPods(1, "b", "monitoring", { cpu: "100m" }),
    ...createPods(9, "b", "silver", { cpu: "8", memory: "1Gi" }),
    ...createPods(99, "metrics", "gold", { cpu: "8" }),
    createScannedObject("a", "", "persistentvolumeclaims", {
      storageClassName: "b",
      resources: { requests: { storage: "512Gi" } },
    }),
  ]);
  expect(getSpecsByName(drafted)["draft-per-group"]).toEqual({
    namespaceSelector: { matchExpressions: [{ key: "team", operator: "Exists" }] },
    groupBy: "team",
    enforcement: "warn",
    failurePolicy: "Ignore",
    priorityClasses: [
      {
        names: ["gold"],
        hard: { count: 50, "requests.cpu": 25, "requests.memory": "128Gi", "requests.nvidia.com/gpu": 4 },
      },
      { names: ["monitoring"], hard: { count: 2, "requests.cpu": 1 } },
    ],
    storageClasses: [{ names: ["b"], hard: { count: 2, "requests.storage": "1Ti" } }],
  });
});

test("a tier covers a pod whose class was re-created with a lower value", () => {
  const pod = createScannedObject("a", "", "pods", { priorityClassName: "gold", priority: 20_000 });
  const specs = getSpecsByName(createDraft([...createClasses(), namespace("a", "a")], [pod]));
  expect(specs["draft-priority-up-to-20000"].priorityClasses.maxValue).toBe(20_000);
});

test("with more than four tiers, the tier whose groups gain the fewest classes joins the next", () => {
  const maxValues = new Map(Object.entries({ a: 1, b: 1, c: 2, d: 3, e: 3, f: 4, g: 9 }));
  expect(createTiers(maxValues, [1, 2, 3, 4, 5, 6, 9])).toEqual([
    { maxValue: 1, groups: ["a", "b"] },
    { maxValue: 3, groups: ["c", "d", "e"] },
    { maxValue: 4, groups: ["f"] },
    { maxValue: 9, groups: ["g"] },
  ]);
});

test("a namespace with an Ingress that has no class gets only denied lists", () => {
  const cluster = [...createClasses(), namespace("a", "a"), namespace("other", "other")];
  const drafted = createDraft(cluster, [createIngress("a", "a"), createIngress("a", undefined)]);
  expect(getSpecsByName(drafted)["draft-ingress-without-class"]).toEqual({
    namespaceSelector: createSelector("In", ["a"], "kubernetes.io/metadata.name"),
    ingressClasses: { denied: ["b"], enforcement: "warn" },
  });
  const policy = buildPolicyFromManifests([...cluster, ...enforceDraft(drafted)]);
  expect(listAllowedClasses(policy, "a", "ingressclasses")).toEqual(["a"]);
  expect(listAllowedClasses(policy, "other", "ingressclasses")).toEqual([]);
});

const createStoredPolicy = (priorityClasses) =>
  createManifest("classgate.dev/v1alpha1", "ClassPolicy", "stored", {
    spec: { namespaceSelector: {}, priorityClasses },
  });

test("a class that a stored rule denies is not granted", () => {
  const cluster = [...createClasses(), namespace("metrics", null), createStoredPolicy({ denied: ["gold"] })];
  const { scanContext, kinds } = collectRequiredClasses(cluster, [createPod("metrics", "gold")]);
  expect(draftGrants(scanContext, kinds)).toEqual({
    grants: [],
    warnings: ['PriorityClass "gold" is not granted where a stored rule denies it: metrics'],
  });
});

test.each(["a", null])("the default of a stored policy still applies in a namespace of the group %j", (team) => {
  const cluster = [...createClasses(), namespace("a", team), createStoredPolicy({ default: "gold" })];
  const policy = buildPolicyFromManifests([...cluster, ...enforceDraft(createDraft(cluster, []))]);
  expect(resolveNamespace(policy, policy.getNamespace("a"), priority, 0).default.name).toBe("gold");
});

test.each([
  ["a", 0],
  [null, 10_000],
])("a stored default in a namespace of the group %j sets the default tier to %d", (team, expected) => {
  const cluster = [...createClasses(), namespace("a", team), createStoredPolicy({ default: "gold" })];
  expect(getSpecsByName(createDraft(cluster, []))["draft-priority-default"].priorityClasses.maxValue).toBe(expected);
});

test("names are valid and unique, and YAML is equivalent, for any class name", () => {
  const classNames = ["A", "a_", "a?", "x".repeat(253), `${"many, ".repeat(30)} spaces: 'here'`];
  const cluster = classNames.map((_, index) => namespace(`n${index}`, `n${index}`));
  const drafted = createDraft(
    cluster,
    classNames.map((name, index) => createIngress(`n${index}`, name)),
  );
  const names = drafted.map(({ manifest }) => manifest.metadata.name);
  expect(new Set(names).size).toBe(classNames.length + 2);
  for (const name of names) expect(name).toMatch(/^draft-[a-z\d-]{1,56}[a-z\d]$/);
  for (const object of drafted) expect(load(formatDraftObject(object))).toEqual(object.manifest);
  expect(formatDraftObject(drafted[1])).toContain("'a?'");
});

test("exceeding the namespace limit splits a grant, and exceeding the policy limit throws", () => {
  const names = Array.from({ length: limits.names + 1 }, (_, index) => `n${index}`);
  const cluster = names.map((name) => namespace(name, name));
  const draftForEach = (createItem) => createDraft(cluster, names.map(createItem));
  const [, ...grants] = draftForEach((name) => createPod(name, "system-node-critical"));
  expect(grants.map(({ manifest }) => manifest.spec.namespaces.length)).toEqual([limits.names, 1]);
  expect(() => draftForEach((name) => createClaim(name, name))).toThrow("a cluster may have 1000");
});

test("330 teams with independent choices of classes get a draft of under 200 lines", () => {
  const values = { batch: 100, standard: 1000, high: 10_000, critical: 100_000, monitoring: 500_000 };
  const teamNames = Array.from({ length: 330 }, (_, index) => `payments-${index}`);
  const createDefaultMetadata = (key) => ({ annotations: { [`${key}.kubernetes.io/is-default-class`]: "true" } });
  const cluster = [
    ...Object.entries(values).map(([name, value]) =>
      createManifest("scheduling.k8s.io/v1", "PriorityClass", name, { value, globalDefault: name === "standard" }),
    ),
    createManifest("storage.k8s.io/v1", "StorageClass", "standard", {}, createDefaultMetadata("storageclass")),
    createManifest("networking.k8s.io/v1", "IngressClass", "internal", {}, createDefaultMetadata("ingressclass")),
    ...teamNames.map((name) => namespace(name, name)),
    ...["cni", "metrics", "logs"].map((name) => namespace(name, null)),
  ];
  const createForEveryNth = (step, createItem, className) =>
    teamNames.filter((_, index) => index % step === 0).map((name) => createItem(name, className));
  const createSandboxedPod = (name, runtimeClassName) => createScannedObject(name, "", "pods", { runtimeClassName });
  const drafted = createDraft(cluster, [
    ...Object.entries({ standard: 1, batch: 2, high: 3, critical: 7 }).flatMap(([name, step]) =>
      createForEveryNth(step, createPod, name),
    ),
    ...Object.entries({ standard: 2, fast: 5, shared: 11, archive: 13 }).flatMap(([name, step]) =>
      createForEveryNth(step, createClaim, name),
    ),
    ...createForEveryNth(4, createIngress, "public"),
    ...createForEveryNth(17, createSandboxedPod, "gvisor"),
    createPod("cni", "system-node-critical"),
    createPod("metrics", "monitoring"),
    createClaim("logs", "local"),
  ]);
  const lines = drafted.flatMap((object) => `---\n${formatDraftObject(object)}`.trimEnd().split("\n"));
  expect(lines.length).toBeLessThan(200);
  expect(Math.max(...lines.map((line) => line.length))).toBeLessThanOrEqual(120);
});

test("a Tenant that exists keeps its owners and rules, and beside Capsule the new blocks go into the annotation", () => {
  const spec = { owners: [{ kind: "User", name: "alice" }], priorityClasses: { allowed: ["silver"] } };
  const stored = [
    createManifest("capsule.clastix.io/v1beta2", "Tenant", "a", { spec }, { uid: "1", labels: { plan: "free" } }),
  ];
  const cluster = [...createClasses(), namespace("a", "a"), ...stored];
  const items = [
    createPod("a", "gold"),
    createScannedObject("a", "", "persistentvolumeclaims", { storageClassName: "b" }),
  ];
  const draftTenant = (inAnnotation) =>
    draftTenants(collectRequiredClasses(cluster, items).requiredClasses, {
      policy: buildPolicyFromManifests(cluster),
      stored,
      inAnnotation,
    })[0].manifest;
  const added = {
    storageClasses: { allowed: ["b"], enforcement: "warn" },
    customClasses: { schedulers: { allowed: ["default-scheduler"], enforcement: "warn" } },
  };

  expect(draftTenant(false)).toEqual({
    ...stored[0],
    metadata: { name: "a", labels: { plan: "free" } },
    spec: { ...spec, ...added },
  });
  expect(draftTenant(true).spec).toEqual(spec);
  expect(load(draftTenant(true).metadata.annotations["classgate.dev/classes"])).toEqual(added);
});
