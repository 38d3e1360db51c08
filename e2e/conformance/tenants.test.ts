import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { buildObject } from "../harness/conformance-cases.ts";
import { createTenant, dryRun, expectCreateDenied, expectDenial } from "../harness/expectations.ts";
import {
  type ApiClient,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  createUniqueName,
  expectSuccess,
  findPrograms,
  installManifests,
  type Sandbox,
  startTestSandbox,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { buildStubCrdForKind } from "../harness/stub-crds.ts";

let sandbox: Sandbox;
let api: ApiClient;

beforeAll(async () => {
  sandbox = await startTestSandbox();
  api = sandbox.api;
  await expectSuccess(api.create(buildPriorityClass("gold", 1000)));
});
afterAll(() => sandbox?.stop());

describe("validating a Tenant", () => {
  const invalidSpec = {
    cordoned: true,
    resourceQuotas: { items: [{ hard: { pods: "1" } }] },
    ingressOptions: { allowedHostnames: { allowed: ["example.com"] } },
    priorityClasses: { allowedRegex: "(?<=a)b", defualt: "gold", enforcement: "block" },
    runtimeClases: {},
    storageClasses: { denied: ["system-*"] },
  };

  test.for([
    ["Strict", "v1beta2"],
    ["Warn", "v1beta1"],
    ["Ignore", "v1alpha1"],
  ])("reports every error at once to a client with fieldValidation=%s, in %s", async ([fieldValidation, version]) => {
    const object = {
      ...buildTenant("wrong", invalidSpec),
      apiVersion: `capsule.clastix.io/${version}`,
      deviceClasses: {},
    };
    const response = await api.create(object, { query: { fieldValidation } });
    expectDenial(response, ['did you mean "default"?', 'did you mean "runtimeClasses"?', "does not enforce"], 422);
    expect(response.body.details.causes.map(({ field }) => field).sort()).toEqual([
      "deviceClasses",
      "spec.cordoned",
      "spec.ingressOptions.allowedHostnames",
      "spec.priorityClasses.allowedRegex",
      "spec.priorityClasses.defualt",
      "spec.priorityClasses.enforcement",
      "spec.resourceQuotas",
      "spec.runtimeClases",
      "spec.storageClasses.denied[0]",
    ]);
    expect((await api.get(object)).status).toBe(404);
  });

  test("checks server-side applies, and updates of the spec or the annotation", async () => {
    const stored = await expectSuccess(api.apply(buildTenant("edited")));
    expectDenial(
      await api.apply(buildTenant("edited", { namespaceOptions: { quota: 3 } })),
      ["spec.namespaceOptions"],
      422,
    );
    const annotations = { "classgate.dev/classes": "priorityClasses:\n  default: a\n  default: b\n" };
    expectDenial(
      await api.patch(stored, { metadata: { annotations } }),
      ["classgate.dev/classes", "duplicated mapping key at line 3"],
      422,
    );
    expect(await expectSuccess(api.get(stored))).toEqual(stored);
  });

  test("warns of likely mistakes, but not of a default that was created a moment ago", async () => {
    const priorityClasses = { default: "gone", defaults: [{ value: "gold" }], allowedRegex: "^system-node" };
    expect((await api.create(buildTenant("warned", { priorityClasses }))).warnings).toEqual([
      expect.stringContaining('"gone" does not exist'),
      expect.stringContaining('admits PriorityClass "system-node-critical"'),
    ]);
    await expectSuccess(api.create(buildPriorityClass("fresh")));
    expect(await api.create(buildTenant("quiet", { priorityClasses: { default: "fresh" } }))).toMatchObject({
      status: 201,
      warnings: [],
    });
  });
});

test("kubectl explains a rule and lists Tenants with their status", async () => {
  const { kubectl } = await findPrograms(["kubectl"]);
  const flags = ["--kubeconfig", sandbox.kubeconfig, "--cache-dir", `${sandbox.dir}/kubectl`];
  const runKubectl = async (...args) => (await promisify(execFile)(kubectl, [...flags, ...args])).stdout;
  const status = {
    size: 3,
    classes: { priorityClasses: { default: "gold" } },
    conditions: [{ type: "Ready", status: "True" }],
  };
  await expectSuccess(
    api.patch(await expectSuccess(api.create(buildTenant("listed"))), { status }, { subresource: "status" }),
  );

  expect(await runKubectl("get", "tnt", "listed")).toMatch(
    /^NAME +READY +NAMESPACES +DEFAULT PRIORITY.*\nlisted +True +3 +gold /,
  );
  expect(await runKubectl("explain", "tenant.spec.priorityClasses")).toMatch(
    /allowedRegex\s+<string>\s+Names that match this RE2/,
  );
});

test("a namespace whose Tenant does not exist denies pods until it does", async () => {
  const name = createUniqueName("late");
  await expectSuccess(api.create(buildNamespace(name, name)));
  await expectCreateDenied(api, buildPod(name), [`tenant "${name}", which does not exist`]);
  await expectSuccess(api.create(buildTenant(name)));
  await expectSuccess(api.create(buildPod(name)));
});

test("class APIs that appear later are governed at once, in whichever version is served", async () => {
  const name = await createTenant(api, {
    gatewayOptions: { allowedClasses: { matchLabels: { tier: "paid" } } },
    workloadPriorityClasses: { maxValue: 100 },
  });
  await installManifests(api, [
    buildStubCrdForKind("GatewayClass"),
    buildStubCrdForKind("Gateway"),
    buildStubCrdForKind("WorkloadPriorityClass", ["v1beta1"]),
  ]);
  const buildGatewayClass = (metadata) => ({
    apiVersion: "gateway.networking.k8s.io/v1",
    kind: "GatewayClass",
    metadata,
  });
  const edge = await expectSuccess(api.create(buildGatewayClass({ name: "edge", labels: { tier: "paid" } })));
  await expectSuccess(
    api.create({
      apiVersion: "kueue.x-k8s.io/v1beta1",
      kind: "WorkloadPriorityClass",
      metadata: { name: "low" },
      value: 1,
    }),
  );
  const buildGateway = (id) => buildObject("Gateway", name, id, { spec: { gatewayClassName: "edge" } });

  await expectSuccess(api.create(buildGateway("first")));
  await expectSuccess(
    api.create(buildObject("Job", name, "job", { metadata: { labels: { "kueue.x-k8s.io/priority-class": "low" } } })),
  );

  // Only a watch can deliver a revocation.
  await expectSuccess(api.patch(edge, { metadata: { labels: null } }));
  await waitForCacheSync(sandbox, "gatewayclasses", "edge", (entry) => entry?.labels.tier === undefined);
  await expectCreateDenied(api, buildGateway("second"), ['GatewayClass "edge" is not allowed']);
});

test("an invalid stored Tenant allows no class of the broken kind, and affects nothing else", async () => {
  const rules = { priorityClasses: { allowed: ["gold"] }, storageClasses: { allowed: ["fast"] } };
  const healthy = await createTenant(api, rules);

  // As if they had been stored before Classgate was installed.
  const webhooks = {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    metadata: { name: "classgate" },
  };
  const index = (await expectSuccess(api.get(webhooks))).webhooks.findIndex(({ name }) => name.startsWith("tenants."));
  const path = `/webhooks/${index}/objectSelector`;
  await expectSuccess(api.patch(webhooks, [{ op: "add", path, value: { matchLabels: { never: "set" } } }]));
  await waitUntil(async () => (await api.create(buildTenant("probe", { cordoned: true }), dryRun)).ok);
  const broken = await createTenant(api, { ...rules, priorityClasses: { allowed: ["gold"], allowedRegex: "(" } });
  const unreadable = await createTenant(api, rules, { "classgate.dev/classes": "{" });
  await expectSuccess(api.patch(webhooks, [{ op: "add", path, value: {} }]));
  await waitUntil(async () => !(await api.create(buildTenant("probe", { cordoned: true }), dryRun)).ok);

  const buildGoldPod = (name) => buildPod(name, { priorityClassName: "gold" });
  const buildFastClaim = (name) =>
    buildObject("PersistentVolumeClaim", name, "data", { spec: { storageClassName: "fast" } });
  await expectCreateDenied(api, buildGoldPod(broken), ["rule is invalid", "spec.priorityClasses.allowedRegex"]);
  await expectSuccess(api.create(buildFastClaim(broken)));
  await expectCreateDenied(api, buildGoldPod(unreadable), ["rule is invalid", "classgate.dev/classes"]);
  await expectCreateDenied(api, buildFastClaim(unreadable), ["rule is invalid"]);
  await expectSuccess(api.create(buildGoldPod(healthy)));
  await waitUntil(() => expect(sandbox.getReplica("policy-cache").readLogs()).toContain(broken));

  await expectSuccess(api.patch(buildTenant(broken), { metadata: { labels: { still: "editable" } } }));
  await expectSuccess(api.patch(buildTenant(broken), { spec: { priorityClasses: { allowedRegex: null } } }));
  await expectSuccess(api.create(buildGoldPod(broken)));
});
