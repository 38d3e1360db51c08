import { rmSync } from "node:fs";
import { createCa } from "@classgate/pki";
import { classKinds } from "@classgate/policy";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { createTemporaryDirectory, parseTableRows, runClassgate, toYamlDocuments, writeFiles } from "../harness/cli.ts";
import { buildObject, classes } from "../harness/conformance-cases.ts";
import { createObjects, createTemporaryObjects } from "../harness/create-objects.ts";
import { readRepositoryFile } from "../harness/doc-examples.ts";
import {
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  parseManifests,
  pipeline,
  type Sandbox,
  startControlPlane,
  startTestSandbox,
  waitUntil,
} from "../harness/mod.ts";
import { buildBoundClusterRole, readOnlyRules } from "../harness/rbac.ts";
import { buildStubCrd, caseStubCrds } from "../harness/stub-crds.ts";
import { listConfigurations, waitForRoutes } from "../harness/wait-for-routes.ts";

// Uses the installation's tenant label, which the commands must discover without a flag.
const createTeamNamespace = (name, team, labels = {}) => buildNamespace(name, undefined, { team, ...labels });
const rules = {
  priorityClasses: {
    allowed: ["gold"],
    default: "silver",
    defaults: [{ value: "bronze", namespaceSelector: { matchLabels: { "kubernetes.io/metadata.name": "oil-dev" } } }],
  },
  storageClasses: { matchLabels: { tier: "paid" } },
};
const createOilTenant = (changes = {}) =>
  buildTenant("oil", { owners: [{ kind: "User", name: "alice" }], ...rules, ...changes });
const gold = { template: { spec: { priorityClassName: "gold" } } };
const cwd = createTemporaryDirectory();
let sandbox: Sandbox;

const runCli = (args, options = {}) => runClassgate(args, { cwd, env: sandbox.env, ...options });
async function runJson(args, options = {}) {
  const { code, stdout, stderr } = await runCli([...args, "-o", "json"], options);
  expect(stdout, stderr).not.toBe("");
  return { code, ...JSON.parse(stdout) };
}
const runImpact = (...objects) => runJson(["impact", "-f", "-"], { input: toYamlDocuments(...objects) });
const listChanges = ({ workloads }) =>
  workloads.flatMap(({ kind, name, changes }) => changes.map(({ type }) => `${kind}/${name} ${type}`));
const containingMatches = (...patterns) =>
  expect.arrayContaining(patterns.map((pattern) => expect.stringMatching(pattern)));
async function runDoctor(...args) {
  const { code, findings } = await runJson(["doctor", ...args]);
  expect(findings.filter(({ status, advice }) => status !== "ok" && !advice)).toEqual([]);
  return { code, lines: findings.map(({ status, check, message }) => `${status} ${check} ${message}`) };
}
/** Returns the uid and generation of every object that a probe or a command could have written. */
async function listObjectVersions() {
  const types = [
    ["v1", "Pod"],
    ["v1", "PersistentVolumeClaim"],
    ["v1", "Namespace"],
    ["capsule.clastix.io/v1beta2", "Tenant"],
  ];
  const lists = await Promise.all(types.map((type) => expectSuccess(sandbox.api.list(...type))));
  return lists.flatMap(({ items }) => items.map(({ metadata }) => [metadata.uid, metadata.generation]));
}

