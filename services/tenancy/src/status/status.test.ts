import type { PolicyStore } from "@classgate/policy";
import { buildPolicyFromManifests } from "@classgate/policy";
import { getGenerationId } from "@classgate/routes";
import { expect, onTestFinished, test, vi } from "vitest";
import { extractTenancyDetails } from "../details.ts";
import { NamespaceCounter } from "./namespace-counter.ts";
import { RoutesGate } from "./routes-gate.ts";
import { buildGrantStatus, buildPolicyStatus } from "./shared-rules.ts";
import { buildTenantStatus, type TenantStatusInput } from "./tenant.ts";

const NOW = Date.parse("2030-01-01T00:00:00.500Z");
const input = { generation: 3, stored: undefined, isApplied: true, now: NOW };

const object = (apiVersion: string, kind: string) => (name: string, spec: object) => ({
  apiVersion,
  kind,
  metadata: { name, generation: 3 },
  spec,
});
const tenant = object("capsule.clastix.io/v1beta2", "Tenant");
const classPolicy = object("classgate.dev/v1alpha1", "ClassPolicy");
const grant = object("classgate.dev/v1alpha1", "ClassGrant");
const namespace = (name: string, labels = {}) => ({
  kind: "Namespace",
  metadata: { name, labels: { team: "oil", ...labels } },
});
const priorityClass = (name: string) => ({
  apiVersion: "scheduling.k8s.io/v1",
  kind: "PriorityClass",
  metadata: { name },
  value: 1,
});

const createPolicyStore = (...objects: object[]): PolicyStore =>
  buildPolicyFromManifests([priorityClass("gold"), priorityClass("silver"), ...objects], { tenantLabel: "team" });

function buildStatus(spec: object, others: object[] = [], observed: Partial<TenantStatusInput> = {}) {
  const policy = createPolicyStore(tenant("oil", spec), ...others);
  const rest = { withheldRoles: [], owned: new Set<string>(), terminating: false };
  return buildTenantStatus({ ...input, ...rest, policy, tenant: policy.getTenant("oil"), ...observed });
}

test("a kind that no rule covers is left out, so a new class of it changes nothing", () => {
  const elsewhere = classPolicy("other", { namespaceSelector: { matchLabels: { a: "b" } }, priorityClasses: {} });
  const status = buildStatus({ storageClasses: {} }, [elsewhere]);
  expect(status.classes).toEqual({ storageClasses: { allowed: [] } });
  expect(buildStatus({ storageClasses: {} }, [elsewhere, priorityClass("new")])).toEqual(status);
});

test('"" and names without a resource are listed, and Capsule\'s lists hold the classes that exist', () => {
  const spec = {
    priorityClasses: { allowed: ["gold", "unmade"], default: "silver" },
    storageClasses: { allowed: [""] },
    loadBalancerClasses: { default: "example.com/inner" },
  };
  expect(buildStatus(spec)).toMatchObject({ conditions: [{ status: "True" }] });
  expect(buildStatus(spec).classes).toEqual({
    priorityClasses: { allowed: ["gold", "silver"], default: "silver" },
    priority: ["gold", "silver"],
    storageClasses: { allowed: [""] },
    loadBalancerClasses: { allowed: ["example.com/inner"], default: "example.com/inner" },
  });
});

test("a long list is truncated and marked, and a class past its end changes nothing", () => {
  const many = Array.from({ length: 200 }, (_, i) => priorityClass(`class-${1000 + i}`));
  const spec = { priorityClasses: { allowedRegex: ".*" } };
  const status = buildStatus(spec, many);
  const allowed = many.slice(0, 150).map(({ metadata }) => metadata.name);
  expect(status.classes).toEqual({ priorityClasses: { allowed, truncated: true }, priority: allowed });
  expect(buildStatus(spec, [...many, priorityClass("last")])).toEqual(status);
});

test("policies and grants count where the Tenant's namespaces are, and a grant until it expires", () => {
  const spec = { priorityClasses: { allowed: ["silver"], default: "gold" } };
  const expires = "2030-01-02T00:00:00Z";
  const others = [
    namespace("dev", { stage: "dev" }),
    priorityClass("platinum"),
    classPolicy("dev", {
      namespaceSelector: { matchLabels: { stage: "dev" } },
      priorityClasses: { denied: ["gold"], default: "silver" },
    }),
    classPolicy("unlabelled", {
      namespaceSelector: { matchExpressions: [{ key: "stage", operator: "DoesNotExist" }] },
      priorityClasses: { denied: ["silver"] },
    }),
    grant("launch", { namespaces: ["dev"], priorityClasses: ["platinum"], expires, reason: "x" }),
  ];
  expect(buildStatus(spec, others)).toMatchObject({
    classes: { priorityClasses: { allowed: ["platinum", "silver"], default: "silver" } },
    policies: ["dev"],
    grants: ["launch"],
  });
  const after = buildStatus(spec, others, { now: Date.parse(expires) });
  expect([after.classes.priority, after.grants]).toEqual([["silver"], undefined]);
});

test("a rule that cannot be parsed allows nothing, and Ready says where it is", () => {
  const { classes, conditions } = buildStatus({ priorityClasses: { allowed: ["gold"], allowedRegex: "(" } });
  expect(classes).toEqual({ priorityClasses: { allowed: [] } });
  expect(conditions).toMatchObject([{ status: "False", reason: "InvalidSpec", observedGeneration: 3 }]);
  expect(conditions[0].message).toContain("spec.priorityClasses.allowedRegex");
});

test("Ready names a namespace that is deny-all", () => {
  const { conditions } = buildStatus({ priorityClasses: {} }, [namespace("heavy", { note: "x".repeat(20_000) })]);
  expect(conditions).toMatchObject([{ reason: "Closed", message: 'Namespace "heavy" has more than 16 KiB of labels' }]);
});

