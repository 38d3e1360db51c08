/** @module-tag long */
// The commands of docs/rollout.md, as they are written, on the compact preset. The sandbox replaces Helm.

import { chmodSync, readFileSync, rmSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import {
  bundlePath,
  createTemporaryDirectory,
  parseTableRows,
  runClassgate,
  runProcess,
  writeFiles,
} from "../harness/cli.ts";
import {
  buildNamespace,
  buildPod,
  buildPriorityClass,
  expectSuccess,
  findPrograms,
  getPackageRoot,
  type Sandbox,
  startTestSandbox,
  waitUntil,
} from "../harness/mod.ts";
import { buildBoundClusterRole } from "../harness/rbac.ts";

const page = readFileSync(join(getPackageRoot(), "docs/rollout.md"), "utf8");
const [scan, draft, warn, enforce, observe, exempt] = Array.from(page.matchAll(/^```sh\n(.*?)^```/gms), ([, block]) =>
  block.replaceAll("\\\n", "").trim().split("\n"),
);
const EDITOR = "system:serviceaccount:argocd:argocd-application-controller";
const cwd = createTemporaryDirectory();
let sandbox: Sandbox;
let env: Record<string, string>;

async function runCommands(lines: string[]): Promise<string> {
  let output = "";
  for (const line of lines) {
    if (line.startsWith("helm ")) {
      await sandbox.upgrade({ set: Array.from(line.matchAll(/--set '?([^' ]+)/g), ([, value]) => value) });
      continue;
    }
    const { code, stdout, stderr } = await runProcess("sh", ["-c", line], { cwd, env });
    expect(code, `${line}\n${stdout}${stderr}`).toBe(0);
    output += stdout;
  }
  return output;
}

const dryRunPod = (priorityClassName) =>
  sandbox.api.create(buildPod("oil-prod", { priorityClassName }), { query: { dryRun: "All" } });
const waitForStatus = (name, status) => waitUntil(async () => expect((await dryRunPod(name)).status).toBe(status));
const createUserEnv = async (name) => ({
  KUBECONFIG: sandbox.writeKubeconfig(name, await sandbox.issueClientCertificate(name)),
});

beforeAll(async () => {
  sandbox = await startTestSandbox({ presets: ["compact"] });
  const { kubectl } = await findPrograms(["kubectl"]);
  writeFiles(cwd, { "bin/classgate": `#!/bin/sh\nexec "${process.execPath}" "${bundlePath}" "$@"\n` });
  chmodSync(join(cwd, "bin/classgate"), 0o755);
  env = { ...sandbox.env, PATH: [join(cwd, "bin"), dirname(kubectl), process.env.PATH].join(delimiter) };
  const editing = [{ apiGroups: [""], resources: ["namespaces", "pods"], verbs: ["get", "patch", "create"] }];
  for (const object of [
    buildPriorityClass("gold", 10_000),
    buildPriorityClass("silver", 1000),
    ...["oil", "gas"].map((team) => buildNamespace(`${team}-prod`, undefined, { team })),
    buildPod("oil-prod", { priorityClassName: "silver" }),
    buildPod("gas-prod", { priorityClassName: "gold" }),
    ...[EDITOR, "dev"].flatMap((user) => buildBoundClusterRole(user, editing)),
  ]) {
    await expectSuccess(sandbox.api.create(object));
  }
});

afterAll(async () => {
  await sandbox?.stop();
  rmSync(cwd, { recursive: true });
});

test("the commands of rollout.md take a cluster from a scan to enforcement, and back", {
  timeout: 300_000,
}, async () => {
  // Scan and draft produce rules that allow every class in use.
  expect(await runCommands(scan)).toMatch(/oil.*silver|silver.*oil/);
  expect(await runCommands(draft)).toContain("none would violate a rule");

  // Under warn another team's class is admitted with a warning, and doctor reports no errors.
  const output = await runCommands(warn);
  expect(output).toMatch(/^ok +routes .*^0 errors/ms);
  await waitUntil(async () =>
    expect(await dryRunPod("gold")).toMatchObject({
      status: 201,
      warnings: [expect.stringContaining('"gold" is not allowed')],
    }),
  );

  // Under deny that class is denied, and a team can list its allowed classes.
  await runCommands(enforce);
  await waitForStatus("gold", 403);
  expect((await dryRunPod("gold")).body.message).toContain("Use one of: silver");
  expect((await dryRunPod("silver")).status).toBe(201);
  expect((await runClassgate(["doctor"], { env })).stdout).toMatch(/^ok +probe .*as ClassPolicy/m);

  const { stdout } = await runClassgate(["classes", "-n", "oil-prod"], { env: await createUserEnv("dev") });
  expect(parseTableRows(stdout)).toContainEqual(
    expect.stringMatching(/^PriorityClass\|silver\|yes\|withinLimits\|ClassPolicy/),
  );
  expect(stdout).not.toMatch(/gold|gas/);

  // Only a label editor moves a namespace to another team.
  const relabelNamespace = (user) =>
    runProcess(
      "kubectl",
      ["label", "namespace", "gas-prod", "team=oil", "--overwrite", "--dry-run=server", "--as", user],
      {
        env,
      },
    );
  await waitUntil(async () =>
    expect(await relabelNamespace("dev")).toMatchObject({ code: 1, stderr: expect.stringMatching(/denied.*team/) }),
  );
  expect(await relabelNamespace(EDITOR)).toMatchObject({ code: 0 });

  // The exempt label and observe mode each disable enforcement.
  await runCommands(exempt.slice(0, 1));
  await waitForStatus("gold", 201);
  await runCommands(exempt.slice(1));
  await waitForStatus("gold", 403);
  await runCommands(observe);
  await waitForStatus("gold", 201);
  expect((await runClassgate(["classes", "-n", "oil-prod"], { env: await createUserEnv("dev") })).stdout).toContain(
    "Observe mode is on",
  );
});