beforeAll(async () => {
  sandbox = await startTestSandbox({
    services: [...pipeline, "tenancy", "routes"],
    controllers: true,
    manifests: [
      ...caseStubCrds,
      buildStubCrd(
        { group: "kueue.x-k8s.io", versions: ["v1beta2"], resource: "workloads", kind: "Workload" },
        "Namespaced",
      ),
      buildStubCrd({ group: "example.com", versions: ["v1"], resource: "renders", kind: "Render" }, "Namespaced"),
    ],
    values: { global: { tenantLabel: "team", excludedNamespaces: ["oil-tools"] } },
  });
  const vault = classes.find(({ metadata }) => metadata.name === "vault");
  await createObjects(sandbox.api, ...classes.filter((each) => each !== vault), {
    ...vault,
    parameters: { password: "hunter2" },
  });
  const restricted = { "pod-security.kubernetes.io/enforce": "restricted" };
  await createObjects(
    sandbox.api,
    createOilTenant(),
    buildTenant("gas"),
    createTeamNamespace("oil-dev", "oil", restricted),
    createTeamNamespace("oil-prod", "oil"),
  );
  await createObjects(sandbox.api, createTeamNamespace("oil-tools", "oil"), createTeamNamespace("gas-prod", "gas"));
  const { spec: jobSpec } = buildObject("Job", "", "", { spec: gold });
  await createObjects(
    sandbox.api,
    buildObject("Deployment", "oil-prod", "web", { spec: { ...gold, replicas: 3 } }),
    buildObject("Deployment", "oil-prod", "asleep", { spec: gold }),
    buildObject("Deployment", "oil-prod", "plain", { spec: { replicas: 1 } }),
    buildObject("CronJob", "oil-prod", "nightly", {
      spec: { schedule: "@daily", suspend: true, jobTemplate: { spec: jobSpec } },
    }),
    buildObject("PersistentVolumeClaim", "oil-prod", "data", { spec: { storageClassName: "fast" } }),
    buildPod("oil-prod", { priorityClassName: "silver" }, "typed"),
    buildPod("oil-tools", { priorityClassName: "gold" }, "tool"),
    buildPod("gas-prod", { priorityClassName: "gold" }, "pump"),
  );
  await waitUntil(async () => (await expectSuccess(sandbox.api.list("v1", "Pod", "oil-prod"))).items.length === 5);
});

afterAll(async () => {
  await sandbox?.stop();
  rmSync(cwd, { recursive: true });
});

describe("export", () => {
  for (const format of ["yaml", "json"])
    test(`a snapshot in ${format} lets \`check\` decide as the cluster does, with no cluster`, {
      tags: format === "json" ? ["long"] : [],
    }, async () => {
      const { code, stdout, stderr } = await runCli(["export", "--tenant", "oil", "-o", format]);
      expect([code, stderr]).toEqual([0, ""]);
      expect(stdout).not.toMatch(/gas|alice|hunter2|resourceVersion/);
      writeFiles(cwd, { snapshot: stdout });

      const objects = [
        buildObject("Pod", "oil-prod", "defaulted"),
        buildObject("Pod", "oil-prod", "forbidden", { spec: { priorityClassName: "platinum" } }),
        buildObject("Pod", "oil-tools", "excluded", { spec: { priorityClassName: "platinum" } }),
        buildObject("PersistentVolumeClaim", "oil-dev", "selected", { spec: { storageClassName: "fast" } }),
        buildObject("PersistentVolumeClaim", "oil-dev", "unselected", { spec: { storageClassName: "vault" } }),
      ];
      const { findings } = await runJson(["check", "-", "--policy", "snapshot"], {
        input: toYamlDocuments(...objects),
        env: {},
      });
      expect(findings.map(({ type }) => type)).toEqual(["default", "violation", "skipped", "violation"]);
      for (const object of objects) {
        const { status, body } = await sandbox.api.create(object, { query: { dryRun: "All" } });
        const finding = findings.find((each) => each.object?.name === object.metadata.name);
        expect(status).toBe(finding?.type === "violation" ? 403 : 201);
        if (finding?.type === "violation") expect(body.message).toContain(finding.message);
        if (finding?.type === "default") expect(body.spec.priorityClassName).toBe(finding.className);
      }
    });

  test("an unknown Tenant or context is named, and nothing is written", { tags: ["long"] }, async () => {
    expect(await runCli(["export", "--tenant", "oil", "--tenant", "coal"])).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(/^error: Tenant "coal" does not exist/),
    });
    const flags = ["export", "--tenant", "oil", "--kubeconfig", sandbox.kubeconfig, "--context"];
    expect(await runCli([...flags, "classgate-sandbox"], { env: {} })).toMatchObject({ code: 0 });
    expect(await runCli([...flags, "other"], { env: {} })).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"other"'),
    });
  });
});

