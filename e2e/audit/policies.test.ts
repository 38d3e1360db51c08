import { eventTypes } from "@classgate/audit-events";
import { describe, expect, test } from "vitest";
import { cliPath, goldAndSilver, readStoredEvents, runNode } from "../harness/audit.ts";
import { dryRun } from "../harness/expectations.ts";
import {
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildTenant,
  expectSuccess,
  type Json,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";
import { useAuditSandbox } from "./sandbox.ts";

const parseTableRows = ({ stdout }: { stdout: string }): string[][] =>
  stdout
    .trimEnd()
    .split("\n")
    .slice(1)
    .map((line) => line.split(/ {3,}/));

describe("events about policies", () => {
  const context = useAuditSandbox("deno");

  test("with no Tenant, events name the policy and the grant, and reports and history follow its expiry", {
    tags: ["long"],
  }, async () => {
    const { sandbox, bus } = context;
    const { api } = sandbox;
    const events = (...args: string[]) => runNode([cliPath, "events", ...args], sandbox.env);
    const namespaceSelector = { matchLabels: { tier: "lab" } };
    const grant = (ms: number) =>
      buildClassGrant("launch", {
        namespaces: ["lab"],
        priorityClasses: ["platinum"],
        reason: "Launch week",
        expires: new Date(Date.now() + ms).toISOString(),
      });
    await expectSuccess(api.create(buildNamespace("lab", undefined, { tier: "lab" })));
    await expectSuccess(api.create(buildClassPolicy("floor", { namespaceSelector, ...goldAndSilver })));
    const trial = { denied: ["platinum"], enforcement: "audit" };
    await expectSuccess(
      api.create(buildClassPolicy("trial", { namespaceSelector, weight: 1, priorityClasses: trial })),
    );
    await waitForCacheSync(sandbox, "classpolicies", "trial", Boolean);
    const platinum = buildPod("lab", { priorityClassName: "platinum" }, "big");
    await waitForRoutes(sandbox);

    expect((await api.create(platinum)).status).toBe(403);
    await expectSuccess(api.create(buildPod("lab", {}, "plain")));
    const { spec } = await expectSuccess(api.create(grant(30 * 86_400_000)));
    await expectSuccess(api.create(platinum));
    const decisions = await waitUntil(async () => {
      const all = (await readStoredEvents(bus, { category: "decision" })).filter(
        ({ data }) => data.object.namespace === "lab",
      );
      return all.length >= 3 && all.map(({ data }) => data);
    });
    expect(decisions).toMatchObject([
      {
        tenant: null,
        outcome: "refused",
        policy: "floor",
        also: [{ policy: "trial", rule: "denied", enforced: false }],
      },
      { tenant: null, outcome: "defaulted", policy: "floor", applied: "silver" },
      { tenant: null, outcome: "allowed", rule: "grant", grant: { name: "launch", expires: spec.expires } },
    ]);

    const getDependentCount = async () => {
      const scrapes = await Promise.all(sandbox.listReplicas("audit").map((replica) => replica.scrapeMetrics()));
      return Math.max(
        ...scrapes.map((each) => each.getValue("classgate_expiring_grant_workloads", { grant: "launch" })),
      );
    };
    const listReports = async () => (await expectSuccess(api.list("openreports.io/v1alpha1", "Report", "lab"))).items;
    await expectSuccess(api.patch(grant(0), { spec: grant(86_400_000).spec }));
    await waitUntil(async () => (await getDependentCount()) === 1, { interval: 200 });
    expect(await listReports()).toEqual([]);

    const { expires } = (await expectSuccess(api.patch(grant(0), { spec: grant(4000).spec }))).spec;
    const [report] = await waitUntil(async () => (await listReports()).length > 0 && listReports(), { interval: 200 });
    expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(expires));
    expect(report.results).toMatchObject([
      { policy: "trial", result: "warn", properties: { origin: "ClassPolicy", workload: "Pod/big" } },
      { policy: "floor", result: "fail", properties: { origin: "ClassPolicy", workload: "Pod/big" } },
    ]);
    expect(await getDependentCount()).toBe(0);

    const queryPolicyAt = (ms: number) =>
      events("--policy-at", new Date(Date.parse(expires) + ms).toISOString(), "-n", "lab");
    const [before, after, uses] = await Promise.all([
      queryPolicyAt(-1),
      queryPolicyAt(0),
      events("-n", "lab", "--class", "platinum"),
    ]);
    expect([before, after].map((output) => parseTableRows(output)[0])).toEqual([
      ["-", "PriorityClass", "deny", "gold, platinum, silver (default)", "lab"],
      ["-", "PriorityClass", "deny", "gold, silver (default)", "lab"],
    ]);
    const shown = parseTableRows(uses).map(([, , event, object, , detail]) => [event, object, detail]);
    expect(shown).toEqual(
      expect.arrayContaining([
        [
          "refused",
          "lab/pod/big",
          'PriorityClass "platinum" (notListed of ClassPolicy "floor"; denied of ClassPolicy "trial", not enforced)',
        ],
        ["added", "classpolicies/trial", "generation 1, rules for priorityclasses"],
        ["added", "classgrants/launch", `generation 1, grants "platinum" until ${spec.expires}`],
        ["allowed", "lab/pod/big", `PriorityClass "platinum" (ClassGrant "launch" until ${spec.expires})`],
      ]),
    );
    expect(shown).toHaveLength(6);
  });

  test("a change names who made it, and never one whose edit was denied or a dry run", async () => {
    const { sandbox, bus, receiver } = context;
    const [ann, bob, eve] = ["ann", "bob", "eve"].map((name) => sandbox.api.as(name, ["system:masters"]));
    const objects = [
      buildTenant("signed", { priorityClasses: { allowed: ["gold"] } }),
      buildClassPolicy("signed", { namespaceSelector: { matchLabels: { a: "b" } }, priorityClasses: {} }),
      buildClassGrant("signed", { namespaces: ["none"], priorityClasses: ["gold"], reason: "A test" }),
    ];
    const allow = (object: Json, name: string) => ({
      spec: { priorityClasses: object.kind === "ClassGrant" ? [name] : { allowed: [name] } },
    });
    // It fails on the receiver's plain HTTP, and so denies eve's edits after Classgate has admitted them.
    await expectSuccess(
      sandbox.api.create({
        apiVersion: "admissionregistration.k8s.io/v1",
        kind: "ValidatingWebhookConfiguration",
        metadata: { name: "not-eve" },
        webhooks: [
          {
            name: "not-eve.example.com",
            admissionReviewVersions: ["v1"],
            sideEffects: "None",
            clientConfig: { url: receiver.url.replace("http:", "https:") },
            rules: [{ apiGroups: ["*"], apiVersions: ["*"], resources: ["*"], operations: ["*"] }],
            matchConditions: [{ name: "eve", expression: "request.userInfo.username == 'eve'" }],
          },
        ],
      }),
    );
    await waitUntil(async () => (await eve.create(buildNamespace("probe"), dryRun)).status === 500);

    const getChangeAuthors = async (count: number) => {
      const all = (await readStoredEvents(bus, { category: "policy" })).filter(
        ({ type, data }) => [eventTypes.change, eventTypes.changeV2].includes(type) && data.name === "signed",
      );
      return all.length >= count * objects.length && all.map(({ data }) => data.user);
    };
    const steps = [
      async (object: Json) => {
        expect((await eve.create(object)).status).toBe(500);
        await expectSuccess(ann.create(object));
      },
      async (object: Json) => {
        await expectSuccess(ann.patch(object, allow(object, "silver"), dryRun));
        expect((await ann.patch(object, { spec: { priorityClasses: 5 } })).status).toBe(422);
        expect((await eve.patch(object, allow(object, "platinum"))).status).toBe(500);
        await expectSuccess(bob.patch(object, allow(object, "silver")));
      },
      async (object: Json) => {
        expect((await eve.patch(object, allow(object, "gold"))).status).toBe(500);
        await expectSuccess(bob.patch(object, allow(object, "gold")));
      },
      (object: Json) => expectSuccess(ann.delete(object)),
    ];
    for (const [index, step] of steps.entries()) {
      await Promise.all(objects.map(step));
      await waitUntil(() => getChangeAuthors(index + 1));
    }
    const users = await getChangeAuthors(steps.length);
    expect(users).toEqual(["ann", "bob", null, "ann"].flatMap((user) => [user, user, user]));

    const events = (user: string) => runNode([cliPath, "events", "--user", user], sandbox.env);
    const [annOutput, eveOutput] = await Promise.all([events("ann"), events("eve")]);
    expect(
      parseTableRows(annOutput)
        .map(([, , event, object, user]) => `${event} ${object} ${user}`)
        .sort(),
    ).toEqual(
      ["added", "removed"].flatMap((event) =>
        ["classgrants", "classpolicies", "tenants"].map((it) => `${event} ${it}/signed ann`),
      ),
    );
    expect(eveOutput).toEqual({ code: 0, stdout: "", stderr: "No events found.\n" });
  });
});
