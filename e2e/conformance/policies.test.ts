import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { buildObject } from "../harness/conformance-cases.ts";
import { readRepositoryFile } from "../harness/doc-examples.ts";
import { dryRun, expectCreateDenied, expectDenial } from "../harness/expectations.ts";
import {
  type ApiClient,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  findPrograms,
  getPackageRoot,
  parseManifests,
  pipeline,
  type Sandbox,
  startTestSandbox,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { waitUntilApplied } from "../harness/run-case.ts";

let sandbox: Sandbox;
let api: ApiClient;

const waitForApplied = (stored) =>
  waitUntilApplied(api, stored, (resource, name, isSettled) => waitForCacheSync(sandbox, resource, name, isSettled));
const readCase = (name) => parseManifests(readRepositoryFile(`e2e/cases/faults/${name}.yaml`));
const buildRuleObject = (kind, name, spec) => ({
  apiVersion: "classgate.dev/v1alpha1",
  kind,
  metadata: { name },
  spec,
});

beforeAll(async () => {
  sandbox = await startTestSandbox({ services: [...pipeline, "tenancy", "routes"] });
  api = sandbox.api;
  for (const manifest of parseManifests(readRepositoryFile("deploy/examples/tenants/classes.yaml")))
    await expectSuccess(api.create(manifest));
});
afterAll(() => sandbox?.stop());

test("the README's policy and Tenant are stored with no warning, and deny with the messages that it quotes", async () => {
  const readme = readRepositoryFile("README.md");
  const [policy, solar] = Array.from(readme.matchAll(/```yaml\n(.*?)```/gs), ([, text]) => parseManifests(text)[0]);
  await expectSuccess(api.create(buildNamespace("anyone")));
  await expectSuccess(api.create(buildNamespace("solar-web", "solar")));
  for (const manifest of [policy, solar]) {
    const response = await api.create(manifest);
    expect(response).toMatchObject({ status: 201, warnings: [] });
    await waitForApplied(response.body);
  }
  for (const [namespaceName, priorityClassName] of [
    ["anyone", "system-node-critical"],
    ["solar-web", "platinum"],
  ]) {
    const { body } = await expectCreateDenied(api, buildPod(namespaceName, { priorityClassName }), [priorityClassName]);
    expect(readme).toContain(body.message.split("denied the request: ")[1]);
  }
  await expectSuccess(api.delete(policy));
  await expectSuccess(api.delete(solar));
});

test("the example of 390 teams gives each tier its default and its maximum, and its grants apply", async () => {
  const production = { environment: "production" };
  const labelsByNamespace = {
    "oil-production": { tier: "premium", ...production },
    "oil-dev": { tier: "premium" },
    gas: { tier: "standard", ...production },
    network: {},
  };
  for (const [name, labels] of Object.entries(labelsByNamespace))
    await expectSuccess(api.create(buildNamespace(name, undefined, labels)));
  const manifests = parseManifests(readRepositoryFile("deploy/examples/390-teams/policies.yaml"));
  const stored = [];
  for (const manifest of manifests) {
    const response = await api.create(manifest);
    expect(response.warnings.filter((warning) => !warning.includes("is now guarded"))).toEqual([]);
    stored.push(await expectSuccess(response));
  }
  for (const object of stored) await waitForApplied(object);

  const defaults = await Promise.all(
    Object.keys(labelsByNamespace).map(
      async (name) => (await expectSuccess(api.create(buildPod(name)))).spec.priorityClassName,
    ),
  );
  expect(defaults).toEqual(["gold", "tier-bronze", "tier-silver", "tier-bronze"]);
  await expectCreateDenied(api, buildPod("oil-dev", { priorityClassName: "gold" }), ['ClassPolicy "development"']);
  await expectCreateDenied(api, buildPod("gas", { priorityClassName: "gold" }), ['ClassPolicy "tier-standard"']);
  await expectCreateDenied(
    api,
    buildObject("PersistentVolumeClaim", "gas", "data", { spec: { storageClassName: "vault" } }),
    ['"floor"'],
  );
  await expectCreateDenied(api, buildPod("oil-production", { priorityClassName: "platinum" }), ["platinum"]);
  await expectSuccess(
    api.create(buildPod("oil-production", { priorityClassName: "platinum", serviceAccountName: "checkout" })),
  );
  await expectSuccess(api.create(buildPod("network", { priorityClassName: "system-node-critical" })));
  for (const manifest of manifests) await expectSuccess(api.delete(manifest));
});

test("an invalid policy or grant is rejected with each error at its path", async () => {
  const getInvalidFields = async (manifest) =>
    (await expectCreateDenied(api, manifest, [], 422)).body.details.causes.map(({ field }) => field).sort();
  const priorityClasses = { denied: ["system-*"], maxValeu: 1 };
  expect(
    await getInvalidFields(
      buildRuleObject("ClassPolicy", "wrong", { namespaceSelector: { tier: "a" }, priorityClasses }),
    ),
  ).toEqual(["spec.namespaceSelector.tier", "spec.priorityClasses.denied[0]", "spec.priorityClasses.maxValeu"]);
  const grant = { namespaces: ["gas"], priorityClasses: ["gold"], reason: "r", expiry: "2030-01-01T00:00:00Z" };
  expect(await getInvalidFields(buildRuleObject("ClassGrant", "wrong", grant))).toEqual(["spec.expiry"]);
});

test("a policy whose allow list is empty allows only its default", async () => {
  const [caseNamespace, policy, criticalPod] = readCase("empty-allowed");
  await expectSuccess(api.create(caseNamespace));
  await waitForApplied(await expectSuccess(api.create(policy)));
  await expectCreateDenied(api, criticalPod, ['"system-node-critical" is not allowed by ClassPolicy "baseline"']);
  expect((await expectSuccess(api.create(buildPod("app")))).spec.priorityClassName).toBe("tier-silver");
  await expectSuccess(api.delete(policy));
});

test("a grant with keys that have no value is denied, however kubectl sends it", async () => {
  const { kubectl } = await findPrograms(["kubectl"]);
  const flags = ["--kubeconfig", sandbox.kubeconfig, "--cache-dir", `${sandbox.dir}/kubectl`];
  const file = join(getPackageRoot(), "e2e/cases/faults/null-grant.yaml");
  const expectDenied = (...command) =>
    expect(promisify(execFile)(kubectl, [...flags, ...command, "-f", file])).rejects.toMatchObject({
      stderr: expect.stringMatching(/spec\.serviceAccounts: .*no value.*spec\.expires: .*no value/s),
    });
  const [grant] = readCase("null-grant");
  await expectCreateDenied(api, grant, ["spec.serviceAccounts", "spec.expires"], 422);
  await expectDenied("apply");
  await expectDenied("apply", "--server-side");
  expect((await api.get(grant)).status).toBe(404);

  const spec = { ...grant.spec, serviceAccounts: ["checkout"], expires: "2099-01-01T00:00:00Z" };
  await expectSuccess(api.create({ ...grant, spec }));
  await expectDenied("apply");
  await expectDenied("apply", "--server-side", "--force-conflicts");
  expect((await expectSuccess(api.get(grant))).spec).toEqual(spec);
  // In a merge patch, null is the explicit way to remove a field.
  expect((await expectSuccess(api.patch(grant, { spec: { expires: null } }))).spec).not.toHaveProperty("expires");
  await expectSuccess(api.delete(grant));
});

test("server-side apply can empty a selector and remove a block, but cannot write a null label value", async () => {
  const applyPolicy = (spec) => api.apply(buildRuleObject("ClassPolicy", "applied", spec));
  const storageClasses = { denied: ["vault"] };
  await expectSuccess(
    applyPolicy({
      namespaceSelector: { matchLabels: { zone: "a" } },
      storageClasses,
      priorityClasses: { maxValue: 1 },
    }),
  );
  const blank = await applyPolicy({ namespaceSelector: { matchLabels: { zone: null } }, storageClasses });
  expectDenial(blank, ["spec.namespaceSelector.matchLabels"], 422);
  for (const spec of [
    { namespaceSelector: {}, storageClasses },
    { namespaceSelector: {}, storageClasses: { allowed: [] } },
    { namespaceSelector: {}, storageClasses: { matchLabels: { zone: "a" } } },
    { namespaceSelector: {}, storageClasses: { matchLabels: {} } },
  ]) {
    expect((await expectSuccess(applyPolicy(spec))).spec).toEqual(spec);
  }
  await expectSuccess(api.delete(buildRuleObject("ClassPolicy", "applied")));
});

test.for([
  [{ matchLabels: { "a b": "c" } }, "matchLabels"],
  [{ matchLabels: { a: "b c" } }, "matchLabels.a"],
  [{ matchExpressions: [{ key: "a b", operator: "Exists" }] }, "matchExpressions[0].key"],
  [{ matchExpressions: [{ key: "a", operator: "in", values: ["b"] }] }, "matchExpressions[0].operator"],
  [{ matchExpressions: [{ key: "a", operator: null }] }, "matchExpressions[0].operator"],
  [{ matchExpressions: [{ key: "a", operator: "In", values: null }] }, "matchExpressions[0].values"],
  [{ matchExpressions: [{ key: "a", operator: "Exists", values: ["b"] }] }, "matchExpressions[0].values"],
  [{ matchExpressions: [{ key: "a", operator: "In", values: ["b c"] }] }, "matchExpressions[0].values[0]"],
])("the CRD rejects the selector %j before the webhook is called", async ([namespaceSelector, field]) => {
  const policy = buildRuleObject("ClassPolicy", "invalid-selector", { namespaceSelector });
  const { status, body } = await api.create(policy);
  expect([status, body.details.causes[0].field]).toEqual([422, `spec.namespaceSelector.${field}`]);
  expect(body.message).not.toContain("admission webhook");
  expect((await api.get(policy)).status).toBe(404);
});

test("the CRD accepts every form of a valid selector", async () => {
  const namespaceSelector = {
    matchLabels: { "example.com/A_b.c": "", a: "v".repeat(63) },
    matchExpressions: [
      { key: "example.com/a", operator: "Exists", values: null },
      { key: "a", operator: "DoesNotExist", values: [] },
      { key: "a", operator: "NotIn", values: ["", "B-1"] },
    ],
  };
  await expectSuccess(api.create(buildRuleObject("ClassPolicy", "valid-selector", { namespaceSelector }), dryRun));
});

test("a Tenant with a lone surrogate in a class name is denied", async () => {
  await expectCreateDenied(api, readCase("lone-surrogate")[0], ["storageClasses.allowed", "well-formed Unicode"], 422);
});

test("a class, a namespace, a grant and a pod can be created in immediate succession, with no warning", async () => {
  await expectSuccess(api.create(buildTenant("strict", { priorityClasses: {} })));
  for (let round = 0; round < 5; round++) {
    const name = `quick-${round}`;
    await expectSuccess(api.create(buildPriorityClass(name)));
    await expectSuccess(api.create(buildNamespace(name, "strict")));
    const grant = buildRuleObject("ClassGrant", name, { namespaces: [name], priorityClasses: [name], reason: "now" });
    expect(await api.create(grant)).toMatchObject({ status: 201, warnings: [] });
    await expectSuccess(api.create(buildPod(name, { priorityClassName: name })));
  }
});

test("a retired class is warned about, and so is deleting a default", async () => {
  const old = await expectSuccess(api.create(buildPriorityClass("old")));
  await waitForApplied(
    await expectSuccess(api.create(buildTenant("sun", { priorityClasses: { allowed: ["gold"], default: "old" } }))),
  );
  await expectSuccess(api.create(buildNamespace("sun", "sun")));
  await expectSuccess(api.patch(old, { metadata: { annotations: { "classgate.dev/replaced-by": "gold" } } }));
  await waitUntil(async () => {
    const { warnings } = await api.create(buildPod("sun", { priorityClassName: "old" }));
    expect(warnings).toEqual([expect.stringContaining('Use "gold" instead')]);
  });
  expect(await api.delete(old)).toMatchObject({
    status: 200,
    warnings: [expect.stringContaining('default of Tenant "sun"')],
  });
});

test("a Tenant that owns a namespace cannot be deleted until the reference is gone", async () => {
  const stored = await expectSuccess(api.create(buildTenant("owner")));
  const {
    apiVersion,
    kind,
    metadata: { name, uid },
  } = stored;
  const owned = buildNamespace("owned", name);
  await expectSuccess(
    api.create({ ...owned, metadata: { ...owned.metadata, ownerReferences: [{ apiVersion, kind, name, uid }] } }),
  );
  await waitForCacheSync(sandbox, "namespaces", "owned");
  expectDenial(await api.delete(stored), ['would delete the namespaces that it owns: "owned"']);
  await expectSuccess(api.get(stored));
  await expectSuccess(api.patch(owned, { metadata: { ownerReferences: null } }));
  await expectSuccess(api.delete(stored));
});
