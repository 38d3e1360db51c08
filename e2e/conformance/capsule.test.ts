import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { runClassgate, toYamlDocuments } from "../harness/cli.ts";
import { buildObject } from "../harness/conformance-cases.ts";
import { dryRun, expectCreateDenied } from "../harness/expectations.ts";
import {
  type ApiClient,
  buildClassGrant,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  getPackageRoot,
  parseManifests,
  type Sandbox,
  startTestSandbox,
  tenantLabel,
  waitForCacheSync,
} from "../harness/mod.ts";
import { grantNamespaceEditing } from "../harness/rbac.ts";
import { anyObject, buildStubCrd } from "../harness/stub-crds.ts";

const CLASSES = "classgate.dev/classes";

// Like an older Capsule's CRD: it serves no v1beta2, and prunes the fields that it lacks.
const buildObjectSchema = (properties) => ({ type: "object", properties });
const blockSchema = buildObjectSchema({
  allowed: { type: "array", items: { type: "string" } },
  allowedRegex: { type: "string" },
});
const definition = buildStubCrd(
  { group: "capsule.clastix.io", versions: ["v1beta1"], resource: "tenants", kind: "Tenant" },
  "Cluster",
  buildObjectSchema({
    spec: buildObjectSchema({
      priorityClasses: blockSchema,
      storageClasses: blockSchema,
      namespaceOptions: anyObject,
      rules: { type: "array", items: anyObject },
    }),
    status: anyObject,
  }),
);
const buildCapsuleTenant = (name, spec, annotations) => ({
  ...buildTenant(name, spec),
  apiVersion: "capsule.clastix.io/v1beta1",
  metadata: { name, annotations },
});

let sandbox: Sandbox;
let api: ApiClient;

beforeAll(async () => {
  sandbox = await startTestSandbox({
    manifests: [definition],
    values: { global: { besideCapsule: true } },
  });
  api = sandbox.api;
  await expectSuccess(api.create(buildPriorityClass("gold", 1000)));
  await expectSuccess(api.create(buildPriorityClass("silver", 100)));
  await grantNamespaceEditing(api);
  for (const name of ["oil", "coal"]) await expectSuccess(api.create(buildCapsuleTenant(name, {})));
});
afterAll(() => sandbox?.stop());

test("the chart has no Tenant CRD, mutates no namespace, and has no permission to write Tenants or namespaces", () => {
  const definitions = sandbox.manifests.filter(({ kind }) => kind === "CustomResourceDefinition");
  expect(definitions.map(({ spec }) => spec.names.kind).sort()).toEqual([
    "ClassDefinition",
    "ClassGrant",
    "ClassPolicy",
    "ClassQuota",
    "ClassQuotaLedger",
  ]);
  const { webhooks } = sandbox.manifests.find(({ kind }) => kind === "MutatingWebhookConfiguration");
  const webhookRules = webhooks.flatMap(({ rules }) => rules);
  expect(webhookRules.flatMap(({ resources }) => resources)).not.toContain("namespaces");
  const rbacRules = sandbox.manifests.flatMap(({ rules = [] }) => rules);
  const verbs = rbacRules
    .filter(({ resources }) => /tenants|namespaces|\*/.test(resources.join()))
    .flatMap((rule) => rule.verbs);
  expect(new Set(verbs)).toEqual(new Set(["get", "list", "watch"]));
});

test("the annotation holds what the CRD prunes, and replaces only its own kinds", async () => {
  const spec = {
    priorityClasses: { allowed: ["gold"], maxValue: 5 },
    storageClasses: { allowed: ["fast"] },
    namespaceOptions: { quota: 3 },
  };
  const stored = await api.create(
    buildCapsuleTenant("solar", spec, { [CLASSES]: "priorityClasses: {default: silver}" }),
  );
  expect(stored.body.spec.priorityClasses).toEqual({ allowed: ["gold"] });
  expect(stored.warnings).toContainEqual(expect.stringContaining("Capsule still enforces"));
  const tenantNamespace = await expectSuccess(api.create(buildNamespace("solar", "solar")));

  expect((await expectSuccess(api.create(buildPod("solar")))).spec.priorityClassName).toBe("silver");
  await expectCreateDenied(api, buildPod("solar", { priorityClassName: "gold" }), ["gold", "silver (default)"]);
  await expectCreateDenied(
    api,
    buildObject("PersistentVolumeClaim", "solar", "data", { spec: { storageClassName: "vault" } }),
    ["vault"],
  );
  expect([await expectSuccess(api.get(stored.body)), await expectSuccess(api.get(tenantNamespace))]).toEqual([
    stored.body,
    tenantNamespace,
  ]);
});

