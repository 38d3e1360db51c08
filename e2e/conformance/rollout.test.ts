import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { buildObject } from "../harness/conformance-cases.ts";
import { readDocExample } from "../harness/doc-examples.ts";
import { createTenant, dryRun, expectCreateDenied } from "../harness/expectations.ts";
import {
  type ApiClient,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  createUniqueName,
  expectSuccess,
  type Json,
  parseManifests,
  type Sandbox,
  startTestSandbox,
  tenantLabel,
  waitUntil,
} from "../harness/mod.ts";
import { grantNamespaceEditing } from "../harness/rbac.ts";

const EXEMPT = "classgate.dev/exempt";
const rules = { priorityClasses: { default: "silver" } };
const buildGoldPod = (name) => buildPod(name, { priorityClassName: "gold" });

let directory: string;
let sandbox: Sandbox;
let api: ApiClient;

beforeAll(async () => {
  directory = mkdtempSync(join(tmpdir(), "classgate-audit-log-"));
  const policy = {
    apiVersion: "audit.k8s.io/v1",
    kind: "Policy",
    rules: [{ level: "Metadata", verbs: ["create"], resources: [{ resources: ["pods"] }] }],
  };
  writeFileSync(join(directory, "policy.json"), JSON.stringify(policy));
  sandbox = await startTestSandbox({
    apiServerArguments: [`--audit-policy-file=${directory}/policy.json`, `--audit-log-path=${directory}/log`],
    values: { global: { labelEditors: { users: ["editor"], groups: ["editors"] }, excludedNamespaces: ["spared"] } },
  });
  api = sandbox.api;
  await expectSuccess(api.create(buildPriorityClass("gold", 1000)));
  await expectSuccess(api.create(buildPriorityClass("silver", 100)));
  await grantNamespaceEditing(api);
});
afterAll(async () => {
  await sandbox?.stop();
  rmSync(directory, { recursive: true, force: true });
});

