import { describe, expect, test } from "vitest";
import { listDocumentKinds } from "../kinds/custom.ts";
import { PolicyStore } from "../policy-store.ts";
import { putObject } from "../testing/cluster.ts";
import { getRelevantPart, isEntry, toEntry } from "./table.ts";

const CLASSES = "classgate.dev/classes";
const createEntry = (spec, annotations) => toEntry("tenants", { metadata: { name: "oil", annotations }, spec }, "team");
const getInvalidKinds = ({ rules }) => Object.keys(rules).filter((resource) => rules[resource].invalid);

describe("every alias yields one canonical rule", () => {
  const block = { allowed: ["b", "a", "b"], allowedRegex: "^x", matchLabels: { z: "1", y: "2" } };
  const rule = {
    allowed: ["a", "b"],
    allowedRegex: "^x",
    selector: { matchLabels: { y: "2", z: "1" } },
    enforcement: "deny",
  };
  const legacyAnnotations = {
    "priorityclass.capsule.clastix.io/allowed": " a ,b,",
    "priorityclass.capsule.clastix.io/allowed-regex": "^x",
  };
  const yaml =
    "\uFEFF# rules\r\npriorityClasses:\r\n  <<: {allowed: [a, b]}\r\n  allowedRegex: ^x\r\n  selector: {y: '2', z: '1'}\r\n";

  test.for([
    ["the spec", { priorityClasses: block }],
    ["a flat selector", { priorityClasses: { ...block, matchLabels: {}, selector: block.matchLabels } }],
    ["two selectors that agree", { priorityClasses: { ...block, labelSelector: { y: "2", z: "1" } } }],
    ["the older annotations", { priorityClasses: { matchLabels: block.matchLabels } }, legacyAnnotations],
    ["older annotations that agree", { priorityClasses: block }, legacyAnnotations],
    [
      "JSON that replaces the spec",
      { priorityClasses: { maxValue: 1 } },
      { [CLASSES]: JSON.stringify({ priorityClasses: block }, null, "\t") },
    ],
    ["YAML as an editor saves it", {}, { [CLASSES]: yaml }],
    ["the spec beside an empty annotation", { priorityClasses: block }, { [CLASSES]: "" }],
  ])("%s", ([, spec, annotations]) => {
    const { rules, problems } = createEntry(spec, annotations);
    expect({ rules, problems }).toEqual({ rules: { priorityclasses: rule }, problems: [] });
  });

  test("the older ingressClasses and owner", () => {
    const owner = { kind: "Group", name: "ops" };
    expect(createEntry({ ingressClasses: block, owner })).toEqual(
      createEntry({ ingressOptions: { allowedClasses: block }, owners: [owner] }),
    );
  });
});

test.for([
  ["a bad block", { storageClasses: { allowedRegex: "(" }, runtimeClasses: {} }, {}, ["storageclasses"]],
  ["a misspelt block", { storageClases: {} }, {}, ["storageclasses"]],
  ["a misspelt inner block", { gatewayOptions: { allowedClases: {} } }, {}, ["gatewayclasses"]],
  ["a bad block in the annotation", {}, { [CLASSES]: "runtimeClasses: 5" }, ["runtimeclasses"]],
  ["a bad block that the annotation replaces", { runtimeClasses: 5 }, { [CLASSES]: "runtimeClasses: {}" }, []],
  ["a bad owner", { owners: [5], runtimeClasses: {} }, {}, []],
  ["an unparsable annotation", {}, { [CLASSES]: "{" }, listDocumentKinds().map(({ resource }) => resource)],
  [
    "an unknown block in the annotation",
    {},
    { [CLASSES]: "everything: {}" },
    listDocumentKinds().map(({ resource }) => resource),
  ],
  ["a spec that is no map", "gold", {}, listDocumentKinds().map(({ resource }) => resource)],
])(
  "%s is one problem and makes only the kinds that it may refer to deny-all",
  ([, spec, annotations, expectedKinds]) => {
    const entry = createEntry(spec, annotations);
    expect(getInvalidKinds(entry)).toEqual(expectedKinds);
    expect(entry.problems).toHaveLength(1);
  },
);

test("fields that may be Capsule's are no problem in a stored Tenant", () => {
  expect(createEntry({ cordoned: true, newInCapsule: {}, ingressOptions: { alsoNew: 1 } })).toMatchObject({
    problems: [],
    rules: {},
  });
});

test.for(["tenants", "namespaces", "storageclasses"])("the relevant part of %s ignores unrelated edits", (resource) => {
  const metadata = { name: "a", labels: { team: "oil" } };
  const unrelatedMetadata = {
    resourceVersion: "9",
    managedFields: [{}],
    annotations: { note: "x" },
    finalizers: ["f"],
  };
  const edited = {
    kind: "Any",
    apiVersion: "v1",
    metadata: { ...metadata, ...unrelatedMetadata },
    status: { size: 1 },
  };
  expect(getRelevantPart(resource, edited, "team")).toEqual(getRelevantPart(resource, { metadata }, "team"));
});

test("a namespace's tenant is the label's own value", () => {
  const getTenant = (labels, key) => toEntry("namespaces", { metadata: { name: "a", labels } }, key).tenant;
  expect([getTenant({ team: "oil" }, "team"), getTenant({ team: "" }, "team"), getTenant({}, "constructor")]).toEqual([
    "oil",
    "",
    null,
  ]);
});

test("isEntry rejects another resource's entry", () => {
  const namespace = toEntry("namespaces", { metadata: { name: "a" } }, "team");
  expect(
    ["namespaces", "tenants", "storageclasses", "pods"].filter((resource) => isEntry(resource, namespace)),
  ).toEqual(["namespaces"]);
});

test("ownership follows changes, and a user is not a group", () => {
  const policy = new PolicyStore();
  const setOwners = (name, ...owners) => putObject(policy, "tenants", { metadata: { name }, spec: { owners } });
  const listOwnedTenants = (username, ...groups) =>
    policy.findOwnedTenants({ username, groups }).map(({ name }) => name);
  const robot = "system:serviceaccount:ci:robot";
  setOwners("oil", { kind: "User", name: "alice" }, { kind: "Group", name: "ops" });
  setOwners("gas", { kind: "Group", name: "ops" }, { kind: "ServiceAccount", name: robot });
  expect([listOwnedTenants("alice", "ops"), listOwnedTenants("ops", "alice"), listOwnedTenants(robot)]).toEqual([
    ["gas", "oil"],
    [],
    ["gas"],
  ]);
  setOwners("oil", { kind: "User", name: "bob" });
  policy.set("tenants", "gas", undefined);
  expect([listOwnedTenants("alice", "ops"), listOwnedTenants("bob")]).toEqual([[], ["oil"]]);
});