describe("classes", () => {
  test("shows each class with its rule, and the namespace's default", async () => {
    const { code, stdout } = await runCli(["classes", "-n", "oil-dev"]);
    const rows = parseTableRows(stdout);
    expect(code).toBe(0);
    expect(rows).toEqual(
      expect.arrayContaining([
        'Namespace "oil-dev" belongs to tenant "oil".',
        "KIND|NAME|ALLOWED|RULE|DEFAULT",
        "PriorityClass|bronze|yes|defaults[0]|yes",
        "PriorityClass|gold|yes|allowed",
        "PriorityClass|platinum|no|notListed",
        "PriorityClass|silver|yes|default",
        "StorageClass|fast|yes|selector",
        "GatewayClass|edge|yes|unrestricted",
      ]),
    );
  });

  test("agrees with the webhook on every PriorityClass", { tags: ["long"] }, async () => {
    const { kinds } = await runJson(["classes", "-n", "oil-prod"]);
    expect(kinds[0]).toMatchObject({ kind: "PriorityClass", default: "silver", classes: { length: 10 } });
    for (const { name, allowed } of kinds[0].classes) {
      const { status } = await sandbox.api.create(buildPod("oil-prod", { priorityClassName: name }), {
        query: { dryRun: "All" },
      });
      expect([name, status]).toEqual([name, allowed ? 201 : 403]);
    }
  });

  test("explains a namespace that is ungoverned or absent, and missing RBAC permissions", {
    tags: ["long"],
  }, async () => {
    expect((await runCli(["classes"])).stdout).toMatch(
      /^Namespace "default" has no label team, so no rule applies there/,
    );
    expect(await runCli(["classes", "-n", "nowhere"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('"nowhere" does not exist'),
    });
    const env = { KUBECONFIG: sandbox.writeKubeconfig("mallory", await sandbox.issueClientCertificate("mallory")) };
    expect(await runCli(["classes", "-n", "oil-dev"], { env })).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/no RBAC permission to read the rules.*cannot create resource "pods"/),
    });
  });
});

