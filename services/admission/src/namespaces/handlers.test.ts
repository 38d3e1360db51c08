import { parseConfig } from "@classgate/config";
import { PolicyStore, toEntry } from "@classgate/policy";
import { tenantLimits } from "@classgate/policy-source";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { namespaceSettings } from "../settings.ts";
import { createNamespaceHandlers } from "./handlers.ts";

const LABEL = "example.com/team";
const ownedBy = (name) => ({ spec: { owners: [{ kind: "User", name }] } });

function createFixture({ owned = ["oil"], env = {}, failure = undefined, late = [], ageMs = 0, ...config } = {}) {
  const policy = new PolicyStore();
  const putObject = (resource, name, fields) =>
    policy.set(resource, name, fields && toEntry(resource, { metadata: { name }, ...fields }, LABEL));
  for (const name of ["foreign", ...owned]) putObject("tenants", name, ownedBy(name === "foreign" ? "bob" : "alice"));
  const [lookups, recorded] = [[], []];
  const settings = parseConfig(namespaceSettings, { CLASSGATE_SELF_SERVICE: "true", ...env });
  const handlers = createNamespaceHandlers({
    config: { ...settings, tenantLabel: LABEL, excludedNamespaces: [], ...config },
    source: { policy, ageMs },
    async refresh(lookup) {
      lookups.push(lookup);
      for (const [resource, name, fields] of late) {
        if (lookup.tenant === name || lookup.lists?.includes(resource)) putObject(resource, name, fields);
      }
      return failure;
    },
    record: (_request, { findings }) => recorded.push(...findings),
  });
  const createCaller =
    (stage) =>
    (metadata, { observe = false, ...request } = {}) => {
      const userInfo = { username: "alice", groups: ["projectcapsule.dev"] };
      return handlers[stage]({ operation: "CREATE", userInfo, object: { metadata }, ...request }, { observe });
    };
  return { mutate: createCaller("mutate"), validate: createCaller("validate"), lookups, recorded, putObject };
}

const inTenant = (tenant, labels = {}) => ({ name: "web", labels: { [LABEL]: tenant, ...labels } });

test("the patch adds the label, whether or not there are others", async () => {
  const { mutate } = createFixture();
  const getPatch = async (metadata) => (await mutate(metadata)).patch;
  expect(await getPatch({ name: "web" })).toEqual([
    { op: "add", path: "/metadata/labels", value: {} },
    { op: "add", path: "/metadata/labels/example.com~1team", value: "oil" },
  ]);
  expect(await getPatch({ name: "web", labels: {} })).toEqual([
    { op: "add", path: "/metadata/labels/example.com~1team", value: "oil" },
  ]);
  expect(await mutate(inTenant("foreign"))).toEqual({});
});

