import { buildPolicyFromManifests, priority } from "@classgate/policy";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { DEFAULT_ANNOTATION } from "./annotations.ts";
import { listMemberships } from "./memberships.ts";
import { buildView, getViewDigest, toResourceVersion } from "./view.ts";
import { diffViews } from "./watch-events.ts";

const NAMES = ["bronze", "gold", "silver"];
const TENANT = { apiVersion: "capsule.clastix.io/v1beta2", kind: "Tenant" };
const CLASS = { apiVersion: "scheduling.k8s.io/v1", kind: "PriorityClass" };
const namespace = (name, labels) => ({ kind: "Namespace", metadata: { name, labels } });
const createPolicyObject = (kind, name, spec) => ({
  apiVersion: "classgate.dev/v1alpha1",
  kind,
  metadata: { name },
  spec,
});

/** Alice owns a Tenant for each rule, and the namespace `dev` is in the Tenant `oil`. */
function createView(rules, { username = "alice", clusterDefault = undefined, others = [], now = 0 } = {}) {
  const owners = [{ kind: "User", name: "alice" }];
  const objects = [
    ...NAMES.map((name) => ({ ...CLASS, metadata: { name }, globalDefault: name === clusterDefault })),
    ...Object.entries(rules).map(([name, priorityClasses]) => ({
      ...TENANT,
      metadata: { name },
      spec: { owners, priorityClasses },
    })),
    namespace("dev", { team: "oil", stage: "dev" }),
    ...others,
  ];
  const policy = buildPolicyFromManifests(objects, { tenantLabel: "team" });
  return buildView(listMemberships(policy, { username, groups: [] }, priority, now), () => true);
}

const getAnnotations = (...args) =>
  Object.fromEntries([...createView(...args)].map(([name, { object }]) => [name, object.metadata.annotations]));

const getDefaults = (...args) =>
  Object.fromEntries(
    [...createView(...args)].map(([name, { object }]) => [
      name,
      object.metadata.annotations?.[DEFAULT_ANNOTATION] ?? "-",
    ]),
  );

test("an owner sees defaults by namespace, and a ServiceAccount gets its own namespace's", () => {
  const oil = {
    default: "gold",
    defaults: [{ value: "bronze", namespaceSelector: { matchLabels: { stage: "dev" } } }],
  };
  expect(getDefaults({ oil })).toEqual({ bronze: "oil (some namespaces)", gold: "true" });
  expect(getDefaults({ oil }, { username: "system:serviceaccount:dev:ci" })).toEqual({ bronze: "true", gold: "-" });
  expect(getDefaults({ oil }, { username: "system:serviceaccount:other:ci" })).toEqual({});
});

test("the cluster's default is marked for the Tenants that would get it", () => {
  const rules = {
    gas: { allowed: ["silver"] },
    oil: { allowed: ["gold"] },
    sun: { allowed: ["silver"], default: "gold" },
  };
  expect(getDefaults(rules, { clusterDefault: "silver" })).toEqual({ gold: "sun", silver: "gas" });
});

test("a class that a policy or a grant limits to some namespaces lists them, and a granted class is removed at expiry", () => {
  const rules = { oil: { allowed: ["bronze", "silver"] } };
  const expires = "2030-01-01T00:00:00Z";
  const others = [
    namespace("prod", { team: "oil" }),
    createPolicyObject("ClassPolicy", "dev", {
      namespaceSelector: { matchLabels: { stage: "dev" } },
      priorityClasses: { denied: ["silver"] },
    }),
    createPolicyObject("ClassGrant", "launch", {
      namespaces: ["dev"],
      priorityClasses: ["gold"],
      expires,
      reason: "x",
    }),
  ];
  const permanent = { bronze: undefined, silver: { "classgate.dev/only-in": "prod" } };
  const gold = { "classgate.dev/only-in": "dev", "classgate.dev/grant": `launch until ${expires}` };
  expect(getAnnotations(rules, { others })).toStrictEqual({ ...permanent, gold });
  expect(getAnnotations(rules, { others, now: Date.parse(expires) })).toStrictEqual(permanent);
  expect([...createView(rules, { others, username: "system:serviceaccount:prod:ci" }).keys()]).toEqual([
    "bronze",
    "silver",
  ]);
});

test("a ServiceAccount sees what a policy allows in its namespace, with no Tenant", () => {
  const others = [
    namespace("solo", {}),
    createPolicyObject("ClassPolicy", "all", {
      namespaceSelector: {},
      priorityClasses: { denied: ["gold"], default: "bronze" },
    }),
  ];
  expect(getDefaults({}, { others, username: "system:serviceaccount:solo:ci" })).toEqual({
    bronze: "true",
    silver: "-",
  });
});

test("an owner whom only Capsule's status names sees the Tenant's classes, with a warning on a retired one", () => {
  const others = [
    {
      ...TENANT,
      metadata: { name: "gas" },
      spec: { priorityClasses: { allowed: ["tin"] } },
      status: { owners: [{ kind: "User", name: "bob" }] },
    },
    { ...CLASS, metadata: { name: "tin", annotations: { "classgate.dev/replaced-by": "gold" } } },
  ];
  expect(getAnnotations({}, { others, username: "bob" })).toEqual({
    tin: expect.objectContaining({ "classgate.dev/warning": "being replaced by gold" }),
  });
});

test("the events between two views lead from one to the other, each with the version of the list so far", async () => {
  const rule = fc.record({ allowed: fc.subarray(NAMES), default: fc.constantFrom(undefined, ...NAMES) });
  const property = fc.property(rule, rule, (first, second) => {
    const [before, after] = [createView({ oil: first }), createView({ oil: second })];
    const storedBytesBySubject = new Map(before);
    const events = diffViews(before, after);
    for (const { type, row, version } of events) {
      expect(storedBytesBySubject.has(row.entry.name)).toBe(type !== "ADDED");
      if (type === "DELETED") storedBytesBySubject.delete(row.entry.name);
      else storedBytesBySubject.set(row.entry.name, row);
      expect(version).toBe(toResourceVersion(getViewDigest(storedBytesBySubject)));
    }
    expect(storedBytesBySubject).toEqual(after);
    expect(events.length === 0).toBe(getViewDigest(before) === getViewDigest(after));
  });
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
