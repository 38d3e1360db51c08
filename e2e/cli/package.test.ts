import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { createTemporaryDirectory, runProcess, toYamlDocuments, writeFiles } from "../harness/cli.ts";
import { buildPod, findPrograms, getPackageRoot, waitUntil } from "../harness/mod.ts";

const cwd = createTemporaryDirectory();
const bin = join(cwd, "node_modules/.bin");
const classgate = join(bin, "classgate");
// The installed program must not resolve anything from the checkout.
const externalPaths = (process.env.PATH ?? "")
  .split(delimiter)
  .filter((directory) => !directory.startsWith(getPackageRoot()));
const env = { PATH: [bin, ...externalPaths].join(delimiter), NODE_PATH: "" };

beforeAll(async () => {
  const packed = await runProcess("npm", ["pack", "--ignore-scripts", "--json", "--pack-destination", cwd], {
    cwd: getPackageRoot(),
  });
  expect(packed.code, packed.stderr).toBe(0);
  writeFiles(cwd, {
    "package.json": "{}",
    "pod.yaml": toYamlDocuments(buildPod("oil-dev", { priorityClassName: "platinum" })),
  });
  const tarball = `./${JSON.parse(packed.stdout)[0].filename}`;
  const installed = await runProcess("npm", ["install", "--no-audit", "--no-fund", "--prefer-offline", tarball], {
    cwd,
    env,
  });
  expect(installed.code, installed.stderr).toBe(0);
});

afterAll(() => rmSync(cwd, { recursive: true }));

test("the installed package checks manifests, also as a plugin of kubectl", async () => {
  const { kubectl } = await findPrograms(["kubectl"]);
  const args = ["check", "pod.yaml", "--policy", "node_modules/classgate/deploy/examples/tenants"];
  const expected = { code: 1, stdout: expect.stringMatching(/^pod.yaml:1: violation: .*"platinum" is not allowed/) };
  expect(await runProcess(classgate, args, { cwd, env })).toMatchObject(expected);
  expect(await runProcess(kubectl, ["classgate", ...args], { cwd, env })).toMatchObject(expected);
  expect((await runProcess(kubectl, ["classgate", "check", "--help"], { cwd, env })).stdout).toMatch(
    /^Usage: kubectl classgate check/,
  );
});

test("it runs a sandbox, whose services are its own `serve`", { tags: ["long"] }, async () => {
  const child = spawn(classgate, ["sandbox", "--dir", "box"], { cwd, env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill());
  const exitResult = Promise.all([once(child, "close"), text(child.stdout), text(child.stderr)]);
  const file = join(cwd, "box/sandbox.json");
  await waitUntil(() => existsSync(file) || child.exitCode !== null, { timeout: 100_000, interval: 200 });
  if (child.exitCode !== null) expect.fail((await exitResult)[2]);

  const sandbox = JSON.parse(readFileSync(file, "utf8"));
  const { stdout: command } = await runProcess("ps", ["-ww", "-o", "args=", "-p", String(sandbox.pids.admission[0])]);
  expect(command).toMatch(/node_modules\/classgate\/dist\/serve.js admission/);
  const doctor = await runProcess(classgate, ["doctor"], { cwd, env: { ...env, ...sandbox.env } });
  expect(doctor).toMatchObject({ code: 0, stdout: expect.stringMatching(/^ok +probe .*was denied/m) });

  child.kill("SIGTERM");
  expect((await exitResult)[0]).toEqual([0, null]);
});

test("`serve` starts on Node too, and reports missing settings", async () => {
  const { code, stderr } = await runProcess(classgate, ["serve", "admission"], { cwd, env });
  expect(code).not.toBe(0);
  expect(stderr).toContain("CLASSGATE_NATS_URL must be set");
});