/** Creates a pod, and returns the response with the annotations that Classgate's webhooks added to the API server's audit log. */
async function createAudited(object) {
  const response = await api.create(object);
  let annotations: Json;
  await waitUntil(() => {
    const events = readFileSync(join(directory, "log"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    annotations = events.find(
      (event) => event.responseStatus && event.objectRef.name === object.metadata.name,
    ).annotations;
  });
  const classgateAnnotations = Object.entries(annotations).filter(([key]) => key.includes(".classgate.dev/"));
  return {
    ...response,
    annotations: Object.fromEntries(classgateAnnotations.map(([key, value]) => [key.split("/")[1], value])),
  };
}

describe("the API server's audit log", () => {
  const message = expect.stringContaining('PriorityClass "gold" is not allowed');

  test.for([
    ["deny", 403, "refused", "defaulted"],
    ["warn", 201, "violation", "defaulted"],
    ["audit", 201, "unenforced-violation", "unenforced-defaulted"],
  ])("under %s", async ([enforcement, status, violationKey, defaulted]) => {
    const name = await createTenant(api, { priorityClasses: { default: "silver", enforcement } });
    expect(await createAudited(buildGoldPod(name))).toMatchObject({
      status,
      annotations: { tenant: name, [violationKey]: message },
    });
    expect((await createAudited(buildPod(name))).annotations).toEqual({
      tenant: name,
      [defaulted]: "PriorityClass silver",
    });
    expect((await createAudited(buildPod(name, { priorityClassName: "silver" }))).annotations).toEqual({});
  });
});

test("a dry run gets the same responses", async () => {
  const name = await createTenant(api, rules);
  expect((await api.create(buildGoldPod(name), dryRun)).status).toBe(403);
  expect((await expectSuccess(api.create(buildPod(name), dryRun))).spec.priorityClassName).toBe("silver");
});

test("the manual's ResourceQuotas count what got its class by default, and nothing else", async () => {
  const blocks = {
    priorityClasses: { allowed: ["silver"], default: "gold" },
    storageClasses: { allowed: ["standard"], default: "fast" },
  };
  await expectSuccess(api.create(buildNamespace("oil-prod", await createTenant(api, blocks))));
  for (const quota of parseManifests(readDocExample("policies.md", "Quotas"))) {
    const { hard } = (await expectSuccess(api.create(quota))).spec;
    // Emulates the quota controller.
    await expectSuccess(api.patch(quota, { status: { hard, used: hard } }, { subresource: "status" }));
  }
  const buildClaim = (spec) => buildObject("PersistentVolumeClaim", "oil-prod", "data", { spec });
  for (const [object, quota] of [
    [buildPod("oil-prod"), "gold-pods"],
    [buildClaim({}), "fast-storage"],
  ]) {
    const denial = { status: 403, body: { message: expect.stringContaining(`exceeded quota: ${quota}`) } };
    await waitUntil(async () => expect(await api.create(object, dryRun)).toMatchObject(denial));
  }
  await expectSuccess(api.create(buildPod("oil-prod", { priorityClassName: "silver" })));
  await expectSuccess(api.create(buildClaim({ storageClassName: "standard" })));
});

test("an excluded namespace is not governed, though it carries the tenant label", async () => {
  await expectSuccess(api.create(buildNamespace("spared", await createTenant(api, rules))));
  await expectSuccess(api.create(buildGoldPod("spared")));
});

/** Asserts that a namespace admission policy denied `pending`, and that the namespace still equals `before`. */
async function expectGuarded(before, pending, substring) {
  const { status, body } = await pending;
  expect({ status, message: body.message }).toEqual({ status: 403, message: expect.stringContaining(substring) });
  expect((await expectSuccess(api.get(before))).metadata).toEqual(before.metadata);
}

describe("with admission down", () => {
  let name: string;
  let stored: Json;

  beforeAll(async () => {
    name = await createTenant(api, rules);
    stored = await expectSuccess(api.get(buildNamespace(name)));
    await sandbox.getReplica("admission").stop();
    return () => sandbox.getReplica("admission").start();
  });

  const edits = [{ [EXEMPT]: "" }, { [tenantLabel]: "other" }, { [tenantLabel]: null }];
  const subresources = [undefined, "status", "finalize"];

  test.for(edits.flatMap((labels) => subresources.map((subresource) => [labels, subresource])))(
    "the guard denies %j through subresource %s",
    async ([labels, subresource]) => {
      const edited = Object.entries({ ...stored.metadata.labels, ...labels }).filter(([, value]) => value !== null);
      const object = { ...stored, metadata: { ...stored.metadata, labels: Object.fromEntries(edited) } };
      await expectGuarded(
        stored,
        api.as("bob").replace(object, { subresource }),
        `the label ${Object.keys(labels)[0]}`,
      );
    },
  );

  test("the guard denies a new namespace with either label, and nothing else", async () => {
    const bob = api.as("bob");
    for (const object of [
      buildNamespace("joined", name),
      buildNamespace("exempted", undefined, { [EXEMPT]: "true" }),
    ]) {
      expect(await bob.create(object)).toMatchObject({
        status: 403,
        body: { message: expect.stringContaining("classgate-labels") },
      });
      expect((await api.get(object)).status).toBe(404);
    }
    await expectSuccess(bob.create(buildNamespace("plain")));
    await expectSuccess(bob.patch(stored, { metadata: { labels: { colour: "red" } } }, dryRun));
  });

  test.for([
    ["editor", []],
    ["carol", ["editors"]],
    ["tenant-admin", []],
  ])("%s %j may change the labels", async ([user, groups]) => {
    await expectSuccess(
      api.as(user, groups).patch(stored, { metadata: { labels: { [EXEMPT]: "", [tenantLabel]: "other" } } }, dryRun),
    );
  });

  test.for(["labels", "annotations"])("a member cannot change reserved %s, but can change others", async (field) => {
    const member = api.as("bob", ["projectcapsule.dev"]);
    const key = "scheduler.alpha.kubernetes.io/node-selector";
    const buildPatch = (value) => ({ metadata: { [field]: { [key]: value } } });
    await expectGuarded(stored, member.patch(stored, buildPatch("a")), `reserved ${field}`);
    stored = await expectSuccess(api.patch(stored, buildPatch("a")));
    for (const value of ["b", null])
      await expectGuarded(
        stored,
        member.patch(stored, buildPatch(value), { subresource: "status" }),
        `reserved ${field}`,
      );
    await expectSuccess(member.patch(stored, { metadata: { [field]: { colour: "red" } } }, dryRun));
  });

  test("a member's new namespace is denied, since nothing can check its owner", async () => {
    const object = buildNamespace("unchecked", name);
    const { status, body } = await api.as("bob", ["projectcapsule.dev"]).create(object);
    expect([status, body.message]).toEqual([500, expect.stringContaining("failed calling webhook")]);
    expect((await api.get(object)).status).toBe(404);
  });

  test("the exempt label takes one namespace out of the webhooks", async () => {
    expect(await api.create(buildGoldPod(name))).toMatchObject({
      status: 500,
      body: { message: expect.stringContaining("failed calling webhook") },
    });
    await expectSuccess(api.patch(stored, { metadata: { labels: { [EXEMPT]: "" } } }));
    onTestFinished(async () => {
      stored = await expectSuccess(api.patch(stored, { metadata: { labels: { [EXEMPT]: null } } }));
    });
    // The API server reads namespaces' labels from a cache.
    await waitUntil(async () => (await api.create(buildGoldPod(name))).ok);
  });
});

describe("in observe mode", () => {
  let name: string;

  beforeAll(async () => {
    name = await createTenant(api, { ...rules, storageClasses: { default: "fast" } });
    await sandbox.setValues({ global: { observe: true } });
    return () => sandbox.setValues({});
  });

  test("nothing is denied or patched, and what would have been is recorded", async () => {
    expect(await createAudited(buildGoldPod(name))).toMatchObject({
      status: 201,
      warnings: [],
      annotations: { "unenforced-violation": expect.stringContaining("gold") },
    });
    const { body, annotations } = await createAudited(buildPod(name));
    expect([body.spec.priorityClassName, annotations["unenforced-defaulted"]]).toEqual([
      undefined,
      "PriorityClass silver",
    ]);
    expect(
      (await expectSuccess(api.create(buildObject("PersistentVolumeClaim", name, "data")))).spec.storageClassName,
    ).toBeUndefined();
  });

  test("a missing Tenant denies nothing", async () => {
    const orphan = createUniqueName("orphan");
    await expectSuccess(api.create(buildNamespace(orphan, orphan)));
    expect(await createAudited(buildPod(orphan))).toMatchObject({
      status: 201,
      annotations: { "unenforced-violation": expect.stringContaining("does not exist") },
    });
  });

  test("an invalid Tenant and a guarded label get warnings", async () => {
    expect(await api.create(buildTenant("wrong", { cordoned: true }))).toMatchObject({
      status: 201,
      warnings: [expect.stringContaining("spec.cordoned")],
    });
    expect(await api.as("bob").create(buildNamespace("observed", name))).toMatchObject({
      status: 201,
      warnings: [expect.stringContaining(tenantLabel)],
    });
  });

  test("members still cannot use reserved keys or names", async () => {
    const member = api.as("bob", ["projectcapsule.dev"]);
    for (const object of [
      buildNamespace("wide-open", name, { "pod-security.kubernetes.io/enforce": "privileged" }),
      buildNamespace("kube-mine"),
    ]) {
      expect(await member.create(object)).toMatchObject({
        status: 403,
        body: { message: expect.stringContaining("reserved") },
      });
      expect((await api.get(object)).status).toBe(404);
    }
  });

  test("every webhook fails open, and switching back enforces again", { tags: ["long"] }, async () => {
    const webhooks = sandbox.manifests.flatMap((manifest) => manifest.webhooks ?? []);
    expect(new Set(webhooks.map(({ failurePolicy }) => failurePolicy))).toEqual(new Set(["Ignore"]));
    await sandbox.getReplica("admission").stop();
    await expectSuccess(api.create(buildGoldPod(name)));
    await expectSuccess(api.create(buildTenant("saved")));

    await sandbox.getReplica("admission").start();
    await sandbox.setValues({});
    onTestFinished(() => sandbox.setValues({ global: { observe: true } }));
    await expectCreateDenied(api, buildGoldPod(name), ["gold"]);
  });
});
