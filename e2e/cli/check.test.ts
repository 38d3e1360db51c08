import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { load } from "js-yaml";
import { afterAll, describe, expect, test } from "vitest";
import {
  bundlePath,
  createTemporaryDirectory,
  examplesDirectory,
  runClassgate,
  runProcess,
  toYamlDocuments,
  writeFiles,
} from "../harness/cli.ts";
import {
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  getDenoPath,
  getPackageRoot,
} from "../harness/mod.ts";

const root = createTemporaryDirectory();
afterAll(() => rmSync(root, { recursive: true }));

let directoryCount = 0;
const createDirectory = (files) => writeFiles(join(root, String(directoryCount++)), files);
const runCheck = (input, ...args) => runClassgate(["check", "-", "--policy", examplesDirectory, ...args], { input });
const parseFindings = ({ stdout }) => JSON.parse(stdout).findings;

const app = `apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  namespace: oil-production
spec:
  template:
    spec:
      priorityClassName: platinum
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
  namespace: oil-dev
spec:
  accessModes: [ReadWriteOnce]
`;
const appReport = `app.yaml:9: violation: Deployment oil-production/web: PriorityClass "platinum" is not allowed for tenant "oil" (spec.template.spec.priorityClassName). Use one of: gold, tier-bronze, tier-silver (default).
app.yaml:16: default: PersistentVolumeClaim oil-dev/data: StorageClass "standard" applies, the default of tenant "oil" (spec.storageClassName).
Checked 2 objects: 1 violation, 1 default.
`;

const customResources = `apiVersion: argoproj.io/v1alpha1
kind: Rollout
metadata: {name: web}
spec:
  template:
    spec:
      priorityClassName: platinum
      containers: [{name: app, image: app}]
---
apiVersion: keda.sh/v1alpha1
kind: ScaledJob
metadata: {name: mail}
spec:
  jobTargetRef:
    template:
      spec:
        containers: [{name: app, image: app}]
---
apiVersion: postgresql.cnpg.io/v1
kind: Cluster
metadata: {name: db}
spec:
  storage:
    size: 1Gi
    storageClass: vault
${["{name: unqueued}", "{name: queued, labels: {kueue.x-k8s.io/queue-name: main}}"]
  .map(
    (metadata) => `---
apiVersion: ray.io/v1
kind: RayCluster
metadata: ${metadata}
spec:
  headGroupSpec:
    template:
      spec: {priorityClassName: platinum, containers: [{name: app}]}
  rayVersion: "2"
`,
  )
  .join("")}`;