test("an invalid annotation is rejected", async () => {
  const invalid = buildCapsuleTenant("wrong", {}, { [CLASSES]: "priorityClasses: {maxvalue: 5}" });
  await expectCreateDenied(api, invalid, [`[${CLASSES}].priorityClasses.maxvalue`, '"maxValue"'], 422);
});

async function listGuardedLabels(...keys) {
  const attempts = keys.map((key) => api.as("bob").create(buildNamespace("new", undefined, { [key]: "oil" }), dryRun));
  const statuses = (await Promise.all(attempts)).map(({ status }) => status);
  expect(statuses.filter((status) => status !== 201 && status !== 403)).toEqual([]);
  return keys.filter((_, index) => statuses[index] === 403);
}

test("the guard covers Capsule's label too, but not what Capsule's webhook does in a member's request", async () => {
  expect(await listGuardedLabels(tenantLabel, "classgate.dev/exempt")).toEqual([tenantLabel, "classgate.dev/exempt"]);
  const bob = api.as("bob");
  const getOwnerReferences = async (name) => {
    const { apiVersion, kind, metadata } = await expectSuccess(api.get(buildCapsuleTenant(name)));
    return [{ apiVersion, kind, name, uid: metadata.uid }];
  };
  const [oil, coal] = [await getOwnerReferences("oil"), await getOwnerReferences("coal")];
  const buildOwnedNamespace = (name, label, ownerReferences) => {
    const object = buildNamespace(name, label);
    return { ...object, metadata: { ...object.metadata, ownerReferences } };
  };
  const patchTenantLabel = (client, name, label, ownerReferences) =>
    client.patch(buildNamespace(name), { metadata: { labels: { [tenantLabel]: label }, ownerReferences } });
  const getTenantLabel = async (name) =>
    (await expectSuccess(api.get(buildNamespace(name)))).metadata.labels[tenantLabel];
  const denied = { status: 403, body: { message: expect.stringContaining(`remove the label ${tenantLabel}`) } };

  expect(await bob.create(buildOwnedNamespace("mismatch", "oil", coal))).toMatchObject(denied);
  expect((await api.get(buildNamespace("mismatch"))).status).toBe(404);
  await expectSuccess(bob.create(buildOwnedNamespace("well", "oil", oil)));
  expect(await patchTenantLabel(bob, "well", null)).toMatchObject(denied);
  expect(await patchTenantLabel(bob, "well", null, null)).toMatchObject(denied);
  expect(await patchTenantLabel(bob, "well", "coal", coal)).toMatchObject(denied);
  expect(await getTenantLabel("well")).toBe("oil");

  await expectSuccess(bob.create(buildOwnedNamespace("unlabelled", undefined, oil)));
  expect(await patchTenantLabel(bob, "unlabelled", "coal", coal)).toMatchObject(denied);
  await expectSuccess(patchTenantLabel(bob, "unlabelled", "oil"));
  // Capsule's controller may update Tenants.
  await expectSuccess(patchTenantLabel(api.as("tenant-admin"), "well", null, null));
  expect([await getTenantLabel("unlabelled"), await getTenantLabel("well")]).toEqual(["oil", undefined]);
});

test("a member cannot create a namespace that a grant names, but an administrator can", async () => {
  await expectSuccess(
    api.create(buildClassGrant("launch", { namespaces: ["launch"], priorityClasses: ["gold"], reason: "A launch" })),
  );
  await waitForCacheSync(sandbox, "classgrants", "launch", Boolean);
  const { apiVersion, kind, metadata } = await expectSuccess(api.get(buildCapsuleTenant("oil")));
  const launch = buildNamespace("launch", "oil");
  launch.metadata.ownerReferences = [{ apiVersion, kind, name: "oil", uid: metadata.uid }];
  await expectCreateDenied(api.as("bob"), launch, ["ClassGrant"]);
  await expectSuccess(api.as("tenant-admin").create(launch));
});

