/** @module-tag long */
import { quotaLimits } from "@classgate/policy";
import { getLedgerName, LEDGERS_PATH } from "@classgate/quota";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import {
  buildClassPolicy,
  buildNamespace,
  expectSuccess,
  type Json,
  Metrics,
  pipeline,
  type Replica,
  type Sandbox,
  waitUntil,
} from "../harness/mod.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";
import {
  applyQuota,
  buildSizedPod,
  CASE_LABEL,
  createNamespace,
  expectDenied,
  getLedger,
  startQuotaSandbox,
  waitForUsage,
} from "./fixture.ts";

let sandbox: Sandbox;

const createSpec = (count: number) => ({ priorityClasses: [{ names: ["gold"], hard: { count } }] });

describe("with separate services", () => {
  beforeAll(async () => {
    sandbox = await startQuotaSandbox({ services: [...pipeline, "routes", "quota"], proxy: ["quota", "watcher"] });
  });
  afterAll(() => sandbox?.stop());

  test("counts a pod once if the controller sees it before its reservation", async () => {
    const { api } = sandbox;
    const namespace = await createNamespace(api, "lagging", "shop");
    const quota = await applyQuota(sandbox, "lagging", createSpec(2));
    const proxy = sandbox.getProxy("quota");
    proxy.hangOn = /classquotaledgers\?.*watch=/;
    const relisted = proxy.holdNextRead(/classquotaledgers\?/);
    proxy.dropWatches();
    (await relisted)();
    try {
      await expectSuccess(api.create(buildSizedPod(namespace, "gold")));
      await waitUntil(async () =>
        expect(Object.values((await getLedger(api, quota, "shop")).used)).toEqual([{ count: "1" }]),
      );
      await expectSuccess(api.create(buildSizedPod(namespace, "gold")));
      await expectDenied(api, buildSizedPod(namespace, "gold"), "requested 1, used 2, limit 2");
    } finally {
      proxy.hangOn = undefined;
      await sandbox.getReplica("quota").restart();
    }
  });

  test("limits a namespace whose new label has not reached admission", async () => {
    const { api } = sandbox;
    await createNamespace(api, "labelled", "shop");
    await applyQuota(sandbox, "labelled", createSpec(0));
    const name = await createNamespace(api, "unlabelled", "shop");
    // The rules govern it, so only the call from the quota's entry shows that admission's cache is stale.
    const namespaceSelector = { matchLabels: { "kubernetes.io/metadata.name": name } };
    await expectSuccess(
      api.create(buildClassPolicy(name, { namespaceSelector, priorityClasses: { allowed: ["gold"] } })),
    );
    await waitForRoutes(sandbox);
    const proxy = sandbox.getProxy("watcher");
    proxy.silenceWatches();
    try {
      await expectSuccess(api.patch(buildNamespace(name), { metadata: { labels: { [CASE_LABEL]: "labelled" } } }));
      await sandbox.waitForAdmissionConfig();
      await expectDenied(api, buildSizedPod(name, "gold"), "requested 1, used 0, limit 0");
    } finally {
      proxy.dropWatches();
    }
  });

  test("while the controller is down, counted groups keep their limits and failurePolicy decides for others", async () => {
    const { api } = sandbox;
    const [known, full] = [await createNamespace(api, "strict", "shop"), await createNamespace(api, "strict", "full")];
    const strict = await applyQuota(sandbox, "strict", createSpec(2));
    const lenient = await applyQuota(sandbox, "lenient", { ...createSpec(0), failurePolicy: "Ignore" });
    await sandbox.getReplica("quota").stop();

    for (const _ of [1, 2]) await expectSuccess(api.create(buildSizedPod(known, "gold")));
    await expectDenied(api, buildSizedPod(known, "gold"), "requested 1, used 2, limit 2");
    await expectDenied(
      api,
      buildSizedPod(await createNamespace(api, "strict", "new"), "gold"),
      "has not counted this group",
      503,
    );
    const { status, warnings } = await api.create(buildSizedPod(await createNamespace(api, "lenient", "new"), "gold"));
    expect([status, warnings]).toEqual([201, [expect.stringContaining("admitted without that check")]]);

    const reservation = { consumer: "pods", namespace: full, name: "absent", charges: {}, reviewCount: 1 };
    const entries = Array.from({ length: quotaLimits.reservations }, (_, index) => [
      index,
      { ...reservation, uid: `${index}`, reviewId: `${index}` },
    ]);
    const path = `${LEDGERS_PATH}/${getLedgerName(strict.metadata, "full")}`;
    await expectSuccess(
      api.request(
        "PATCH",
        path,
        { spec: { reservations: Object.fromEntries(entries) } },
        "application/merge-patch+json",
      ),
    );
    await expectDenied(api, buildSizedPod(full, "gold"), "1000 objects of this group wait", 503);

    await sandbox.getReplica("quota").start();
    await waitForUsage(api, strict, "shop", { count: "2" });
    await waitForUsage(api, lenient, "new", { count: "1" });
    await waitForUsage(api, strict, "full", { count: "0" });
  });

  test("a frozen leader that resumes does not undo its successor's count", async () => {
    const { api } = sandbox;
    const namespace = await createNamespace(api, "frozen", "shop");
    const quota = await applyQuota(sandbox, "frozen", createSpec(2));
    const [leader, successor] = [sandbox.getReplica("quota"), await sandbox.addReplica("quota")];
    const isLeader = async (replica: Replica) => (await replica.scrapeMetrics()).getValue("classgate_leader") === 1;
    leader.freeze();
    for (const _ of [1, 2]) await expectSuccess(api.create(buildSizedPod(namespace, "gold")));
    await waitUntil(() => isLeader(successor));
    await waitForUsage(api, quota, "shop", { count: "2" });
    const ledger = await getLedger(api, quota, "shop");
    leader.resume();
    await waitUntil(async () => !(await isLeader(leader)));
    expect(await getLedger(api, quota, "shop")).toEqual(ledger);
  });

  test("a leader that finds another's write lists everything again before it overwrites that", async () => {
    const { api } = sandbox;
    await createNamespace(api, "fenced", "shop");
    const quota = await applyQuota(sandbox, "fenced", createSpec(2));
    const name = getLedgerName(quota.metadata, "shop");
    const used = { [Object.keys((await getLedger(api, quota, "shop")).used)[0] as string]: { count: "2" } };
    const patch = { spec: { used, fencingToken: "other" } };
    await expectSuccess(api.request("PATCH", `${LEDGERS_PATH}/${name}`, patch, "application/merge-patch+json"));
    await waitForUsage(api, quota, "shop", { count: "0" });
    const logs = sandbox.listReplicas("quota").map((replica) => replica.readLogs());
    expect(logs.join()).toContain(`another leader has written the ledger ${name}`);
  });

  test("keeps counting a namespace whose labels are over the limit, and admits nothing there", async () => {
    const { api } = sandbox;
    const [name, other] = [await createNamespace(api, "labels", "shop"), await createNamespace(api, "labels", "shop")];
    const quota = await applyQuota(sandbox, "labels", createSpec(2));
    await expectSuccess(api.create(buildSizedPod(name, "gold")));
    const labels = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`key-${index}`, "v".repeat(63)]));
    await expectSuccess(
      api.patch({ apiVersion: "v1", kind: "Namespace", metadata: { name } }, { metadata: { labels } }),
    );
    await waitUntil(
      async () => (await api.create(buildSizedPod(name, "gold"), { query: { dryRun: "All" } })).status === 403,
    );
    await expectDenied(api, buildSizedPod(name, "gold"), "KiB of labels");
    await expectSuccess(api.create(buildSizedPod(other, "gold")));
    await waitForUsage(api, quota, "shop", { count: "2" });
  });

  test("enforces a quota in a new namespace while NATS is down", async () => {
    const { api } = sandbox;
    await applyQuota(sandbox, "no-bus", createSpec(1));
    await sandbox.getReplica("nats").kill();
    await waitUntil(
      async () => (await sandbox.getReplica("admission").scrapeMetrics()).getValue("classgate_policy_failover") === 1,
    );
    const namespace = await createNamespace(api, "no-bus", "shop");
    await expectSuccess(api.create(buildSizedPod(namespace, "gold")));
    await expectDenied(api, buildSizedPod(namespace, "gold"), "requested 1, used 1, limit 1");
  });
});

