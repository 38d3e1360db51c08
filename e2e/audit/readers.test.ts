import { spawn } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { addTenant, cliPath, runNode, waitForStoredEvents } from "../harness/audit.ts";
import { buildPod, expectSuccess, getDenoPath, getPackageRoot, ReviewClient, waitUntil } from "../harness/mod.ts";
import { describeEachRuntime } from "../harness/suites.ts";
import { useAuditSandbox } from "./sandbox.ts";

/** Starts a program that runs until the test ends, and returns a getter for its output. */
function spawnForTest(command: string, args: string[], env: Record<string, string>, cwd?: string) {
  const child = spawn(command, args, { env, cwd, stdio: ["ignore", "pipe", "pipe"] });
  onTestFinished(() => void child.kill("SIGKILL"));
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  return () => output;
}

describeEachRuntime("readers", (runtime) => {
  const context = useAuditSandbox(runtime);

  test("classgate events filters, prints a table or JSON lines, and exits", async () => {
    const { sandbox, bus } = context;
    const name = await addTenant(sandbox, "solar");
    // Another service publishes the history, so only this wait orders it before the decisions.
    await waitForStoredEvents(bus, 2, { tenant: "solar" });
    const client = new ReviewClient(sandbox);
    await client.validatePod(name, "platinum", { name: "greedy", userInfo: { username: "eve\u001b[2J\u009b\n" } });
    await client.defaultPod(name);
    client.close();
    const all = await waitForStoredEvents(bus, 4, { tenant: "solar" });
    const events = (...args: string[]) => runNode([cliPath, "events", "--tenant", "solar", ...args], sandbox.env);
    const [table, json, refused, none, invalid] = await Promise.all([
      events(),
      events("-o", "json", "--since", "1h30m"),
      events("-o", "json", "--outcome", "refused"),
      events("--since", "2100-01-01"),
      events("--since", "yesterday"),
    ]);

    expect(table.stdout.split("\n").map((line) => line.split(/ {3,}/).slice(1))).toEqual([
      ["GROUP", "EVENT", "OBJECT", "USER", "DETAIL"],
      ["solar", "added", "tenants/solar", expect.stringMatching(/admin/), "generation 1, rules for priorityclasses"],
      ["solar", "added", "namespaces/solar", "-", 'belongs to tenant "solar"'],
      ["solar", "refused", "solar/pod/greedy", "eve\\u001b[2J\\u009b\\u000a", 'PriorityClass "platinum" (notListed)'],
      ["solar", "defaulted", expect.stringMatching(/^solar\/pod\//), "alice", 'PriorityClass "silver" (default)'],
      [],
    ]);
    expect(json.stdout).not.toContain("\u009b");
    expect(
      json.stdout
        .trimEnd()
        .split("\n")
        .map((line) => JSON.parse(line)),
    ).toEqual(all);
    expect(JSON.parse(refused.stdout)).toEqual(all[2]);
    expect([table.code, json.code, refused.code]).toEqual([0, 0, 0]);
    expect(none).toEqual({ code: 0, stdout: "", stderr: "No events found.\n" });
    expect(invalid).toMatchObject({
      code: 2,
      stderr: expect.stringMatching(/^error: --since must be .*"yesterday"\n$/),
    });
  });

  test("the manual's subscriber, and events --follow, resume after NATS restarts", async () => {
    const { sandbox } = context;
    const name = await addTenant(sandbox, "oil");
    const manual = readFileSync(join(getPackageRoot(), "docs/audit.md"), "utf8");
    const project = join(sandbox.dir, "subscriber");
    mkdirSync(join(project, "node_modules"), { recursive: true });
    symlinkSync(getPackageRoot(), join(project, "node_modules/classgate"));
    writeFileSync(join(project, "package.json"), '{ "type": "module", "dependencies": { "classgate": "*" } }');
    writeFileSync(join(project, "main.ts"), /```ts\n(.*?)```/s.exec(manual)?.[1] ?? "");
    const env = { ...sandbox.env, DENO_DIR: join(project, "cache"), DENO_NO_UPDATE_CHECK: "1" };
    const subscriber = spawnForTest(getDenoPath(), ["run", "-A", "--no-remote", "main.ts"], env, project);
    const cli = spawnForTest(process.execPath, [cliPath, "events", "--follow", "--tenant", "oil"], env);

    for (const each of ["first", "second"]) {
      await expectSuccess(sandbox.api.create(buildPod(name)));
      expect((await sandbox.api.create(buildPod(name, { priorityClassName: "platinum" }, each))).status).toBe(403);
      await waitUntil(() => expect(subscriber()).toContain(`oil/${each} platinum`));
      await waitUntil(() => expect(cli()).toContain(`oil/pod/${each}`));
      if (each === "first") await sandbox.getReplica("nats").restart();
    }
    expect(subscriber()).not.toContain("silver");
    expect(cli().match(/oil\/pod\/first/g)).toHaveLength(1);
  });
});
