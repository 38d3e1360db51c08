import { eventTypes } from "@classgate/audit-events";
import { subscribe } from "@classgate/audit-reader";
import { expect, test } from "vitest";
import {
  addTenant,
  cliPath,
  parseStdoutEvents,
  readStoredEvents,
  runNode,
  waitForStoredEvents,
} from "../harness/audit.ts";
import {
  buildNamespace,
  buildPod,
  buildTenant,
  expectSuccess,
  tenantLabel,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { describeEachRuntime } from "../harness/suites.ts";
import { useAuditSandbox } from "./sandbox.ts";

describeEachRuntime("the audit stream", (runtime) => {
  const context = useAuditSandbox(runtime);

  test("a denial, a default and a warning are each one event, and a dry run or plain admission none", async () => {
    const { sandbox, bus } = context;
    const { api } = sandbox;
    const name = await addTenant(sandbox, "tar.example");
    const secret = { containers: [{ name: "app", image: "example.com/app", args: ["hunter2"] }] };
    const deniedPod = buildPod(name, { ...secret, priorityClassName: "platinum" }, "greedy");
    expect((await api.create(deniedPod, { query: { dryRun: "All" } })).status).toBe(403);
    await expectSuccess(api.create(buildPod(name, { priorityClassName: "gold" })));
    const denial = await api.create(deniedPod);
    await expectSuccess(api.create(buildPod(name, secret, "plain")));
    await expectSuccess(api.patch(buildTenant("tar.example"), { spec: { priorityClasses: { enforcement: "warn" } } }));
    await expectSuccess(api.create(deniedPod));

    const events = await waitForStoredEvents(bus, 3, { tenant: "tar.example", category: "decision" });
    expect(events.map(({ data }) => [data.outcome, data.requested, data.applied, data.tenantGeneration])).toEqual([
      ["refused", "platinum", null, 1],
      ["defaulted", null, "silver", 1],
      ["violation", "platinum", null, 2],
    ]);
    expect(events[0]).toEqual({
      specversion: "1.0",
      cluster: "eu-1",
      id: expect.stringMatching(/^[\w-]+-\d+$/),
      source: "/classgate/admission",
      type: "dev.classgate.decision.v1",
      time: expect.stringMatching(/^\d{4}-.*Z$/),
      data: {
        requestUid: expect.stringMatching(/^[\w-]{36}$/),
        operation: "CREATE",
        user: expect.stringMatching(/admin/),
        object: {
          apiVersion: "v1",
          kind: "Pod",
          namespace: name,
          name: "greedy",
          generateName: null,
          controller: null,
        },
        tenant: "tar.example",
        tenantGeneration: 1,
        outcome: "refused",
        enforced: true,
        classKind: "PriorityClass",
        field: "spec.priorityClassName",
        requested: "platinum",
        applied: null,
        rule: "notListed",
        message: denial.body.message.split("denied the request: ")[1],
        caller: { address: "127.0.0.1", verified: false },
      },
    });
    expect(JSON.stringify(events)).not.toContain("hunter2");
    expect(await readStoredEvents(bus, { tenant: "tar.example", outcome: "defaulted" })).toEqual([events[1]]);
    expect(await readStoredEvents(bus, { tenant: "tar" })).toEqual([]);
    await waitUntil(() =>
      expect(parseStdoutEvents(sandbox.listReplicas("audit"))).toEqual(expect.arrayContaining(events)),
    );
  });

  test("a denial for a missing Tenant is recorded under the name on the namespace", async () => {
    const { sandbox, bus } = context;
    await expectSuccess(sandbox.api.create(buildNamespace("haunted", "a..b")));
    await waitUntil(async () => (await sandbox.api.create(buildPod("haunted"))).status === 403);
    const [{ data }] = await waitForStoredEvents(bus, 1, { tenant: "a..b", outcome: "refused" });
    expect(data).toMatchObject({ tenant: "a..b", tenantGeneration: null, rule: "tenantMissing" });
  });

  test("the history says who could use gold at a time, across a failover of the cache", async () => {
    const { sandbox, bus } = context;
    const { api } = sandbox;
    const policyAt = async (time: Date, name: string) => {
      const args = ["events", "--policy-at", time.toISOString(), "--tenant", name, "-o", "json"];
      const { stdout, stderr } = await runNode([cliPath, ...args], sandbox.env);
      expect(stderr).toBe("");
      const { namespaces, classes } = JSON.parse(stdout);
      return { namespaces, allowed: classes[0].allowed };
    };
    await addTenant(sandbox, "coal");
    await expectSuccess(api.create(buildNamespace("coal-exempt", "coal", { "classgate.dev/exempt": "" })));
    await addTenant(sandbox, "wind");
    const before = new Date();
    await expectSuccess(api.patch(buildNamespace("coal"), { metadata: { labels: { [tenantLabel]: "wind" } } }));
    const move = (await waitForStoredEvents(bus, 4, { tenant: "coal", category: "policy" }))[3];
    expect(move.data).toMatchObject({ name: "coal", previous: { tenant: "coal" }, current: { tenant: "wind" } });
    expect((await waitForStoredEvents(bus, 3, { tenant: "wind", category: "policy" }))[2].data).toEqual(move.data);

    await sandbox.getReplica("policy-cache").stop();
    await expectSuccess(api.patch(buildTenant("coal"), { spec: { priorityClasses: { allowed: ["platinum"] } } }));
    const since = new Date();
    await sandbox.getReplica("policy-cache").start();
    await waitForCacheSync(sandbox, "tenants", "coal", (entry) => entry?.generation === 2);
    await waitUntil(async () =>
      (await readStoredEvents(bus, { since })).some(({ type }) => type === eventTypes.baselineEnd),
    );

    expect(
      await Promise.all([policyAt(before, "coal"), policyAt(new Date(), "coal"), policyAt(new Date(), "wind")]),
    ).toEqual([
      { namespaces: ["coal"], allowed: ["gold", "silver"] },
      { namespaces: [], allowed: ["platinum", "silver"] },
      { namespaces: ["coal", "wind"], allowed: ["gold", "silver"] },
    ]);
    const early = await runNode([cliPath, "events", "--policy-at", "2020-03-03"], sandbox.env);
    expect(early).toMatchObject({ code: 2, stderr: expect.stringContaining("no complete baseline from before 2020") });
  });

  test("a durable resumes at the event that its loop did not finish", { tags: ["long"] }, async () => {
    const { sandbox, bus } = context;
    const name = await addTenant(sandbox, "tide");
    for (const each of ["a", "b", "c"]) await expectSuccess(sandbox.api.create(buildPod(name, {}, each)));
    const options = { tenant: "tide", outcome: "defaulted", durable: "tide-reader" } as const;
    const events = await waitForStoredEvents(bus, 3, { ...options, durable: undefined });
    for await (const event of subscribe(bus, options)) if (event.id === events[1].id) break;
    const rest = await readStoredEvents(bus, options);
    expect(rest.map(({ data }) => data.object.name).sort()).toEqual(["b", "c"]);
    expect(await readStoredEvents(bus, options)).toEqual([]);

    await expect(readStoredEvents(bus, { ...options, tenant: "oil" })).rejects.toThrow(
      /reads .*tide.*choose another name/,
    );
    await expect(readStoredEvents(bus, { durable: "a.b" })).rejects.toThrow(/durable must be/);
    await expect(subscribe(bus, { durable: "sink-stdout" }).next()).rejects.toThrow(/Permissions Violation/i);
  });
});