test("Capsule's remaining ownerReferences and fields are reported in separate conditions", () => {
  const spec = { nodeSelector: { pool: "oil" }, cordoned: false };
  const { conditions } = buildStatus(spec, [], {
    ...extractTenancyDetails("tenants", tenant("oil", spec)),
    owned: new Set(["b", "a"]),
  });
  expect(conditions).toMatchObject([
    { type: "Ready", status: "True" },
    { type: "OwnsNamespaces", message: 'remove this Tenant from the ownerReferences of "a", "b"' },
    { type: "UnenforcedFields", message: "nothing enforces spec.nodeSelector" },
  ]);
});

test("time alone changes nothing, and the transition time moves only with the condition", () => {
  const stored = buildStatus({});
  const later = { stored, now: Date.parse("2031-01-01T00:00:00Z") };
  expect(stored.conditions[0].lastTransitionTime).toBe("2030-01-01T00:00:00Z");
  expect(buildStatus({}, [], later)).toStrictEqual(JSON.parse(JSON.stringify(stored)));
  const broken = buildStatus({ priorityClasses: { defaults: [{ value: "unmade" }] } }, [], later);
  expect(broken.conditions).toMatchObject([{ reason: "DefaultMissing", lastTransitionTime: "2031-01-01T00:00:00Z" }]);
});

test("the names of namespaces are sorted and bounded, and the size counts them all", () => {
  const namespaces = Array.from({ length: 10_005 }, (_, index) => namespace(`ns-${20_004 - index}`));
  const status = buildStatus({}, namespaces, { terminating: true });
  expect(status).toMatchObject({ size: 10_005, state: "Terminating" });
  expect([status.namespaces[0], status.namespaces.at(-1)]).toEqual(["ns-10000", "ns-19999"]);
});

test.each([
  [{ namespaceSelector: {} }, true, "True", "Reconciled", "applied"],
  [{ namespaceSelector: {} }, false, "False", "RoutesPending", "not applied this generation"],
  [
    { namespaceSelector: { matchExpressions: [{ key: "a", operator: "Near" }] } },
    true,
    "False",
    "InvalidSelector",
    "restricts every namespace that its valid terms match",
  ],
  [
    { namespaceSelector: {}, priorityClasses: { banned: ["gold"] } },
    true,
    "False",
    "InvalidSpec",
    "spec.priorityClasses.banned",
  ],
  [{ namespaceSelector: {}, priorityClasses: { default: "unmade" } }, true, "False", "DefaultMissing", '"unmade"'],
])("a policy of %j, applied: %s", (spec, inForce, status, reason, text) => {
  const policy = createPolicyStore(classPolicy("p", spec));
  expect(
    buildPolicyStatus({ ...input, isApplied: inForce }, policy, policy.get("classpolicies", "p"), 1).conditions,
  ).toMatchObject([{ status, reason, message: expect.stringContaining(text) }]);
});

test.each([
  [{}, "True", "Reconciled", "applied, with no expiry"],
  [{ expires: "2030-01-01T01:00:01+01:00" }, "True", "Reconciled", "applied until 2030-01-01T00:00:01Z"],
  [{ expires: "2030-01-01T00:00:00Z" }, "False", "Expired", "it expired at 2030-01-01T00:00:00Z"],
  [{ expiry: "soon" }, "False", "InvalidSpec", "spec.expiry"],
])("a grant with %j", (fields, status, reason, text) => {
  const policy = createPolicyStore(grant("g", { tenants: ["oil"], priorityClasses: ["gold"], reason: "x", ...fields }));
  expect(buildGrantStatus(input, policy.get("classgrants", "g")).conditions).toMatchObject([
    { status, reason, message: expect.stringContaining(text) },
  ]);
});

test("a policy's namespace count follows changes, and excludes exempt namespaces", async () => {
  const policy = createPolicyStore(
    tenant("oil", {}),
    classPolicy("all", { namespaceSelector: {} }),
    ...[namespace("a"), namespace("b"), namespace("c", { "classgate.dev/exempt": "" })],
  );
  const counter = new NamespaceCounter(policy);
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const sizes: unknown[] = [counter.getCount(policy.get("classpolicies", "all"))];
  counter.recount(["a", "b", "c"]);
  await counter.run(() => {
    if (sizes.push(counter.getCount(policy.get("classpolicies", "all"))) === 3) stop.abort();
    policy.set("namespaces", "a", undefined);
    counter.recount(["a"]);
  }, stop.signal);
  expect(sizes).toEqual([undefined, 2, 1]);
});

test("a status waits for its generation's routes, until the timeout", () => {
  vi.useFakeTimers();
  onTestFinished(() => void vi.useRealTimers());
  const enqueued: string[] = [];
  const gate = new RoutesGate("tenants", (name) => enqueued.push(name));
  const [first, second] = [1, 2].map((generation) => ({ name: "oil", uid: "u", generation }));
  const [old, current] = [first, second].map((entry) => new Set([getGenerationId(entry)]));
  expect([gate.checkApplied(second, undefined), gate.checkApplied(first, old), gate.checkApplied(second, old)]).toEqual(
    [true, true, undefined],
  );
  gate.release(old);
  expect(enqueued).toEqual([]);
  vi.advanceTimersByTime(5000);
  expect([enqueued, gate.checkApplied(second, old)]).toEqual([["oil"], false]);
  gate.release(current);
  expect([enqueued, gate.checkApplied(second, current)]).toEqual([["oil", "oil"], true]);
  expect(new RoutesGate("classpolicies", () => {}).checkApplied(first, undefined)).toBeUndefined();
});