describe("policies and grants", () => {
  const expires = new Date(Date.now() + 3 * 86_400_000).toISOString().replace(/\.\d+/, "");
  const teams = { matchExpressions: [{ key: "team", operator: "In", values: ["oil", "gas"] }] };
  const ceiling = buildClassPolicy("ceiling", {
    namespaceSelector: teams,
    priorityClasses: { maxValue: 1000 },
    storageClasses: { allowed: ["", "fast"], enforcement: "warn" },
  });
  const grant = (name, spec) => buildClassGrant(name, { priorityClasses: ["gold"], reason: "launch", ...spec });
  const stored = [
    ceiling,
    buildClassPolicy("idle", {
      namespaceSelector: { matchLabels: { team: "none" } },
      runtimeClasses: { default: "later" },
    }),
    grant("launch", { namespaces: ["oil-prod", "gas-prod"], expires }),
    grant("past", { tenants: ["gas"], expires: "2020-01-01T00:00:00Z" }),
  ];
  const goldDenials = ["CronJob/nightly refused", "Deployment/asleep refused", "Deployment/web refused"];
  beforeAll(() => createObjects(sandbox.api, ...stored).then(() => waitForRoutes(sandbox)));
  afterAll(() => Promise.all(stored.map((each) => expectSuccess(sandbox.api.delete(each)))));

  test("a snapshot has the policies, and only the selected namespaces of a grant", async () => {
    const [part, all] = await Promise.all([runJson(["export", "-n", "oil-prod"]), runJson(["export", "--all"])]);
    const listNames = ({ items }) =>
      items.filter(({ kind }) => !kind.endsWith("Class")).map(({ metadata }) => metadata.name);
    expect(listNames(part).sort()).toEqual(["ceiling", "idle", "launch", "oil", "oil-prod"]);
    expect(part.items.find(({ kind }) => kind === "ClassGrant").spec.namespaces).toEqual(["oil-prod"]);
    expect(listNames(all)).toEqual(expect.arrayContaining(["gas", "oil", "default", "past", "launch", "ceiling"]));

    writeFiles(cwd, { snapshot: JSON.stringify(all) });
    const objects = [
      buildPod("oil-prod", { priorityClassName: "gold" }),
      buildPod("gas-prod", { priorityClassName: "platinum" }),
    ];
    const { findings } = await runJson(["check", "-", "--policy", "snapshot"], { input: toYamlDocuments(...objects) });
    expect(findings).toMatchObject([{ type: "warning" }, { type: "violation", policy: "ceiling" }]);
    await waitUntil(async () => {
      const [granted, denied] = await Promise.all(
        objects.map((each) => sandbox.api.create(each, { query: { dryRun: "All" } })),
      );
      expect([granted.status, granted.warnings]).toEqual([201, [findings[0].message]]);
      expect([denied.status, denied.body.message]).toEqual([403, expect.stringContaining(findings[1].message)]);
    });
  });

  test("`classes` shows each rule that applies, and which one decides", async () => {
    expect(parseTableRows((await runCli(["classes", "-n", "oil-prod"])).stdout)).toEqual(
      expect.arrayContaining([
        "PriorityClass|Tenant/oil|deny, sets the default silver",
        "PriorityClass|ClassPolicy/ceiling|deny",
        `PriorityClass|ClassGrant/launch|grants gold until ${expires}`,
        "StorageClass|ClassPolicy/ceiling|warn",
        "PriorityClass|gold|yes|grant|ClassGrant/launch",
        "PriorityClass|platinum|no|notListed|Tenant/oil",
      ]),
    );
    expect(parseTableRows((await runCli(["classes", "-n", "gas-prod"])).stdout)).toEqual(
      expect.arrayContaining([
        "PriorityClass|platinum|no|maxValue|ClassPolicy/ceiling",
        'StorageClass|""|yes|allowed|ClassPolicy/ceiling',
        "StorageClass|vault|no (warn)|notListed|ClassPolicy/ceiling",
      ]),
    );
  });

  test("`classes` shows a user who may create pods only the admitted classes of that namespace", async () => {
    const rbac = { apiVersion: "rbac.authorization.k8s.io/v1", metadata: { name: "dev", namespace: "oil-prod" } };
    await createObjects(
      sandbox.api,
      { ...rbac, kind: "Role", rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["create"] }] },
      {
        ...rbac,
        kind: "RoleBinding",
        roleRef: { kind: "Role", name: "dev" },
        subjects: [{ kind: "User", name: "dev" }],
      },
    );
    const env = { KUBECONFIG: sandbox.writeKubeconfig("dev", await sandbox.issueClientCertificate("dev")) };
    const before = await listObjectVersions();
    const [fullView, partialView, other] = await Promise.all([
      runJson(["classes", "-n", "oil-prod"]),
      runJson(["classes", "-n", "oil-prod"], { env }),
      runCli(["classes", "-n", "gas-prod"], { env }),
    ]);
    const kinds = fullView.kinds.map((kind) => ({ ...kind, classes: kind.classes.filter(({ admitted }) => admitted) }));
    expect(partialView).toEqual({ ...fullView, partial: true, kinds });
    expect(JSON.stringify(partialView)).not.toMatch(/gas|oil-dev|platinum|alice/);
    expect(other).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringContaining('cannot create resource "pods"'),
    });
    expect(await listObjectVersions()).toEqual(before);
  });

  async function checkImpact(line, expected) {
    const result = await runJson(["impact", ...line.replace("EXPIRY", expires).split(" ")]);
    expect([result.code, listChanges(result)]).toEqual([Number(expected.length > 0), expected]);
  }

  test.each([
    ["--at 4d", ["Pod/pump refused", ...goldDenials]],
    ["--delete classgrant/launch -n oil-prod", goldDenials],
  ])("impact %s", checkImpact);

  test.each([
    ["--at 1d", []],
    ["--at EXPIRY -n oil-prod", goldDenials],
    ["--delete tenants/gas", ["Pod/pump refused"]],
    ["--delete priorityclasses.scheduling.k8s.io/gold -n oil-tools", ["Pod/tool classMissing"]],
  ])("impact %s", { tags: ["long"] }, checkImpact);

  test("`impact` names the namespaces that would lose their last rule of a kind", { tags: ["long"] }, async () => {
    const { stdout } = await runCli(["impact", "--delete", "classpolicy/ceiling"]);
    expect(stdout.split("\n").slice(1)).toEqual([
      "1 namespace would be allowed any PriorityClass: gas-prod.",
      '1 namespace would be allowed PriorityClass "gold": oil-dev.',
      "",
    ]);
  });

  test("`impact` evaluates a policy, and rejects deleting a missing object", { tags: ["long"] }, async () => {
    const trial = buildClassPolicy("trial", { namespaceSelector: {}, storageClasses: { denied: ["fast"] } });
    expect(await runImpact(trial)).toMatchObject({
      code: 1,
      workloads: [{ name: "data", changes: [{ type: "refused", origin: { kind: "ClassPolicy", name: "trial" } }] }],
    });
    expect(await runCli(["impact", "--delete", "classpolicy/trial"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('ClassPolicy "trial" does not exist'),
    });
  });

  test("`doctor` finds an unused policy, its missing default, and expiring grants", async () => {
    const { lines } = await runDoctor("-n", "gas-prod");
    expect(lines).toEqual(
      containingMatches(
        /^ok probe .*as ClassPolicy "ceiling" requires/,
        /^ok label-guard /,
        /^warning policies No namespace is selected by idle\./,
        /^error defaults RuntimeClass "later" .* ClassPolicy\/idle/,
        /^warning grants Expired: past\./,
        /^warning grants Expiring within 7 days: launch\./,
      ),
    );
    expect(lines).not.toEqual(containingMatches(/^error (grants|policies .*"ceiling")/));
  });
});

