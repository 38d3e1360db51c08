// An operator's daily jobs on a cluster that is governed by labels.

import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { parseTableRows, runClassgate, toYamlDocuments } from "../harness/cli.ts";
import { createObjects, forceDelete } from "../harness/create-objects.ts";
import { dryRun, expectCreateDenied, expectDenial } from "../harness/expectations.ts";
import {
  type ApiClient,
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  type Sandbox,
  startTestSandbox,
  tenantLabel,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { buildBoundClusterRole } from "../harness/rbac.ts";
import { createMemberClient } from "../harness/tenancy-clients.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";

let sandbox: Sandbox;
let api: ApiClient;

const buildBaseline = (block = {}) =>
  buildClassPolicy("baseline", {
    namespaceSelector: { matchLabels: { environment: "dev" } },
    priorityClasses: { maxValue: 1000, default: "silver", ...block },
  });
const strict = buildClassPolicy("strict", {
  namespaceSelector: { matchLabels: { environment: "production" } },
  priorityClasses: { maxValue: 1000, denyTemplates: true },
  storageClasses: { denied: ["vault"], denyTemplates: true },
});
const teamGrant = buildClassGrant("shop-team", {
  namespaceSelector: { matchLabels: { team: "shop" } },
  priorityClasses: ["gold"],
  reason: "Checkout",
});
const buildGoldPod = (namespace: string, name?: string) => buildPod(namespace, { priorityClassName: "gold" }, name);

function buildDeployment(namespace: string, name: string, priorityClassName?: string) {
  const template = { metadata: { labels: { name } }, spec: buildPod(namespace, { priorityClassName }).spec };
  const spec = { strategy: { type: "Recreate" }, selector: { matchLabels: { name } }, template };
  return { apiVersion: "apps/v1", kind: "Deployment", metadata: { name, namespace }, spec };
}

const runCli = (args: string[], input?: string) => runClassgate(args, { env: sandbox.env, input });

beforeAll(async () => {
  sandbox = await startTestSandbox({ presets: ["compact"], values: { global: { selfService: { enabled: true } } } });
  api = sandbox.api;
  await createObjects(
    api,
    buildPriorityClass("silver", 1000),
    buildPriorityClass("gold", 10_000),
    buildNamespace("blog", undefined, { environment: "dev", team: "blog" }),
    buildNamespace("shop", undefined, { environment: "dev", team: "shop" }),
    buildNamespace("bank", undefined, { environment: "production" }),
    buildBaseline(),
    strict,
    teamGrant,
    buildTenant("oil", {
      owners: [{ kind: "User", name: "alice" }],
      namespaceOptions: {
        additionalMetadata: { labels: { environment: "dev", "pod-security.kubernetes.io/enforce": "baseline" } },
      },
    }),
    buildTenant("gas", { owners: [{ kind: "User", name: "bob" }] }),
    ...buildBoundClusterRole("alice", [{ apiGroups: [""], resources: ["namespaces"], verbs: ["patch"] }]),
  );
  await waitForRoutes(sandbox);
});
afterAll(() => sandbox?.stop());

describe("a grant by selector", () => {
  test("follows the namespace's labels, and counts its namespaces", async () => {
    const namespace = buildNamespace("shop-2", undefined, { environment: "dev", team: "shop" });
    await createObjects(api, namespace, buildGoldPod("shop-2"));
    await expectCreateDenied(api, buildGoldPod("blog"), ['"gold" is not allowed by ClassPolicy "baseline"']);
    await waitUntil(async () => (await api.get(teamGrant)).body.status?.size === 2, { what: "status.size is 2" });
    await expectSuccess(api.patch(namespace, { metadata: { labels: { team: "blog" } } }));
    await waitUntil(async () => !(await api.create(buildGoldPod("shop-2"), dryRun)).ok, {
      what: "the grant is revoked",
    });
    await expectCreateDenied(api, buildGoldPod("shop-2"), ['"gold" is not allowed']);
  });

  test("is denied on saving if the selector is empty", async () => {
    const grant = buildClassGrant("everyone", { ...teamGrant.spec, namespaceSelector: {} });
    await expectCreateDenied(api, grant, ["spec.namespaceSelector"], 422);
  });
});

test("a member's namespace gets its Tenant's labels, and no other guarded label", async () => {
  const [alice, bob] = [createMemberClient(sandbox, "alice"), createMemberClient(sandbox, "bob")];
  const isGuarded = async () => !(await bob.create(buildNamespace("probe", "gas", { team: "shop" }), dryRun)).ok;
  await waitUntil(isGuarded, { what: "the grant's label is guarded" });
  for (const namespace of [buildNamespace("oil-a"), buildNamespace("oil-b", "oil")]) {
    await waitUntil(async () => (await alice.create(namespace, dryRun)).ok, {
      what: "the guard has the Tenant's labels",
    });
    const { metadata } = await expectSuccess(alice.create(namespace));
    expect(metadata.labels).toMatchObject({ [tenantLabel]: "oil", environment: "dev" });
  }
  await expectCreateDenied(api, buildGoldPod("oil-a"), ['ClassPolicy "baseline"']);

  for (const [client, tenant, labels, reason] of [
    [alice, "oil", { environment: "production" }, "reads: environment"],
    [alice, "oil", { team: "shop" }, "reads: team"],
    [alice, "oil", { "pod-security.kubernetes.io/enforce": "privileged" }, "is reserved"],
    [bob, "gas", { environment: "dev" }, "reads: environment"],
    [bob, "oil", { environment: "dev" }, 'does not own a Tenant named "oil"'],
  ] as const) {
    const namespace = buildNamespace("denied", tenant, labels);
    const { status, body } = await client.create(namespace);
    expect([status, body.message]).toEqual([403, expect.stringContaining(reason)]);
    expect((await api.get(namespace)).status).toBe(404);
  }
  const { status, body } = await alice.patch(buildNamespace("oil-a"), { metadata: { labels: { environment: null } } });
  expect([status, body.message]).toEqual([403, expect.stringContaining("reads: environment")]);
});

test("a member cannot take a name that a grant has, unless the grant is for their Tenant", async () => {
  const spec = { namespaces: ["reserved"], priorityClasses: ["gold"], reason: "Launch week" };
  const grant = buildClassGrant("reserved", spec);
  await expectSuccess(api.create(grant));
  await waitForCacheSync(sandbox, "classgrants", "reserved");
  onTestFinished(() => forceDelete(api, grant));
  const create = () => createMemberClient(sandbox, "alice").create(buildNamespace("reserved"));
  expect(await create()).toMatchObject({
    status: 403,
    body: { message: expect.stringContaining("reserved by a ClassGrant") },
  });
  expect((await api.get(buildNamespace("reserved"))).status).toBe(404);
  await expectSuccess(api.patch(grant, { spec: { tenants: ["oil"] } }));
  expect((await create()).status).toBe(201);
});

test("a label editor is warned on removing a selected label, and not on setting or changing it", async () => {
  const namespace = buildNamespace("relabelled", undefined, { environment: "dev" });
  const setEnvironment = (environment) => api.patch(namespace, { metadata: { labels: { environment } } });
  expect(await api.create(namespace)).toMatchObject({ status: 201, warnings: [] });
  expect(await setEnvironment("staging")).toMatchObject({ status: 200, warnings: [] });
  expect(await setEnvironment(null)).toMatchObject({
    status: 200,
    warnings: [
      expect.stringMatching(
        /Namespace relabelled loses labels that a ClassPolicy, ClassGrant or ClassQuota reads.*: environment$/,
      ),
    ],
  });
});

test("denyTemplates denies a workload and an update of its template", async () => {
  await expectCreateDenied(api, buildDeployment("bank", "web", "gold"), ['not allowed by ClassPolicy "strict"']);
  await createObjects(api, buildDeployment("bank", "web", "silver"));
  const patch = { spec: { template: { spec: { priorityClassName: "gold" } } } };
  expectDenial(await api.patch(buildDeployment("bank", "web"), patch), ["spec.template.spec.priorityClassName"]);
});

test("grant creates a ClassGrant, and grants and explain show who needs it until it expires", async () => {
  const created = await runCli("grant launch -n blog --priority-class gold --for 14d --reason Launch".split(" "));
  expect([created.code, created.stdout], created.stderr).toEqual([
    0,
    expect.stringMatching(/^ClassGrant.launch created, until 20/),
  ]);
  await createObjects(api, buildGoldPod("blog", "granted"), buildDeployment("blog", "api", "gold"));
  const [listed, explained] = await Promise.all([runCli(["grants"]), runCli(["explain", "po/granted", "-n", "blog"])]);
  expect(parseTableRows(listed.stdout).slice(1, 3), listed.stderr).toEqual([
    expect.stringMatching(/^launch\|active\|blog\|PriorityClass gold\|20[^|]+\|admin\|2\|Launch$/),
    expect.stringMatching(/^shop-team\|active\|team=shop\|PriorityClass gold\|never\|\(.+\)\|\d\|Checkout$/),
  ]);
  expect(parseTableRows(explained.stdout), explained.stderr).toEqual([
    "Pod blog/granted: allowed",
    "",
    'PriorityClass "gold" (spec.priorityClassName): allowed',
    "  Origin: set by the author.",
    "  SOURCE|ENFORCEMENT|RESULT|RULE",
    "  ClassPolicy/baseline|deny|violated|maxValue",
    expect.stringMatching(/^ {2}ClassGrant "launch" allows it, until 20/),
    "",
  ]);

  const expires = "2020-03-01T00:00:00Z";
  const reason = `ClassGrant "launch" allowed it, but expired at ${expires}.`;
  await expectSuccess(api.patch(buildClassGrant("launch", {}), { spec: { expires } }));
  await waitUntil(async () => !(await api.create(buildGoldPod("blog"), dryRun)).ok);
  await expectCreateDenied(api, buildGoldPod("blog"), [reason]);
  const [workload, expired] = await Promise.all([
    runCli(["explain", "deployment.apps/api", "-n", "blog"]),
    runCli(["grants", "-n", "blog", "-o", "json"]),
  ]);
  expect([workload.code, workload.stdout]).toEqual([1, expect.stringContaining(reason)]);
  expect(workload.stdout).toMatch(/^Deployment blog.api: the objects that it creates are denied/);
  expect(JSON.parse(expired.stdout).grants).toMatchObject([
    { name: "launch", state: "expired", workloads: [{ name: "api" }, { name: "granted" }] },
  ]);
});

test("explain names the rule whose default a pod got, and the quota that another pod would exceed", async () => {
  const quota = {
    ...buildClassPolicy("one-pod", {
      namespaceSelector: { matchLabels: { team: "news" } },
      groupBy: "team",
      priorityClasses: [{ names: ["silver"], hard: { count: 1 } }],
    }),
    kind: "ClassQuota",
  };
  await createObjects(api, buildNamespace("news", undefined, { environment: "dev", team: "news" }), quota);
  await waitUntil(async () => (await api.get(quota)).body.status?.conditions[0].status === "True");
  await createObjects(api, buildPod("news", {}, "first"));
  const [stored, proposed, pruned] = await Promise.all([
    runCli(["explain", "pod/first", "-n", "news", "-o", "json"]),
    runCli(["explain", "-f", "-"], toYamlDocuments(buildDeployment("news", "second"))),
    runCli(["impact", "-f", "-", "--prune", "--strict", "-n", "news"], toYamlDocuments(buildBaseline())),
  ]);
  await expectSuccess(api.delete(quota));
  expect(JSON.parse(stored.stdout).explanations).toMatchObject([
    {
      result: "allowed",
      references: [{ className: "silver", source: { type: "default", rule: { name: "baseline" } } }],
      quotas: [{ name: "one-pod", group: "news", limits: [{ resource: "count", used: "1", hard: "1" }] }],
    },
  ]);
  expect([proposed.code, proposed.stdout]).toEqual([1, expect.stringContaining("count: requested 1, used 1, limit 1")]);
  expect([pruned.code, pruned.stdout]).toEqual([
    1,
    expect.stringContaining('ClassQuota "one-pod" (is deleted): news.'),
  ]);
});

test("impact --strict fails on a higher maxValue, and on a pruned policy", { tags: ["long"] }, async () => {
  const raised = toYamlDocuments(buildBaseline({ maxValue: 2_000_001_000 }));
  const [lenient, loosened, pruned, classes] = await Promise.all([
    runCli(["impact", "-f", "-", "-n", "shop"], raised),
    runCli(["impact", "-f", "-", "-n", "shop", "--strict"], raised),
    runCli(["impact", "-f", "-", "-n", "bank", "--strict", "--prune"], toYamlDocuments(buildBaseline())),
    runCli(["classes", "-n", "bank"]),
  ]);
  expect([lenient.code, loosened.code, pruned.code]).toEqual([0, 1, 1]);
  expect(loosened.stdout).toContain('1 namespace would be allowed PriorityClass "system-node-critical": shop.');
  expect(pruned.stdout).toContain("ClassPolicy/strict is in no file, and would be deleted.");
  expect(pruned.stdout).toContain("1 namespace would be allowed any PriorityClass: bank.");
  expect(classes.stdout).toMatch(/^Namespace "bank" is governed by ClassPolicy "strict"\./);
});

test("denyTemplates and a grant by selector hold while Classgate is down", async () => {
  await waitForRoutes(sandbox);
  await sandbox.getReplica("admission").kill();
  try {
    for (const object of [
      buildGoldPod("shop"),
      buildDeployment("bank", "allowed", "silver"),
      buildDeployment("bank", "classless"),
      buildDeployment("blog", "only-warned", "gold"),
    ])
      await expectSuccess(api.create(object, dryRun));
    for (const object of [buildDeployment("bank", "denied", "gold"), buildGoldPod("bank")]) {
      const { status, body } = await api.create(object);
      expect([status, body.message]).toEqual([500, expect.stringContaining("failed calling webhook")]);
      expect((await api.get(object)).status).toBe(404);
    }
  } finally {
    await sandbox.getReplica("admission").start();
  }
});