describe("class rules under spec.rules", () => {
  const file = join(getPackageRoot(), "e2e/cases/faults/capsule-rules.yaml");
  const [wind, tenantNamespace, criticalPod] = parseManifests(readFileSync(file, "utf8"));
  const runInCluster = (args, options) => runClassgate([...args, "--kubeconfig", sandbox.kubeconfig], options);
  const undecided = { code: 3, stdout: expect.stringMatching(/undecided.*"wind".*spec\.rules\[0\]/s) };

  beforeAll(async () => {
    await expectSuccess(api.create(buildCapsuleTenant("wind", wind.spec)));
    await expectSuccess(api.create(tenantNamespace));
  });

  test("leave a pod undecided in check, and not an object of another kind of class", async () => {
    expect(await runClassgate(["check", "--beside-capsule", "--strict", file])).toMatchObject(undecided);
    const claim = buildObject("PersistentVolumeClaim", "wind-dev", "data", { spec: { storageClassName: "fast" } });
    const input = toYamlDocuments(wind, tenantNamespace, claim);
    expect(await runClassgate(["check", "--beside-capsule", "--strict", "-"], { input })).toMatchObject({ code: 0 });
  });

  test("survive export", async () => {
    const snapshot = JSON.parse((await runInCluster(["export", "--tenant", "wind", "-o", "json"])).stdout);
    expect(snapshot.items.find(({ kind }) => kind === "Tenant").spec).toEqual(wind.spec);
    expect(await runClassgate(["check", "-"], { input: toYamlDocuments(snapshot, criticalPod) })).toMatchObject(
      undecided,
    );
  });

  test("make classes undecided, in the command and in the webhook's reply to it", async () => {
    const { code, stdout } = await runInCluster(["classes", "-n", "wind-dev"]);
    expect([code, stdout]).toEqual([3, expect.stringContaining("PriorityClass rules in spec.rules[0]")]);
    expect(stdout).toMatch(/gold +undecided +capsuleRules/);
    const probePod = {
      ...criticalPod,
      metadata: { ...criticalPod.metadata, labels: { "classgate.dev/question": "a" } },
    };
    expect((await api.create(probePod, dryRun)).body.message).toContain('"capsuleRules":["spec.rules[0]"]');
  });

  test("are reported by doctor, scan and impact", async () => {
    const { findings } = JSON.parse((await runInCluster(["doctor", "-o", "json"])).stdout);
    expect(findings.filter(({ check }) => check === "capsule")).toMatchObject([{ status: "warning", names: ["wind"] }]);
    const expected = { code: 3, stderr: expect.stringMatching(/spec\.rules.*: wind\./) };
    expect(await runInCluster(["scan", "--tenant", "wind"])).toMatchObject(expected);
    expect(await runInCluster(["impact", "-f", "-"], { input: toYamlDocuments(wind) })).toMatchObject(expected);
  });
});

test("another tenant label selects the namespaces, and is guarded", { tags: ["long"] }, async () => {
  await expectSuccess(api.create(buildCapsuleTenant("gas", { priorityClasses: { allowed: ["silver"] } })));
  await expectSuccess(api.create(buildNamespace("by-team", undefined, { team: "gas" })));
  await expectSuccess(api.create(buildNamespace("by-capsule", "gas")));
  await sandbox.setValues({ global: { tenantLabel: "team" } });
  onTestFinished(() => sandbox.setValues({}));

  await expectCreateDenied(api, buildPod("by-team", { priorityClassName: "gold" }), ['tenant "gas"']);
  await expectSuccess(api.create(buildPod("by-capsule", { priorityClassName: "gold" })));
  await waitForCacheSync(sandbox, "namespaces", "by-capsule", (entry) => entry?.tenant === null);
  expect(await listGuardedLabels(tenantLabel, "team")).toEqual(["team"]);
});