describe("impact", () => {
  test("groups new denials and changed defaults by workload, and writes nothing", async () => {
    const before = await listObjectVersions();
    writeFiles(cwd, {
      "oil.yaml": toYamlDocuments(createOilTenant({ priorityClasses: { default: "bronze" } }), buildTenant("gas")),
    });
    const { code, stdout, stderr } = await runCli(["impact", "-f", "oil.yaml"]);
    expect([code, stderr]).toEqual([1, ""]);
    expect(parseTableRows(stdout)).toEqual([
      "NAMESPACE|WORKLOAD|CHANGE|CLASS|OBJECTS",
      "oil-prod|CronJob/nightly|denied|PriorityClass gold (notListed)|1 CronJob",
      "oil-prod|Deployment/asleep|denied|PriorityClass gold (notListed)|1 Deployment",
      "oil-prod|Deployment/plain|default|PriorityClass silver -> bronze|1 Deployment, 1 ReplicaSet, 1 Pod",
      "oil-prod|Deployment/web|denied|PriorityClass gold (notListed)|1 Deployment, 1 ReplicaSet, 3 Pods",
      "oil-prod|Pod/typed|denied|PriorityClass silver (notListed)|1 Pod",
      "",
      "Examined 13 objects in 3 namespaces: 4 workloads would newly be denied, 1 would get a different default.",
      "",
    ]);
    expect(await listObjectVersions()).toEqual(before);
  });

  test("exits 0 when nothing changes, when only a default does, and when the new rule only warns", {
    tags: ["long"],
  }, async () => {
    expect(await runImpact(createOilTenant())).toEqual({
      code: 0,
      namespaces: 2,
      examined: 12,
      workloads: [],
      unrestricted: [],
      newlyAllowed: [],
      loosenedReferences: [],
      loosenedQuotas: [],
    });
    const undefaulted = await runImpact(createOilTenant({ priorityClasses: { allowed: ["gold", "silver"] } }));
    expect(undefaulted).toMatchObject({
      code: 0,
      workloads: [{ name: "plain", changes: [{ from: "silver", to: null }] }],
    });
    const warned = await runImpact(createOilTenant({ storageClasses: { enforcement: "warn" } }));
    expect([warned.code, listChanges(warned)]).toEqual([0, ["PersistentVolumeClaim/data warned"]]);
  });

  test("reports workloads that get a deleted default or set it explicitly", { tags: ["long"] }, async () => {
    const result = await runJson(["impact", "--delete", "priorityclass/silver"]);
    expect([result.code, listChanges(result)]).toEqual([1, ["Deployment/plain refused", "Pod/typed classMissing"]]);
  });

  test("reports denials caused by relabelling a class or a namespace", { tags: ["long"] }, async () => {
    const fast = classes.find(({ metadata }) => metadata.name === "fast");
    expect(listChanges(await runImpact({ ...fast, metadata: { name: "fast" } }))).toEqual([
      "PersistentVolumeClaim/data refused",
    ]);
    const moved = await runImpact(createTeamNamespace("gas-prod", "coal"));
    expect(moved).toMatchObject({
      code: 1,
      workloads: [{ namespace: "gas-prod", changes: [{ rule: "tenantMissing" }] }],
    });
  });

  test("reports denials by stored rules and missing Tenants, as new until they are enforced", {
    tags: ["long"],
  }, async () => {
    const coal = buildTenant("coal", { priorityClasses: { allowed: ["silver"] } });
    const peat = createTeamNamespace("peat-prod", "peat");
    await sandbox.setValues({ global: { observe: true } });
    onTestFinished(() => sandbox.setValues({}));
    await createTemporaryObjects(sandbox.api, coal, createTeamNamespace("coal-prod", "coal"), peat);
    await createTemporaryObjects(
      sandbox.api,
      ...["coal-prod", "peat-prod"].map((name) => buildPod(name, { priorityClassName: "gold" }, name)),
    );
    const observed = await runImpact(coal);
    await sandbox.setValues({ global: { observe: false } });
    const [enforced, strict] = await Promise.all([
      runImpact(coal),
      runCli(["impact", "-f", "-", "--strict"], { input: toYamlDocuments(coal) }),
    ]);

    expect([observed.code, listChanges(observed)]).toEqual([1, ["Pod/coal-prod refused", "Pod/peat-prod refused"]]);
    expect(observed.workloads[1].changes[0].rule).toBe("tenantMissing");
    expect([enforced.code, listChanges(enforced)]).toEqual([
      0,
      ["Pod/coal-prod alreadyRefused", "Pod/peat-prod alreadyRefused"],
    ]);
    expect([strict.code, strict.stdout]).toEqual([1, expect.stringContaining("2 would still be denied")]);
  });

  test("rejects an invalid Tenant and reports its line", { tags: ["long"] }, async () => {
    const result = await runCli(["impact", "-f", "-"], {
      input: `#\n${toYamlDocuments(createOilTenant({ priorityClasses: { allowedRegex: "(" } }))}`,
    });
    expect(result).toMatchObject({
      code: 2,
      stdout: "",
      stderr: expect.stringMatching(/<stdin>:2: spec.priorityClasses.allowedRegex/),
    });
  });
});

