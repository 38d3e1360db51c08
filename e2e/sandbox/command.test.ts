import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { buildPodReview, findPrograms, getPackageRoot, sendHttpRequest, waitUntil } from "../harness/mod.ts";

const run = promisify(execFile);

/** Starts the command with a temporary directory of its own, and with a KUBECONFIG that it must not write. */
function startCommand(args, { bare = false } = {}) {
  const home = mkdtempSync(join(tmpdir(), "classgate command-"));
  const env = { ...process.env, TMPDIR: home, KUBECONFIG: join(home, "users-kubeconfig") };
  const child = bare
    ? spawn("npm", ["start", "--", ...args], { cwd: getPackageRoot(), env: createNodeOnlyEnv(home) })
    : spawn(process.execPath, [join(getPackageRoot(), "dist/classgate.js"), "sandbox", ...args], { cwd: home, env });
  const command = {
    child,
    home,
    output: "",
    exit: once(child, "close").then(([code]) => code),
    ended: new AbortController(),
  };
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (text) => {
      command.output += text;
    });
  }
  void command.exit.then(() => command.ended.abort(new Error(command.output)));
  onTestFinished(async () => {
    child.kill();
    await command.exit;
    rmSync(home, { recursive: true, force: true });
  });
  return command;
}

/** Returns an environment with only Node, a shell and an empty cache. */
function createNodeOnlyEnv(home) {
  mkdirSync(join(home, "bin"));
  for (const name of ["node", "npm", "npx", "sh"]) {
    symlinkSync(execFileSync("sh", ["-c", `command -v ${name}`], { encoding: "utf8" }).trim(), join(home, "bin", name));
  }
  return { PATH: join(home, "bin"), HOME: home, npm_config_update_notifier: "false" };
}

const waitForOutput = (command, text) =>
  waitUntil(() => command.output.includes(text), { signal: command.ended.signal, timeout: 600_000 });

/** Returns the running processes whose command line contains `directory`, as every server's does. */
function listProcessesIn(directory) {
  const lines = execFileSync("ps", ["-A", "-ww", "-o", "pid=,args="], { encoding: "utf8" }).split("\n");
  return lines.filter((line) => line.includes(directory));
}

function isAlive(pid) {
  const lines = execFileSync("ps", ["-A", "-o", "pid=,stat="], { encoding: "utf8" });
  return new RegExp(`^\\s*${pid}\\s+[^Z\\s]`, "m").test(lines);
}

test("it shows a default, a denial and a preemption, its lines work when pasted, and SIGKILL leaves nothing", async () => {
  const command = startCommand([]);
  await waitForOutput(command, "Press Ctrl-C");
  expect(command.output).toContain("priorityClassName: tier-silver, priority: 1000");
  expect(command.output).toContain('PriorityClass "platinum" is not allowed for tenant "oil"');

  const lines = command.output.match(/^ {2}(export|kubectl|classgate)\b.*/gm).join("\n");
  const pasted = await run("sh", ["-c", `${lines}; true`]);
  expect(pasted.stdout).toMatch(/^oil .*\ntier-bronze$/m);
  expect(pasted.stdout).toMatch(/^tier-silver +oil +1 /m);
  expect(pasted.stdout).toMatch(/^oil +gas +1 +gold /m);
  expect(pasted.stderr).toContain('"platinum" is not allowed');

  const { pids } = JSON.parse(readFileSync(/addresses in (.*)\.$/m.exec(command.output)[1], "utf8"));
  expect(execFileSync("ps", ["-o", "args=", "-p", String(pids.admission[0])], { encoding: "utf8" })).toContain(
    "/deno run",
  );
  command.child.kill("SIGKILL");
  await waitUntil(() => expect(Object.values(pids).flat().filter(isAlive)).toEqual([]), { interval: 200 });
  await waitUntil(() => expect(readdirSync(command.home)).toEqual([]));
});