describe("under compact", () => {
  beforeAll(async () => {
    sandbox = await startQuotaSandbox({ presets: ["compact"], services: ["admission"] });
  });
  afterAll(() => sandbox?.stop());

  test("watches pods only while a ClassQuota exists", async () => {
    const { api } = sandbox;
    const countPodWatches = async (): Promise<number> =>
      new Metrics(await expectSuccess(api.request("GET", "/metrics"))).getValue("apiserver_longrunning_requests", {
        resource: "pods",
        verb: "WATCH",
      });
    await waitUntil(
      async () =>
        (await sandbox.getReplica("admission").scrapeMetrics()).getValue("classgate_leader", { component: "quota" }) ===
        1,
    );
    const namespace = await createNamespace(api, "compact", "shop");
    const idleCount = await countPodWatches();
    const quota: Json = await applyQuota(sandbox, "compact", createSpec(1));
    expect(await countPodWatches()).toBe(idleCount + 1);
    await expectSuccess(api.create(buildSizedPod(namespace, "gold")));
    await expectDenied(api, buildSizedPod(namespace, "gold"), "requested 1, used 1, limit 1");

    await expectSuccess(api.delete(quota));
    await waitUntil(async () => (await countPodWatches()) === idleCount);
    await applyQuota(sandbox, "compact", createSpec(2));
    await expectSuccess(api.create(buildSizedPod(namespace, "gold")));
    await expectDenied(api, buildSizedPod(namespace, "gold"), "requested 1, used 2, limit 2");
  });

  test("records a denial and an overflow as audit events", async () => {
    const { api } = sandbox;
    const namespace = await createNamespace(api, "events", "shop");
    const items = [
      { names: ["gold"], hard: { count: 0 }, overflowClass: "silver" },
      { names: ["bronze"], hard: { count: 0 } },
    ];
    await applyQuota(sandbox, "events", { priorityClasses: items });
    await expectSuccess(api.create(buildSizedPod(namespace, "gold")));
    await expectDenied(api, buildSizedPod(namespace, "bronze"), "limit 0");
    const quota = { name: "events", group: "shop" };
    await waitUntil(() => {
      const lines = sandbox
        .getReplica("admission")
        .readOutput()
        .split("\n")
        .filter((line) => line.includes(namespace));
      expect(lines.map((line) => JSON.parse(line).data)).toMatchObject([
        { outcome: "defaulted", rule: "quotaOverflow", requested: "gold", applied: "silver", quota },
        { outcome: "refused", rule: "quota", classKind: "PriorityClass", requested: "bronze", quota },
      ]);
    });
  });

  test("in observe mode, counts a pod over the limit and neither denies nor changes it", async () => {
    const { api } = sandbox;
    await sandbox.setValues({ global: { observe: true } });
    const namespace = await createNamespace(api, "observed", "shop");
    const priorityClasses = [{ names: ["gold"], hard: { count: 0 }, overflowClass: "silver" }];
    const quota = await applyQuota(sandbox, "observed", { priorityClasses });
    const { body, warnings } = await api.create(buildSizedPod(namespace, "gold"));
    expect(body.spec.priorityClassName).toBe("gold");
    expect(warnings).toEqual([expect.stringContaining("requested 1, used 0, limit 0")]);
    await waitForUsage(api, quota, "shop", { count: "1" });
    await sandbox.getReplica("admission").kill();
    await expectSuccess(api.create(buildSizedPod(namespace, "gold")));
  });
});
