import { describe, expect, test } from "vitest";
import { createTestCluster } from "../testing/cluster.ts";
import { validatePolicyObject } from "../validate-policy-object.ts";

const CLASSES = "classgate.dev/classes";
const ALLOWED = "priorityclass.capsule.clastix.io/allowed";
const REGEX = "priorityclass.capsule.clastix.io/allowed-regex";
const getAnnotationField = (key, rest = "") => `metadata.annotations[${key}]${rest}`;
const createTenant = (spec, annotations) => ({ metadata: { name: "oil", annotations }, spec });
const validateObject = (object, options) =>
  validatePolicyObject("tenants", object, { besideCapsule: false, policy: createTestCluster({}), ...options });
const getErrorFields = (object, options) =>
  validateObject(object, options)
    .errors.map(({ field }) => field)
    .sort();
const alice = { kind: "User", name: "alice" };

describe("errors", () => {
  test.for([
    [{ priorityClasses: { allowedRegex: "(?=a)" } }, "spec.priorityClasses.allowedRegex", "must be an RE2 expression"],
    [{ priorityClasses: { allowedRegex: "(a)\\1" } }, "spec.priorityClasses.allowedRegex", "must be an RE2 expression"],
    [{ priorityClasses: { allowedRegex: "a".repeat(4097) } }, "spec.priorityClasses.allowedRegex", "at most 4096"],
    [
      { priorityClasses: { allowedRegex: "[ab]{1000}".repeat(21) } },
      "spec.priorityClasses.allowedRegex",
      "5000 instructions",
    ],
    [{ priorityClasses: { allowed: Array(5001).fill("a") } }, "spec.priorityClasses.allowed", "at most 5000"],
    [{ priorityClasses: { allowed: Array(200_000).fill(1) } }, "spec", "at most 40000 values"],
    [{ priorityClasses: { allowed: "gold" } }, "spec.priorityClasses.allowed", "must be a list"],
    [{ priorityClasses: { maxValue: 1.5 } }, "spec.priorityClasses.maxValue", "must be an integer"],
    [{ priorityClasses: { default: "Gold" } }, "spec.priorityClasses.default", "DNS subdomain"],
    [{ priorityClasses: { defaults: [{}] } }, "spec.priorityClasses.defaults[0].value", "Required"],
    [{ priorityClasses: { enforcement: "Deny" } }, "spec.priorityClasses.enforcement", "deny, warn, audit"],
    [{ priorityClasses: { alowed: [] } }, "spec.priorityClasses.alowed", 'did you mean "allowed"?'],
    [
      { priorityClasses: { defaults: [{ value: "a", namespaceselector: {} }] } },
      "spec.priorityClasses.defaults[0].namespaceselector",
      '"namespaceSelector"',
    ],
    [
      { priorityClasses: { matchLabels: JSON.parse('{"__proto__":"a"}') } },
      "spec.priorityClasses.matchLabels",
      "qualified name",
    ],
    [
      { priorityClasses: { matchExpressions: [{ key: "a", operator: "In" }] } },
      "spec.priorityClasses.matchExpressions[0].values",
      "Required",
    ],
    [
      { priorityClasses: { matchLabels: { a: "b" }, selector: { a: "c" } } },
      "spec.priorityClasses.selector",
      "disagrees with matchLabels",
    ],
    [{ priorityClass: {} }, "spec.priorityClass", 'did you mean "priorityClasses"?'],
    [{ colour: "red" }, "spec.colour", "unknown field"],
    [{ storageClasses: { maxValue: 1 } }, "spec.storageClasses.maxValue", "unknown field"],
    [{ deviceClasses: { default: "a" } }, "spec.deviceClasses.default", "unknown field"],
    [{ workloadPriorityClasses: { default: "a".repeat(64) } }, "spec.workloadPriorityClasses.default", "label value"],
    [
      { ingressClasses: { allowed: ["a"] }, ingressOptions: { allowedClasses: {} } },
      "spec.ingressClasses",
      "disagrees",
    ],
    [{ owner: alice, owners: [{ kind: "User", name: "bob" }] }, "spec.owner", "disagrees"],
    [{ owners: [{ kind: "user", name: "a" }] }, "spec.owners[0].kind", "User, Group, ServiceAccount"],
    [{ owners: [{ kind: "ServiceAccount", name: "robot" }] }, "spec.owners[0].name", "system:serviceaccount:"],
    [{ owners: [{ ...alice, proxySettings: [{}] }] }, "spec.owners[0].proxySettings", "does not enforce"],
    [{ cordoned: true }, "spec.cordoned", "does not enforce"],
    [{ nodeSelector: { "node-role.kubernetes.io/worker": "" } }, "spec.nodeSelector", "does not enforce"],
    [{ namespaceOptions: { quota: 0 } }, "spec.namespaceOptions", "does not enforce"],
    [{ resourceQuotas: { scope: "Namespace" } }, "spec.resourceQuotas", "with a ClassQuota"],
    [{ serviceOptions: { allowedServices: { nodePort: false } } }, "spec.serviceOptions", "does not enforce"],
    [
      { ingressOptions: { hostnameCollisionScope: "Cluster" } },
      "spec.ingressOptions.hostnameCollisionScope",
      "does not enforce",
    ],
  ])("case %# is rejected at $1", ([spec, field, text]) => {
    expect(validateObject(createTenant(spec)).errors).toMatchObject([
      { field, message: expect.stringContaining(text) },
    ]);
  });

  test.for([
    [{ [CLASSES]: "priorityClasses: [" }, {}, getAnnotationField(CLASSES)],
    [{ [CLASSES]: "a: 1\na: 2" }, {}, getAnnotationField(CLASSES)],
    [{ [CLASSES]: "priorityClasses: {}\n---\nruntimeClasses: {}" }, {}, getAnnotationField(CLASSES)],
    [
      {
        [CLASSES]: `priorityClasses: {defaults: [&a {value: a, namespaceSelector: {matchExpressions: [{key: a, operator: In, values: [${`${"v".repeat(60)},`.repeat(30)}]}]}}${",*a".repeat(200)}]}`,
      },
      {},
      getAnnotationField(CLASSES, ".priorityClasses"),
    ],
    [{ [CLASSES]: "- gold" }, {}, getAnnotationField(CLASSES)],
    [{ [CLASSES]: "&loop [*loop]" }, {}, getAnnotationField(CLASSES)],
    [
      { [CLASSES]: "priorityClasses: {allowedRegex: (}" },
      {},
      getAnnotationField(CLASSES, ".priorityClasses.allowedRegex"),
    ],
    [{ [CLASSES]: "owners: []" }, {}, getAnnotationField(CLASSES, ".owners")],
    [{ [REGEX]: "(" }, {}, getAnnotationField(REGEX)],
    [{ [REGEX]: "a" }, { priorityClasses: { allowedRegex: "b" } }, getAnnotationField(REGEX)],
    [{ [ALLOWED]: "a, b" }, { priorityClasses: { allowed: ["a"] } }, getAnnotationField(ALLOWED)],
  ])("annotation case %# is rejected at $2", ([annotations, spec, field]) => {
    expect(getErrorFields(createTenant(spec, annotations))).toEqual([field]);
  });

  test("are all reported at once", () => {
    const spec = { cordoned: true, storageClasses: { allowed: 1, allowedRegex: "(", defualt: "a" } };
    expect(getErrorFields({ ...createTenant(spec), runtimeClasses: {} })).toEqual([
      "runtimeClasses",
      "spec.cordoned",
      "spec.storageClasses.allowed",
      "spec.storageClasses.allowedRegex",
      "spec.storageClasses.defualt",
    ]);
  });

  test("after the first 100 are only counted", () => {
    const { errors } = validateObject(createTenant({ priorityClasses: { allowed: Array(150).fill(1) } }));
    expect(errors.slice(100)).toMatchObject([{ message: expect.stringContaining("50 more errors") }]);
  });

  test("exclude the defaults that Capsule's client and CRD set", () => {
    const spec = {
      owners: [{ ...alice, clusterRoles: ["admin", "capsule-namespace-deleter"], proxySettings: null }],
      ingressOptions: { hostnameCollisionScope: "Disabled" },
      gatewayOptions: {},
      networkPolicies: {},
      limitRanges: { items: [] },
      resourceQuotas: { scope: "Tenant" },
      permissions: { allowOwnerPromotion: true },
      namespaceOptions: { forbiddenLabels: {}, managedMetadataOnly: false },
      cordoned: false,
      preventDeletion: false,
      priorityClasses: { allowed: null, allowedRegex: "", default: "" },
    };
    expect(validateObject(createTenant(spec))).toEqual({ errors: [], warnings: [], notices: [], missing: [] });
  });

  test("beside Capsule cover only the class rules", () => {
    const spec = { cordoned: true, newInCapsule: 1, runtimeClasses: { allowedRegex: "(" } };
    expect(getErrorFields(createTenant(spec), { besideCapsule: true })).toEqual(["spec.runtimeClasses.allowedRegex"]);
  });

  test("do not block an edit of an invalid Tenant's metadata", () => {
    const oldObject = createTenant({ cordoned: true });
    expect(getErrorFields(createTenant({ cordoned: true }, { note: "a" }), { oldObject })).toEqual([]);
    expect(getErrorFields(createTenant({ cordoned: true }, { [ALLOWED]: "a" }), { oldObject })).toEqual([
      "spec.cordoned",
    ]);
  });
});