test("sandbox.json describes it, it outlives a replica, and SIGTERM stops everything", { tags: ["long"] }, async () => {
  const command = startCommand(["--dir", "box", "--empty", "--replicas", "2", "--runtime", "node"]);
  const file = join(command.home, "box/sandbox.json");
  await waitUntil(() => existsSync(file), { signal: command.ended.signal, timeout: 600_000 });
  const { kubeconfig, caFile, admission, catalog, env, pids } = JSON.parse(readFileSync(file, "utf8"));
  const ca = readFileSync(caFile);
  expect(env).toMatchObject({
    KUBECONFIG: kubeconfig,
    CLASSGATE_NATS_URL: expect.stringMatching(/^tls:\/\/127\.0\.0\.1:/),
  });
  expect(admission).toHaveLength(2);
  expect(pids).toMatchObject({
    nats: [expect.any(Number)],
    watcher: [expect.any(Number)],
    "policy-cache": [expect.any(Number)],
  });

  for (const url of admission) {
    const { text } = await sendHttpRequest(`${url}/validate`, {
      method: "POST",
      ca,
      body: JSON.stringify(buildPodReview("default")),
    });
    expect(JSON.parse(text).response.allowed).toBe(true);
  }
  expect((await sendHttpRequest(`${catalog}/apis`, { ca })).status).toBe(401);

  const programs = await findPrograms(["kubectl"]);
  const runKubectl = (...args) => run(programs.kubectl, [...args, "--cache-dir", join(command.home, "kube")], { env });
  expect((await runKubectl("get", "tenants", "-o", "name")).stdout).toBe("");
  process.kill(pids.admission[0], "SIGKILL");
  await waitForOutput(command, "admission-0 ended (SIGKILL)");
  await runKubectl("create", "-f", join(getPackageRoot(), "deploy/examples/tenants"));

  command.child.kill("SIGTERM");
  expect(await command.exit).toBe(0);
  expect(Object.values(pids).flat().filter(isAlive)).toEqual([]);
  expect(existsSync(file)).toBe(false);
  expect(existsSync(join(command.home, "users-kubeconfig"))).toBe(false);
});

test("presets can be combined, and under compact sandbox.json lists the one process as admission", {
  tags: ["long"],
}, async () => {
  const command = startCommand([
    "--dir",
    "box",
    ...["compact", "observe", "beside-capsule"].map((name) => `--preset=${name}`),
  ]);
  await waitForOutput(command, "Press Ctrl-C");
  expect(command.output).toContain("asked for platinum, and was admitted:");
  const { admission, catalog, env, pids } = JSON.parse(readFileSync(join(command.home, "box/sandbox.json"), "utf8"));
  expect([admission.length, catalog, Object.keys(env)]).toEqual([1, undefined, ["KUBECONFIG"]]);
  expect(Object.keys(pids)).toEqual([
    "etcd",
    "kube-apiserver",
    "kube-controller-manager",
    "kube-scheduler",
    "admission",
  ]);
  const readEvents = () => readFileSync(join(command.home, "box/logs/admission-0.out"), "utf8");
  await waitUntil(() => expect(readEvents()).toContain('"platinum"'));
});

test("with only Node, npm start shows the same over HTTPS, and SIGKILL leaves no sandbox.json", async () => {
  const dir = mkdtempSync(join(tmpdir(), "classgate only node-"));
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const command = startCommand(["--dir", dir], { bare: true });
  await waitForOutput(command, "Press Ctrl-C");
  expect(command.output).toMatch(/needs etcd .*install micromamba.*\n.*needs nats-server/);
  expect(command.output).toContain("priorityClassName: tier-silver, priority: 1000");
  expect(command.output).toContain('PriorityClass "platinum" is not allowed for tenant "oil"');
  const pasted = await run("sh", ["-c", /^ {2}curl .*/m.exec(command.output)[0]], { env: { PATH: process.env.PATH } });
  expect(JSON.parse(pasted.stdout).response).toMatchObject({ allowed: false, status: { code: 403 } });

  const { pids } = JSON.parse(readFileSync(join(dir, "sandbox.json"), "utf8"));
  process.kill(Number(readFileSync(join(dir, "sandbox.pid"), "utf8")), "SIGKILL");
  await waitUntil(() => !existsSync(join(dir, "sandbox.json")) && !isAlive(pids.admission[0]));
});

test("with only Node, a flag that needs a cluster is a failure that says what to install", async () => {
  const command = startCommand(["--preset", "observe"], { bare: true });
  expect(await command.exit).toBe(2);
  expect(command.output).toContain("install micromamba");
});

test("SIGINT during the start stops what has started", async () => {
  const command = startCommand([]);
  const signal = command.ended.signal;
  await waitUntil(() => listProcessesIn(command.home).some((line) => line.includes("kube-apiserver")), {
    signal,
    interval: 200,
  });
  command.child.kill("SIGINT");
  expect(await command.exit).toBe(0);
  expect(listProcessesIn(command.home)).toEqual([]);
  expect(readdirSync(command.home)).toEqual([]);
});

test.each([
  [["--replicas", "0"], "a whole number from 1"],
  [["--runtime", "bun"], "deno, node"],
  [["--preset", "tiny"], 'no preset "tiny". The presets are beside-capsule, '],
  [["--preset", "../values"], 'no preset "../values"'],
  [["--set", "global.observe"], 'key "observe" has no value'],
  [["--set", "global.observe=perhaps"], "observe"],
  [["--set", "global.obsrve=true"], "obsrve"],
  [["--kubernetes", "1.29"], "from 1.30 on"],
  [["--dir", "a,b"], "cannot have a comma"],
])("%j is rejected with the reason", async (args, reason) => {
  const command = startCommand(args);
  expect(await command.exit).toBe(2);
  expect(command.output).toContain(reason);
  expect(readdirSync(command.home)).toEqual([]);
});