describe("doctor", () => {
  const webhooks = {
    apiVersion: "admissionregistration.k8s.io/v1",
    kind: "ValidatingWebhookConfiguration",
    metadata: { name: "classgate" },
  };

  async function stopUntilTestEnds(workload) {
    await sandbox.getReplica(workload).stop();
    onTestFinished(() => sandbox.getReplica(workload).start());
  }

  async function withWebhooks(change, operation) {
    // The routes controller would revert the change.
    await stopUntilTestEnds("routes");
    const configurations = await listConfigurations(sandbox.api, "validating");
    const applyWebhooks = async (transform) => {
      for (const { metadata, webhooks: original } of configurations)
        await expectSuccess(sandbox.api.patch({ ...webhooks, metadata }, { webhooks: original.map(transform) }));
      await sandbox.waitForAdmissionConfig();
    };
    await applyWebhooks(change);
    await operation().finally(() => applyWebhooks((webhook) => webhook));
  }

  test("passes a healthy installation, probes a restricted namespace, and writes nothing", async () => {
    await waitForRoutes(sandbox);
    const before = await listObjectVersions();
    const { code, stdout } = await runCli(["doctor"]);
    expect([code, stdout.split("\n")]).toEqual([
      0,
      containingMatches(
        /^ok +routes /,
        /^ok +selectors /,
        /^ok +connection /,
        /^ok +probe .*Pod with PriorityClass \S+ in namespace "oil-dev" was denied/,
        /^ok +tenants +2 Tenants/,
        /^warning +namespaces .*1 namespace .*: default\.$/,
        /-> Run kubectl label namespace NAME team=TENANT/,
        /^0 errors, 1 warning\.$/,
      ),
    ]);
    expect(await listObjectVersions()).toEqual(before);
  });

  test("has a probe for every kind of class", { tags: ["long"] }, async () => {
    await Promise.all(
      classKinds.slice(1).map(async ({ resource, kind, tenantPaths }) => {
        await createTemporaryObjects(
          sandbox.api,
          buildTenant(
            resource,
            tenantPaths[0].reduceRight((inner, key) => ({ [key]: inner }), {}),
          ),
          createTeamNamespace(resource, resource),
        );
        expect((await runDoctor("-n", resource)).lines).toEqual(containingMatches(`^ok probe .* with ${kind} `));
      }),
    );
  });

  test("and the other commands work with the read-only roles of the manual", { tags: ["long"] }, async () => {
    const [, yaml] = /### Read-only access.*?```yaml\n(.*?)```/s.exec(readRepositoryFile("docs/security.md"));
    const rules = parseManifests(yaml).flatMap((role) => role.rules);
    await createTemporaryObjects(sandbox.api, ...buildBoundClusterRole("viewer", rules));
    await waitForRoutes(sandbox);
    const flags = ["--kubeconfig", sandbox.writeKubeconfig("viewer", await sandbox.issueClientCertificate("viewer"))];
    const { lines } = await runDoctor(...flags);
    expect(lines.filter((line) => /^(unknown|error) (?!connection|probe)/.test(line))).toEqual([]);
    for (const command of [["explain", "deployment/web", "-n", "oil-prod"], ["grants"], ["quota"]])
      expect(await runCli([...command, ...flags])).toMatchObject({ code: 0 });
  });

  test("reports the checks that RBAC forbids", { tags: ["long"] }, async () => {
    await createTemporaryObjects(sandbox.api, ...buildBoundClusterRole("reader", readOnlyRules));
    await waitForRoutes(sandbox);
    const flags = ["--kubeconfig", sandbox.writeKubeconfig("reader", await sandbox.issueClientCertificate("reader"))];
    expect(await runDoctor(...flags)).toEqual({
      code: 3,
      lines: containingMatches(/^unknown connection .*forbidden/, /^unknown probe .*forbidden/),
    });
    expect(await runCli(["impact", "--delete", "tenant/oil", ...flags])).toMatchObject({ code: 1, stderr: "" });
  });

  test("finds the selector term that AKS adds, and the annotation that stops it", { tags: ["long"] }, async () => {
    const annotate = (value) =>
      expectSuccess(
        sandbox.api.patch(webhooks, { metadata: { annotations: { "admissions.enforcer/disabled": value } } }),
      );
    const added = { key: "control-plane", operator: "NotIn", values: ["true"] };
    await annotate(null);
    await withWebhooks(
      (webhook) => ({
        ...webhook,
        namespaceSelector: { matchExpressions: [...(webhook.namespaceSelector.matchExpressions ?? []), added] },
      }),
      async () =>
        expect(await runDoctor()).toEqual({
          code: 1,
          lines: containingMatches(
            /^error selectors .*selector term "control-plane NotIn \[true\]" on classes.classgate.dev/,
            /^warning selectors .*admissions.enforcer.disabled.*ValidatingWebhookConfiguration/,
          ),
        }),
    ).finally(() => annotate("true"));
  });

  test("accepts the selector term that GKE Autopilot adds", { tags: ["long"] }, async () => {
    const values = ["kube-system", "gke-gmp-system", "gke-managed-cim"];
    const added = { key: "kubernetes.io/metadata.name", operator: "NotIn", values };
    await withWebhooks(
      (webhook) => ({
        ...webhook,
        namespaceSelector: { matchExpressions: [...(webhook.namespaceSelector.matchExpressions ?? []), added] },
      }),
      async () => {
        const { lines } = await runDoctor();
        expect(lines.filter((line) => /^\w+ selectors /.test(line))).toEqual([expect.stringMatching(/^ok /)]);
      },
    );
  });

  test("reports that the configurations of both modes exist", { tags: ["long"] }, async () => {
    await stopUntilTestEnds("routes");
    const { metadata, webhooks: entries } = await expectSuccess(sandbox.api.get(webhooks));
    const observing = { ...webhooks, metadata: { name: "classgate-observe", annotations: metadata.annotations } };
    await createTemporaryObjects(sandbox.api, {
      ...observing,
      webhooks: entries.map((entry) => ({ ...entry, rules: [] })),
    });
    const diagnosis = await runDoctor();
    expect(diagnosis).toEqual({
      code: 1,
      lines: containingMatches(
        /^error webhooks Both validating .*"classgate-observe" is active.*"classgate" is still enabled/,
      ),
    });
  });

  test("finds a kind that Kueue queues and jobKinds lacks", { tags: ["long"] }, async () => {
    const workload = (name, apiVersion, kind) => ({
      apiVersion: "kueue.x-k8s.io/v1beta2",
      kind: "Workload",
      // With no such owner the garbage collector deletes it, but for the finalizer.
      metadata: {
        name,
        namespace: "queued",
        finalizers: ["example.com/keep"],
        ownerReferences: [{ apiVersion, kind, name, uid: name }],
      },
    });
    const workloads = [workload("listed", "batch/v1", "Job"), workload("unlisted", "example.com/v1", "Render")];
    await createTemporaryObjects(
      sandbox.api,
      buildTenant("queued", { workloadPriorityClasses: {} }),
      createTeamNamespace("queued", "queued"),
      ...workloads,
    );
    const { code, lines } = await runDoctor();
    expect([code, lines.filter((line) => line.includes(" job-kinds "))]).toEqual([
      1,
      [expect.stringMatching(/^error job-kinds Kueue queues Render \(example.com\/v1\) in queued/)],
    ]);
  });

  test("accepts another tenant label", { tags: ["long"] }, async () => {
    expect((await runDoctor("--tenant-label", "owner")).lines).toEqual(
      containingMatches(/^warning namespaces .*gas-prod/),
    );
  });

  test("finds a certificate that the API server does not trust", { tags: ["long"] }, async () => {
    const caBundle = btoa((await createCa({ commonName: "another" })).cert);
    await withWebhooks(
      (webhook) => ({ ...webhook, clientConfig: { ...webhook.clientConfig, caBundle } }),
      async () =>
        expect(await runDoctor()).toEqual({
          code: 1,
          lines: containingMatches(/^error connection .*failed the TLS handshake.*x509/),
        }),
    );
  });

  test("finds webhooks that no longer deny, and the invalid objects stored as a result", {
    tags: ["long"],
  }, async () => {
    await withWebhooks(
      (webhook) => ({ ...webhook, objectSelector: { matchLabels: { never: "set" } } }),
      async () => {
        await createTemporaryObjects(
          sandbox.api,
          buildTenant("broken", { priorityClasses: { allowedRegex: "(" } }),
          buildTenant("hopeful", { runtimeClasses: { default: "later" }, nodeSelector: { pool: "a" } }),
          buildClassPolicy("broken", {
            namespaceSelector: { matchLabels: { tier: "a" } },
            runtimeClasses: { deniedRegex: "(" },
          }),
        );
        const { apiVersion, kind, metadata } = await expectSuccess(sandbox.api.get(buildTenant("hopeful")));
        const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }];
        await createTemporaryObjects(sandbox.api, {
          ...createTeamNamespace("owned"),
          metadata: { name: "owned", ownerReferences },
        });
        const annotations = { "classgate.dev/replaced-by": "next" };
        await createTemporaryObjects(sandbox.api, {
          ...buildPriorityClass("former"),
          metadata: { name: "former", annotations },
        });
        await createTemporaryObjects(
          sandbox.api,
          createTeamNamespace("orphan", "coal"),
          createTeamNamespace("free", "oil", { "classgate.dev/exempt": "" }),
        );
        const before = await listObjectVersions();
        expect(await runDoctor("-n", "oil-prod")).toEqual({
          code: 1,
          lines: containingMatches(
            /^error connection .*without a response from Classgate/,
            /^error probe .*was admitted/,
            /^error tenants Tenant "broken" is not Ready.*allowedRegex/,
            /^error defaults RuntimeClass "later" does not exist.*hopeful/,
            /^error routes The routes controller is not running/,
            /^error routes A webhook configuration was changed/,
            /^error label-guard .*classgate-selected-labels /,
            /^error policies ClassPolicy "broken" is not Ready.*deniedRegex/,
            /^warning successors PriorityClass "former" .* "next", which does not exist/,
            /^warning capsule An ownerReference .*: owned/,
            /^warning capsule Tenant "hopeful" .* not enforced: spec.nodeSelector/,
            /^error namespaces Tenant "coal" does not exist.*: orphan/,
            /^warning namespaces .*exempt.*: free/,
          ),
        });
        expect(await listObjectVersions()).toEqual(before);
      },
    );
    expect(await runJson(["classes", "-n", "orphan"])).toMatchObject({ code: 1, state: "tenantMissing" });
  });

  test("finds admission down, in observe mode too", { tags: ["long"] }, async () => {
    await stopUntilTestEnds("admission");
    expect((await runDoctor("-n", "oil-prod")).lines).toEqual(
      containingMatches(/^error connection .*cannot reach admission/, /^error probe .*cannot reach admission/),
    );
    await sandbox.setValues({ global: { observe: true } });
    onTestFinished(() => sandbox.setValues({}));
    expect((await runDoctor()).lines).toEqual(
      containingMatches(/^warning webhooks Observe mode/, /^error connection .*does not reach/),
    );
    await sandbox.getReplica("admission").start();
    await waitUntil(async () =>
      expect((await runDoctor()).lines).toEqual(containingMatches(/^ok connection/, /^warning probe Skipped/)),
    );
  });

  test("distinguishes a cluster without Classgate from one that is down", { tags: ["long"] }, async () => {
    const controlPlane = await startControlPlane();
    onTestFinished(() => controlPlane.stop());
    const flags = ["--kubeconfig", controlPlane.kubeconfig];
    expect(await runDoctor(...flags)).toEqual({
      code: 1,
      lines: containingMatches(/^error webhooks .*nothing is denied/),
    });
    await controlPlane.apiServer.kill();
    expect(await runCli(["doctor", ...flags])).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^error: cannot reach https:.*ECONNREFUSED.*\n$/),
    });
  });
});