describe("check", () => {
  test.each([
    ["a clean file", app],
    ["CRLF after a byte-order mark", `\uFEFF${app.replaceAll("\n", "\r\n")}`],
    ["UTF-16, as PowerShell saves it", Buffer.from(`\uFEFF${app.replaceAll("\n", "\r\n")}`, "utf16le")],
    ["Latin-1 in a comment, and empty documents", Buffer.from(`${app}# café\n---\n---\n# end\n`, "latin1")],
  ])("reports each violation and default with its line: %s", async (_, content) => {
    const cwd = createDirectory({ "app.yaml": content });
    const result = await runClassgate(["check", "app.yaml", "--policy", examplesDirectory], {
      cwd,
      env: { CI: "true" },
    });
    expect(result).toEqual({ code: 1, stdout: appReport, stderr: "" });
  });

  test("prints the same report on Deno", async () => {
    const args = ["run", "--no-config", "--no-npm", "--allow-read", "--allow-env", bundlePath, "check", "app.yaml"];
    const options = { cwd: createDirectory({ "app.yaml": app }), env: { DENO_NO_UPDATE_CHECK: "1" } };
    const result = await runProcess(getDenoPath(), [...args, "--policy", examplesDirectory], options);
    expect(result).toEqual({ code: 1, stdout: appReport, stderr: "" });
  });

  test("traverses a directory once, loads its policy objects, and skips non-manifest files", async () => {
    const cwd = createDirectory({
      "a/pod.json": JSON.stringify(buildPod("shop", { priorityClassName: "gold" }, "one"), null, "\t"),
      "a/b/list.YML": JSON.stringify({ apiVersion: "v1", kind: "List", items: [buildPod("shop", {}, "two")] }),
      "z/policy.yaml": toYamlDocuments(
        buildTenant("t", { priorityClasses: { default: "gold" } }),
        buildNamespace("shop", "t"),
        buildPriorityClass("gold"),
      ),
      "Chart.yaml": "apiVersion: v2\nname: shop\n",
      "tsconfig.json": "{ // comments\n",
      "README.md": "kind: Pod: :",
      "node_modules/x/broken.yaml": "a: [",
    });
    symlinkSync("..", join(cwd, "a/loop"));
    const result = await runClassgate(["check", ".", "a/pod.json", "-o", "yaml"], { cwd });
    expect(result.code).toBe(0);
    expect(load(result.stdout)).toMatchObject({
      checked: 3,
      findings: [{ type: "default", file: "a/b/list.YML", className: "gold" }],
    });
  });

  test("applies -n to objects without a namespace, as in helm's output", async () => {
    const input = `---\n# Source: shop/templates/app.yaml\n${app.replace("  namespace: oil-production\n", "")}`;
    const [withNamespace, withoutNamespace] = await Promise.all([
      runCheck(input, "-n", "oil-production", "-o", "json"),
      runCheck(input),
    ]);
    expect(parseFindings(withNamespace)).toMatchObject([
      { type: "violation", file: "<stdin>", line: 10, object: { namespace: "oil-production" } },
      { type: "default", object: { namespace: "oil-dev" } },
    ]);
    expect(withoutNamespace.code).toBe(3);
    expect(withoutNamespace.stdout).toContain(
      'Namespace "default" is unknown. The object names no namespace: pass -n.',
    );
  });

  test.each([
    ['Namespace "elsewhere" is unknown', [buildPod("elsewhere")]],
    [
      'Tenant "coal", to which namespace "mine" belongs, is unknown',
      [buildPod("mine"), buildNamespace("mine", "coal")],
    ],
    [
      'PriorityClass "new" is unknown',
      [buildPod("a"), buildNamespace("a", "t"), buildTenant("t", { priorityClasses: { default: "new" } })],
    ],
  ])("exits 3 when %s", async (message, objects) => {
    const { code, stdout } = await runCheck(toYamlDocuments(...objects));
    expect([code, stdout]).toEqual([3, expect.stringContaining(message)]);
  });

  test("a team's own Namespace manifest does not remove the namespace from its Tenant", async () => {
    const input = toYamlDocuments(
      buildNamespace("oil-production", undefined, { environment: "dev" }),
      buildPod("oil-production"),
    );
    expect(parseFindings(await runCheck(input, "-o", "json"))).toMatchObject([
      { tenant: "oil", className: "tier-bronze" },
    ]);
  });

  test("reports ungoverned namespaces, and honours another tenant label", async () => {
    const forbidden = { priorityClassName: "platinum" };
    const exempt = buildNamespace("free", "oil", { "classgate.dev/exempt": "" });
    const input = toYamlDocuments(
      buildNamespace("shop", undefined, { team: "oil" }),
      exempt,
      ...["shop", "free", "kube-system"].map((name) => buildPod(name, forbidden)),
    );
    const [defaultRun, relabelled] = await Promise.all([runCheck(input), runCheck(input, "--tenant-label", "team")]);
    expect([defaultRun.code, relabelled.code]).toEqual([0, 1]);
    expect(defaultRun.stdout).toMatch(/"shop" has no label .*\n.*"free" has the label .*\n.*"kube-system" is excluded/);
  });

  test("a violation under `enforcement: warn` is a warning, which fails only with --strict", async () => {
    const input = toYamlDocuments(buildPod("gas-production", { priorityClassName: "gold" }));
    const [defaultRun, strict] = await Promise.all([runCheck(input), runCheck(input, "--strict")]);
    expect([defaultRun.code, strict.code]).toEqual([0, 1]);
    expect(defaultRun.stdout).toMatch(/warning: .*"gold" is not allowed.*Admitted under enforcement: warn/);
  });

  test("evaluates the pods and claims in custom resources, each at its own line", async () => {
    const cwd = createDirectory({ "app.yaml": customResources });
    const args = ["check", "app.yaml", "-n", "oil-production", "--policy", examplesDirectory];
    const { code, stdout } = await runClassgate(args, { cwd });
    expect([code, stdout.replace(/ Use one of.*/g, "").split("\n")]).toEqual([
      1,
      [
        'app.yaml:7: violation: Rollout oil-production/web: PriorityClass "platinum" is not allowed for tenant "oil" (spec.template.spec.priorityClassName).',
        'app.yaml:16: default: ScaledJob oil-production/mail: PriorityClass "tier-silver" applies, the default of tenant "oil" (spec.jobTargetRef.template.spec.priorityClassName).',
        'app.yaml:25: violation: Cluster oil-production/db: StorageClass "vault" is not allowed for tenant "oil" (spec.storage.storageClass).',
        'app.yaml:33: violation: RayCluster oil-production/unqueued: PriorityClass "platinum" is not allowed for tenant "oil" (spec.headGroupSpec.template.spec.priorityClassName).',
        'app.yaml:42: violation: RayCluster oil-production/queued: PriorityClass "platinum" is not allowed for tenant "oil" (spec.headGroupSpec.template.spec.priorityClassName).',
        "Checked 5 objects: 4 violations, 1 default.",
        "",
      ],
    ]);
  });

  test.each([
    ["check-class-map.yaml", 1, /:17: violation: .*"system-node-critical".*\(spec\.priorityClassNames\.mon\)/],
    ["check-expression-volumes.yaml", 0, /:25: warning: .*template\.spec\.volumes cannot be evaluated/],
    ["check-bucket-claim.yaml", 0, /:16: warning: .*"buckets" is not allowed.*Admission does not enforce/],
  ])("%s exits %i", async (file, code, finding) => {
    const result = await runClassgate(["check", file], { cwd: join(getPackageRoot(), "e2e/cases/faults") });
    expect(result).toEqual({ code, stdout: expect.stringMatching(finding), stderr: "" });
  });

  test("with --strict, checking no object fails and reports the reason", async () => {
    const input = toYamlDocuments({ apiVersion: "v1", kind: "ConfigMap" }, buildPod("kube-system"));
    const [defaultRun, strict] = await Promise.all([runCheck(input), runCheck(input, "--strict")]);
    expect([defaultRun.code, strict.code]).toEqual([0, 1]);
    expect(strict.stdout).toMatch(
      /No object was checked.*no class is used by ConfigMap, and no rule applies in kube-system/,
    );
  });

  test("evaluates every ClassPolicy and ClassGrant, with no Tenant", async () => {
    const grant = (name, hours) =>
      buildClassGrant(name, {
        namespaces: ["shop"],
        serviceAccounts: [name],
        priorityClasses: ["gold"],
        expires: new Date(Date.now() + hours * 3600_000).toISOString(),
        reason: "launch",
      });
    const policy = (name, priorityClasses) => buildClassPolicy(name, { namespaceSelector: {}, priorityClasses });
    const cwd = createDirectory({
      "policy.yaml": toYamlDocuments(
        buildNamespace("shop"),
        ...Object.entries({ bronze: 1, silver: 2, gold: 3 }).map((pair) => buildPriorityClass(...pair)),
        policy("floor", { maxValue: 2, default: "bronze" }),
        policy("trial", { allowed: ["bronze"], enforcement: "warn" }),
        ...Object.entries({ lasting: 1000, ending: 1, ended: -1 }).map((pair) => grant(...pair)),
      ),
    });
    const input = toYamlDocuments(
      buildPod("shop", {}, "plain"),
      buildPod("shop", { priorityClassName: "silver" }, "tried"),
      ...["lasting", "ending", "ended"].map((name) =>
        buildPod("shop", { priorityClassName: "gold", serviceAccountName: name }, name),
      ),
    );
    const findings = parseFindings(await runClassgate(["check", "-", "--policy", ".", "-o", "json"], { cwd, input }));
    expect(findings.map(({ object, type, policy, rule }) => [object.name, type, policy, rule])).toEqual([
      ["plain", "default", "floor", "default"],
      ["tried", "warning", "trial", "notListed"],
      ["ending", "warning", undefined, "note"],
      ["ended", "violation", "floor", "maxValue"],
      ["ended", "warning", "trial", "notListed"],
    ]);
    expect(findings[0].message).toContain('the default of ClassPolicy "floor"');
  });

  test("validates policies and grants as admission does, and does not warn about a newly guarded label", async () => {
    const valid = buildClassPolicy("a", {
      namespaceSelector: { matchLabels: { tier: "a" } },
      priorityClasses: { maxValue: 1 },
    });
    const input = toYamlDocuments(
      valid,
      buildClassPolicy("b", {}),
      buildClassGrant("c", { tenants: ["oil"], priorityClasses: ["gold"] }),
    );
    expect(parseFindings(await runCheck(input, "-o", "json"))).toMatchObject([
      { type: "violation", rule: "invalidClassPolicy", line: 3, message: expect.stringContaining("namespaceSelector") },
      { type: "violation", rule: "invalidClassGrant", line: 5, message: expect.stringContaining("reason") },
    ]);
  });

  test("warns about a listed class that the policy lacks, if the policy has any of that kind", async () => {
    const rules = { priorityClasses: { allowed: ["glod"] }, runtimeClasses: { allowed: ["kata"] } };
    const user = buildPod("a", { priorityClassName: "glod", runtimeClassName: "kata" });
    const input = toYamlDocuments(buildTenant("t", rules), buildNamespace("a", "t"), user, buildPriorityClass("gold"));
    const result = await runClassgate(["check", "-", "-o", "json"], { input });
    expect([result.code, parseFindings(result)]).toMatchObject([
      0,
      [
        { type: "warning", rule: "absentClass", line: 1, message: expect.stringContaining('"glod" is listed') },
        { type: "warning", rule: "absentClass", line: 5, className: "glod" },
      ],
    ]);
  });

  test("evaluates a ReplicationController, and an empty class field as server-side apply sends it", async () => {
    const controller = { apiVersion: "v1", kind: "ReplicationController", metadata: { namespace: "oil-production" } };
    const blank = (name) => buildPod(name, { priorityClassName: null }, "blank");
    const input = toYamlDocuments(
      { ...controller, spec: { template: { spec: { priorityClassName: "platinum" } } } },
      { ...buildPriorityClass("usual"), globalDefault: true },
      buildTenant("t", { priorityClasses: { allowed: ["usual"], default: "gold" } }),
      buildNamespace("lenient", "t"),
      blank("oil-production"),
      blank("lenient"),
    );
    expect(parseFindings(await runCheck(input, "-o", "json"))).toMatchObject([
      { type: "violation", object: { kind: "ReplicationController" } },
      { type: "default", className: "tier-silver" },
      { type: "warning", message: expect.stringMatching(/"usual", which is not allowed here.*"tier-silver"/) },
      { type: "warning", message: expect.stringMatching(/"usual", which is allowed here and so is kept.*"gold"/) },
    ]);
  });

  test("the README's rules pass --strict", async () => {
    const blocks = readFileSync(join(getPackageRoot(), "README.md"), "utf8").matchAll(
      /^```yaml\n(apiVersion.*?)^```/gms,
    );
    const result = await runClassgate(["check", "-", "--strict"], {
      input: Array.from(blocks, ([, yaml]) => yaml).join("---\n"),
    });
    expect(result).toMatchObject({ code: 0, stdout: expect.stringMatching(/^Checked \d objects?: 0 violations\.\n$/) });
  });

  test("a misspelt Tenant is a violation among the manifests, and bad input as policy", async () => {
    const cwd = createDirectory({
      "t.yaml":
        "apiVersion: capsule.clastix.io/v1beta2\nkind: Tenant\nmetadata: {name: t}\nspec:\n  priorityClases: {}\n",
    });
    const [asManifest, asPolicy] = await Promise.all([
      runClassgate(["check", "t.yaml"], { cwd }),
      runClassgate(["check", "-", "--policy", "t.yaml"], {
        cwd,
        input: toYamlDocuments(buildNamespace("a", "t"), buildPod("a")),
      }),
    ]);
    expect([asManifest.code, asManifest.stdout]).toEqual([
      1,
      expect.stringMatching(/^t.yaml:5: violation: .*priorityClases/),
    ]);
    expect([asPolicy.code, asPolicy.stderr]).toEqual([2, expect.stringMatching(/^t.yaml:5: error: .*priorityClases/)]);
  });

  test("Capsule's own fields are violations unless Classgate runs beside it, and are ignored in --policy", async () => {
    const cwd = createDirectory({
      "t.yaml": toYamlDocuments(buildTenant("t", { nodeSelector: { pool: "a" } }), buildNamespace("a", "t")),
    });
    const results = await Promise.all([
      runClassgate(["check", "t.yaml"], { cwd }),
      runClassgate(["check", "t.yaml", "--beside-capsule"], { cwd }),
      runClassgate(["check", "-", "--policy", "t.yaml"], { cwd, input: toYamlDocuments(buildPod("a")) }),
    ]);
    expect(results.map(({ code }) => code)).toEqual([1, 0, 0]);
  });

  test("reports every invalid file with its line and cause, and evaluates the other files", async () => {
    const cwd = createDirectory({
      "app.yaml": app,
      "broken.yaml": "a: 1\n---\nkind: Pod\nspec:\n\tcontainers: []\n",
      "other.yaml": toYamlDocuments(buildPriorityClass("x", 1), buildPriorityClass("x", 2)),
      "typed.yaml": app.replace("platinum", "100"),
    });
    const { code, stdout, stderr } = await runClassgate(["check", ".", "gone.yaml", "--policy", examplesDirectory], {
      cwd,
    });
    expect(code).toBe(2);
    expect(stdout).toContain("app.yaml:9: violation");
    expect(stderr.trimEnd().split("\n").sort()).toEqual([
      expect.stringMatching(/^broken.yaml:5: error: .*tab characters/),
      "gone.yaml: error: cannot be read: no such file or directory",
      'other.yaml:3: error: PriorityClass "x" differs from the one at other.yaml:1: remove one of them',
      expect.stringMatching(/^typed.yaml:9: error: .*priorityClassName must be a string/),
    ]);
  });

  test("empty standard input exits 2", async () => {
    expect(await runCheck("")).toMatchObject({ code: 2, stderr: "<stdin>: error: contains no Kubernetes objects\n" });
    const cwd = createDirectory({ "export.yaml": "\n" });
    expect(await runClassgate(["check", "-", "export.yaml", examplesDirectory], { cwd, input: "" })).toMatchObject({
      code: 2,
      stdout: expect.stringContaining("export.yaml: warning: is empty"),
      stderr: "<stdin>: error: is empty\n",
    });
  });

  test("writes SARIF with a relative location for each violation", async () => {
    const cwd = createDirectory({ "my apps/app.yaml": app });
    const { code, stdout } = await runClassgate(["check", cwd, "--policy", examplesDirectory, "-o", "sarif"], { cwd });
    const { version, runs } = JSON.parse(stdout);
    const physicalLocation = { artifactLocation: { uri: "my%20apps/app.yaml" }, region: { startLine: 9 } };
    expect([code, version]).toEqual([1, "2.1.0"]);
    expect(runs[0].results).toMatchObject([{ ruleId: "violation", level: "error", locations: [{ physicalLocation }] }]);
    expect(runs[0].tool.driver.rules[runs[0].results[0].ruleIndex].id).toBe("violation");
  });

  test("uses the URI stdin for standard input in SARIF", async () => {
    const { runs } = JSON.parse((await runCheck(app, "-o", "sarif")).stdout);
    expect(runs[0].results[0].locations[0].physicalLocation.artifactLocation.uri).toBe("stdin");
  });

  test("escapes control characters in names", async () => {
    const { stdout } = await runCheck(
      toYamlDocuments(buildPod("oil-dev", { priorityClassName: "\x1b[2J" }, "a\nb\x9b")),
    );
    expect(stdout).toContain('a\\u000ab\\u009b: PriorityClass "\\u001b[2J"');
  });

  test("keeps its exit code and prints no error when the reader closes the pipe", async () => {
    const child = spawn(process.execPath, [bundlePath, "check", "-", "--policy", examplesDirectory]);
    child.stdout.once("data", () => child.stdout.destroy());
    child.stdin.end(`${app}---\n`.repeat(2000));
    expect(await Promise.all([text(child.stderr), once(child, "close")])).toEqual(["", [1, null]]);
  });
});