describe("warnings", () => {
  test.for([
    [{ default: "gold" }, []],
    [{ default: "gold", matchLabels: { tier: "paid" } }, []],
    [{ default: "gone" }, ['spec.priorityClasses.default: PriorityClass "gone" does not exist']],
    [{ defaults: [{ value: "gold" }], maxValue: 5 }, ['defaults[0]: PriorityClass "gold" violates the block']],
    [{ allowedRegex: "node" }, ['admits PriorityClass "system-node-critical"']],
    [{ maxValue: 2_000_000_000 }, ['admits PriorityClass "system-cluster-critical"']],
    [{ allowedRegex: ".", maxValue: 1_000_000 }, []],
    [{ allowed: [], maxValue: 1000 }, ["its list of allowed names is empty, so it allows no PriorityClass"]],
    [{ allowed: [] }, []],
  ])("%j yields %j", ([priorityClasses, texts]) => {
    expect(validateObject(createTenant({ priorityClasses })).warnings).toEqual(
      texts.map((text) => expect.stringContaining(text)),
    );
  });

  test("report a name that is too long for a label value", () => {
    expect(validateObject({ metadata: { name: "a".repeat(64) } }).warnings).toEqual([
      expect.stringContaining("no namespace can"),
    ]);
  });

  test("of a missing default require an uncached read first", () => {
    expect(validateObject(createTenant({ storageClasses: { default: "gone" } })).missing).toEqual([
      { list: "storageclasses" },
    ]);
  });

  test("report that Capsule still enforces a replaced block", () => {
    const object = createTenant({ priorityClasses: {} }, { [CLASSES]: "priorityClasses: {}" });
    expect(validateObject(object, { besideCapsule: true }).warnings).toEqual([
      expect.stringContaining("Capsule still enforces"),
    ]);
  });
});

test.for([
  "priorityClasses: {\n  allowed: [gold]\n}\n",
  "priorityClasses:\n  allowed: [\n    gold,\n  ]\n",
  "priorityClasses:\n  <<: {allowed: [gold]}\n",
])("an annotation in a layout that kubectl reads too is valid: %j", (text) => {
  expect(getErrorFields(createTenant({}, { [CLASSES]: text }))).toEqual([]);
});
