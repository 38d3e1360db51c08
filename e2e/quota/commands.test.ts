import { beforeAll, expect, test } from "vitest";
import { parseTableRows, runClassgate, toYamlDocuments } from "../harness/cli.ts";
import {
  buildClassPolicy,
  buildClassQuota,
  buildNamespace,
  expectSuccess,
  type Json,
  waitForCacheSync,
} from "../harness/mod.ts";
import { applyQuota, buildSizedPod, CASE_LABEL, createNamespace, useQuotaSandbox, waitForUsage } from "./fixture.ts";

const NAME = "commands";
const getSandbox = useQuotaSandbox();
const buildSpec = (hard: object) => ({
  priorityClasses: [
    { names: ["gold"], hard, overflowClass: "silver" },
    { names: ["bronze"], hard: { count: 0 } },
  ],
});
const namespaceSelector = { matchLabels: { [CASE_LABEL]: NAME } };
const HARD = { count: 2, "requests.cpu": "4" };
let shop: string;
let blog: string;

const runCli = (args: string[], options = {}) => runClassgate(args, { env: getSandbox().env, ...options });
async function runJson(args: string[], options = {}) {
  const { code, stdout, stderr } = await runCli([...args, "-o", "json"], options);
  expect(stdout, stderr).not.toBe("");
  return { code, ...JSON.parse(stdout) };
}
const buildProposal = (hard: object) =>
  buildClassQuota(NAME, { namespaceSelector, groupBy: "team", ...buildSpec(hard) });

beforeAll(async () => {
  const { api } = getSandbox();
  shop = await createNamespace(api, NAME, "shop");
  blog = await createNamespace(api, NAME, "blog");
  const otherShop = await createNamespace(api, NAME, "shop");
  const quota = await applyQuota(getSandbox(), NAME, buildSpec(HARD));
  for (const namespace of [shop, otherShop, blog])
    await expectSuccess(api.create(buildSizedPod(namespace, "gold", "500m")));
  await waitForUsage(api, quota, "shop", { count: "2", "requests.cpu": "1" });
  await waitForUsage(api, quota, "blog", { count: "1", "requests.cpu": "500m" });
});

test("quota lists each group's limits, the fullest first", async () => {
  const { code, stdout } = await runCli(["quota", NAME]);
  expect([code, ...parseTableRows(stdout.trim())]).toEqual([
    0,
    "QUOTA|GROUP|CLASSES|RESOURCE|USED|LIMIT|PERCENT|WHEN FULL",
    "commands|team=shop|PriorityClass gold|count|2|2|100%|use silver",
    "commands|team=shop|PriorityClass gold|requests.cpu|1|4|25%|use silver",
    "commands|team=shop|PriorityClass bronze|count|0|0|0%|deny",
    "commands|team=blog|PriorityClass gold|count|1|2|50%|use silver",
    "commands|team=blog|PriorityClass gold|requests.cpu|500m|4|12%|use silver",
    "commands|team=blog|PriorityClass bronze|count|0|0|0%|deny",
  ]);
  for (const group of ["blog", "team=blog"])
    expect((await runJson(["quota", NAME, "--group", group])).groups).toMatchObject([{ group: "blog" }]);
  expect(await runCli(["quota", "absent"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('ClassQuota "absent" does not exist'),
  });
});

test("a tenant who can only create pods sees their own group, without the classes that they may not use", async () => {
  const sandbox = getSandbox();
  const rbac = "rbac.authorization.k8s.io";
  await expectSuccess(
    sandbox.api.create({
      apiVersion: `${rbac}/v1`,
      kind: "RoleBinding",
      metadata: { name: "edit", namespace: blog },
      roleRef: { apiGroup: rbac, kind: "ClusterRole", name: "edit" },
      subjects: [{ apiGroup: rbac, kind: "User", name: "blogger" }],
    }),
  );
  const env = { KUBECONFIG: sandbox.writeKubeconfig("blogger", await sandbox.issueClientCertificate("blogger")) };
  const { partial, quotas } = await runJson(["classes", "-n", blog], { env });
  expect(partial).toBe(true);
  expect(quotas).toMatchObject([
    { quota: NAME, group: "blog", limits: [{ used: "1" }, { used: "500m" }, { used: "0" }] },
  ]);
  expect((await runJson(["classes", "-n", blog])).quotas).toEqual(quotas);
  expect((await runCli(["quota", "-n", shop], { env })).code).toBe(2);

  await expectSuccess(
    sandbox.api.create(buildClassPolicy(NAME, { namespaceSelector, priorityClasses: { allowed: ["gold", "silver"] } })),
  );
  await waitForCacheSync(sandbox, "classpolicies", NAME);
  const { stdout } = await runCli(["quota", "-n", blog], { env });
  expect(parseTableRows(stdout.trim()).slice(1)).toEqual([
    "commands|team=blog|PriorityClass gold|count|1|2|50%|use silver",
    "commands|team=blog|PriorityClass gold|requests.cpu|500m|4|12%|use silver",
  ]);
});

test("impact names the groups that a lower limit or a relabelled namespace would put over", async () => {
  const runImpact = (object: object, ...flags: string[]) =>
    runJson(["impact", "-f", "-", ...flags], { input: toYamlDocuments(object) });
  expect(await runImpact(buildProposal(HARD))).toMatchObject({ code: 0, quotas: { exceeded: [], incompletePods: [] } });
  expect(await runImpact(buildProposal({ count: 1 }))).toMatchObject({
    code: 1,
    quotas: { exceeded: [{ group: "shop", isNew: true, limits: [{ used: "2", hard: "1" }] }] },
  });
  expect(await runImpact(buildProposal({ count: 1 }), "-n", blog)).toMatchObject({ code: 0, quotas: { exceeded: [] } });
  expect(await runImpact(buildNamespace(blog, undefined, { team: "shop" }))).toMatchObject({
    code: 1,
    quotas: { exceeded: [{ group: "shop", limits: [{ used: "3", hard: "2" }] }] },
  });
  const input = toYamlDocuments(buildProposal({ ...HARD, "requests.memory": "1Gi" }));
  expect(await runCli(["impact", "-f", "-", "-n", blog], { input })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(`1 pod in ${blog} would violate a quota .* must set requests.memory`),
  });
});

test("check applies the quota of an exported snapshot", async () => {
  const { stdout: snapshot } = await runCli(["export", "-n", shop]);
  const input = `${snapshot}---\n${toYamlDocuments(buildSizedPod(shop, "gold", "3"), buildSizedPod(shop, "gold", "2"))}`;
  expect(await runJson(["check", "-"], { input })).toMatchObject({
    code: 0,
    checked: 2,
    findings: [{ rule: "quotaOverflow", message: expect.stringContaining("requested 2, used 3, limit 4") }],
  });
});

test("doctor warns about a group that is nearly full", async () => {
  const names = (await runJson(["doctor", "-n", shop])).findings.flatMap(({ check, message, names }: Json) =>
    check === "quotas" && message.includes("90%") ? names : [],
  );
  expect(names.filter((name: string) => name.startsWith(NAME))).toEqual(["commands (team=shop)"]);
});