describe("the program", () => {
  test.each([
    "",
    "chek",
    "check",
    "check a -o xml",
    "check - --policy -",
    "export",
    "impact",
    "impact --delete pod/a",
    "classes -n ''",
    "serve nothing",
    "doctor",
  ])("`classgate %s` exits 2 with a message and no stack trace", async (line) => {
    const { code, stdout, stderr } = await runClassgate(
      line
        .split(" ")
        .filter(Boolean)
        .map((word) => word.replace("''", "")),
    );
    expect([code, stdout]).toEqual([2, ""]);
    expect(stderr).toMatch(/^(error|Usage): /);
    expect(stderr).not.toMatch(/\n\s+at /);
  });

  test("prints its version, and examples in each command's help", { tags: ["long"] }, async () => {
    const { version } = JSON.parse(readFileSync(join(getPackageRoot(), "package.json"), "utf8"));
    expect(await runClassgate(["--version"])).toMatchObject({ code: 0, stdout: `${version}\n` });
    const { stdout } = await runClassgate(["--help"]);
    const names = Array.from(stdout.matchAll(/^ {2}([a-z]+) [[<]/gm), ([, name]) => name).filter(
      (name) => name !== "help",
    );
    expect(names).toEqual(
      expect.arrayContaining(["check", "export", "impact", "classes", "doctor", "sandbox", "serve"]),
    );
    for (const name of names) {
      expect(await runClassgate([name, "--help"])).toMatchObject({
        code: 0,
        stdout: expect.stringMatching(/\nExamples?:\n/),
      });
    }
  });
});