test("whatever mutation chooses is owned, is the longest prefix of several, and passes validation", async () => {
  const name = fc
    .array(fc.constantFrom("a", "b", "ab"), { minLength: 1, maxLength: 3 })
    .map((parts) => parts.join("-"));
  const property = fc.property(fc.uniqueArray(name, { maxLength: 5 }), name, async (owned, name) => {
    const { mutate, validate } = createFixture({ owned });
    const { patch, status } = await mutate({ name, labels: {} });
    const prefixes = owned.filter((tenant) => name.startsWith(`${tenant}-`));
    if (owned.length !== 1 && prefixes.length === 0) return void expect(status.code).toBe(403);
    const [{ value }] = patch;
    expect(owned).toContain(value);
    for (const prefix of prefixes) expect(value.startsWith(prefix) && name.startsWith(value)).toBe(true);
    expect(await validate({ name, labels: { [LABEL]: value } })).toEqual({});
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("only members' creates are evaluated, and only with self-service on", async () => {
  const foreign = inTenant("foreign");
  expect((await createFixture().validate(foreign)).status).toMatchObject({ code: 403, reason: "Forbidden" });
  expect(await createFixture().validate(foreign, { userInfo: { username: "alice" } })).toEqual({});
  expect(await createFixture().validate(foreign, { operation: "UPDATE" })).toEqual({});
  expect(await createFixture({ env: { CLASSGATE_SELF_SERVICE: "false" } }).validate(foreign)).toEqual({});
});

test("a namespace that reaches validation with no label is denied", async () => {
  expect((await createFixture().validate({ name: "web" })).status.message).toContain(`${LABEL}=oil`);
});

test.each([
  ["*", "anything", 403],
  ["a.b/*", "a.b/c", 403],
  ["a.b/*", "axb/c", undefined],
  ["*.b/c", "a.b/c", 403],
  ["a", "ab", undefined],
  ["*", "kubernetes.io/metadata.name", undefined],
])("with %s reserved, the label %s gets %s", async (pattern, key, code) => {
  const { validate } = createFixture({ env: { CLASSGATE_RESERVED_KEYS: pattern } });
  expect((await validate(inTenant("oil", { [key]: "" }))).status?.code).toBe(code);
});

test("if the uncached read fails, the cache is used unless it lacks the Tenant or is stale", async () => {
  const failure = "the watcher did not respond";
  const { validate, mutate, lookups } = createFixture({ failure });
  expect(await validate(inTenant("oil"))).toEqual({});
  expect(lookups).toEqual([{ tenant: "oil" }]);
  expect((await mutate({ name: "web" })).patch.at(-1).value).toBe("oil");
  expect((await validate(inTenant("foreign"))).status.code).toBe(403);
  expect((await validate(inTenant("unknown"))).status).toMatchObject({
    code: 503,
    message: expect.stringContaining(failure),
  });
  expect((await createFixture({ failure, owned: [] }).mutate({ name: "web" })).status.code).toBe(503);
  expect((await createFixture({ failure, ageMs: 9000, maxStaleness: 5 }).validate(inTenant("oil"))).status.code).toBe(
    503,
  );
});

test("observe mode only warns and records, and a dry run records nothing", async () => {
  const { mutate, validate, recorded } = createFixture();
  expect(await mutate({ name: "web" }, { observe: true })).toEqual({});
  expect((await validate(inTenant("foreign"), { dryRun: true })).status.code).toBe(403);
  const response = await validate(inTenant("foreign"), { observe: true });
  expect([response.status, response.warnings]).toEqual([undefined, [expect.stringContaining("does not own")]]);
  expect(recorded).toMatchObject([{ outcome: "violation", enforced: false, rule: "notOwner" }]);
});

test.each([
  ["web", [], "oil", false],
  ["gas-web", [["tenants", "gas", ownedBy("alice")]], "gas", false],
  [
    "web",
    [
      ["tenants", "oil", ownedBy("bob")],
      ["tenants", "gas", ownedBy("alice")],
    ],
    "gas",
    true,
  ],
  ["a-b-c-d-e-f-g-h", [["tenants", "a-b-c-d-e-f-g", ownedBy("alice")]], "a-b-c-d-e-f-g", true],
])(
  "%s gets a Tenant that the watch has not delivered, and lists Tenants only if necessary: %#",
  async (name, late, tenant, lists) => {
    const { mutate, lookups } = createFixture({ late });
    expect((await mutate({ name, labels: {} })).patch[0].value).toBe(tenant);
    expect(lookups.some((lookup) => lookup.lists)).toBe(lists);
  },
);

const createGrant = (spec) => ({ spec: { priorityClasses: ["gold"], reason: "launch", ...spec } });

test.each([
  [{ namespaces: ["web"] }, 403],
  [{ namespaces: ["web"], expires: "2000-01-01T00:00:00Z" }, 403],
  [{ namespaces: ["web"], tenants: ["foreign"] }, 403],
  [{ namespaces: ["web"], tenants: ["oil"] }, undefined],
  [{ namespaces: ["other"] }, undefined],
  [{ tenants: ["foreign"] }, undefined],
])("under a grant for %j, a member's namespace gets %s, beside Capsule too", async (spec, code) => {
  for (const { validate, putObject } of [createFixture(), createFixture({ besideCapsule: true, selfService: false })]) {
    putObject("classgrants", "launch", createGrant(spec));
    expect((await validate(inTenant("oil"))).status?.code).toBe(code);
  }
});

test("a grant that was deleted a moment ago reserves nothing", async () => {
  const { validate, putObject } = createFixture({ late: [["classgrants", "launch", undefined]] });
  putObject("classgrants", "launch", createGrant({ namespaces: ["web"] }));
  expect(await validate(inTenant("oil"))).toEqual({});
});

test("a Tenant's last namespace is admitted, and the next is denied with the limit", async () => {
  const { validate, putObject } = createFixture();
  const addNamespace = (index) =>
    putObject("namespaces", `n${index}`, { metadata: { ...inTenant("oil"), name: `n${index}` } });
  for (let index = 1; index < tenantLimits.namespaces; index++) addNamespace(index);
  expect(await validate(inTenant("oil"))).toEqual({});
  addNamespace(0);
  expect((await validate(inTenant("oil"))).status).toMatchObject({
    code: 403,
    message: expect.stringContaining("10000"),
  });
});
