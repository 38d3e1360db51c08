// The sources of a replica's policy, and the informer's behaviour over its size limits or without a response.

import { KubeClient } from "@classgate/kube";
import { loadPolicy } from "@classgate/policy-source";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import {
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPodReview,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  getCacheEntry,
  type Json,
  type Replica,
  ReviewClient,
  type Sandbox,
  sendHttpRequest,
  startTestSandbox,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { describeEachRuntime } from "../harness/suites.ts";

const buildAllowSpec = (...allowed: string[]) => ({ priorityClasses: { allowed } });
const getMetric = async (replica: Replica, name: string, labels = {}) =>
  (await replica.scrapeMetrics()).getValue(name, labels);
const waitForFailoverState = (replica: Replica, expected: boolean) =>
  waitUntil(async () => (await getMetric(replica, "classgate_policy_failover")) === Number(expected), {
    timeout: 60_000,
  });

describeEachRuntime("policy sources", (runtime) => {
  let sandbox: Sandbox;
  let client: ReviewClient;
  const getReviewCode = async (namespaceName: string, name: string, reviewClient = client) =>
    (await reviewClient.validatePod(namespaceName, name)).code;

  beforeAll(async () => {
    sandbox = await startTestSandbox({ runtime, proxy: ["watcher", "admission"] });
    client = new ReviewClient(sandbox);
    const spec = { ...buildAllowSpec("gold", "silver"), runtimeClasses: { allowed: ["sandboxed"] } };
    for (const object of [
      buildPriorityClass("gold"),
      buildPriorityClass("silver"),
      buildTenant("oil", spec),
      buildNamespace("oil", "oil"),
    ]) {
      await expectSuccess(sandbox.api.create(object));
    }
  });
  afterAll(async () => {
    client?.close();
    await sandbox?.stop();
  });

  test("a grant and a policy's change apply to the next review, before any watch delivers them", async () => {
    const requestCount = sandbox.getProxy("admission").requests.length;
    const namespaceSelector = { matchLabels: { "kubernetes.io/metadata.name": "oil" } };
    const floor = buildClassPolicy("floor", { namespaceSelector, priorityClasses: { denied: ["gold", "silver"] } });
    const grant = buildClassGrant("launch", { namespaces: ["oil"], priorityClasses: ["gold"], reason: "A launch" });
    await expectSuccess(sandbox.api.create(floor));
    await waitForCacheSync(sandbox, "classpolicies", "floor");
    onTestFinished(sandbox.proxy.holdWatches());
    await expectSuccess(sandbox.api.create(grant));
    expect([await getReviewCode("oil", "gold"), await getReviewCode("oil", "silver")]).toEqual([200, 403]);
    await expectSuccess(sandbox.api.delete(floor));
    expect(await getReviewCode("oil", "silver")).toBe(200);
    await expectSuccess(sandbox.api.delete(grant));
    expect(
      sandbox
        .getProxy("admission")
        .requests.slice(requestCount)
        .filter(({ watch }) => watch),
    ).toEqual([]);
  });

  test("a tenant's labels are bounded together, and only the newest namespaces over the limit become deny-all", {
    tags: ["long"],
  }, async () => {
    const labels = Object.fromEntries(Array.from({ length: 210 }, (_, i) => [`k${100 + i}`, "x".repeat(63)]));
    const names = Array.from({ length: 275 }, (_, i) => `heavy-${100 + i}`);
    await expectSuccess(sandbox.api.create(buildTenant("heavy", buildAllowSpec("gold"))));
    for (const name of names) await expectSuccess(sandbox.api.create(buildNamespace(name, "heavy", labels)));
    await expectSuccess(sandbox.api.create(buildNamespace("light", "heavy")));
    await waitForCacheSync(sandbox, "namespaces", "light");

    const kube = new KubeClient({ kubeconfig: sandbox.kubeconfig });
    const listed = await loadPolicy(kube).finally(() => kube.close());
    const denyAllNames = names.filter((name) => listed.getNamespace(name)?.closed);
    expect(denyAllNames).toEqual(
      names.slice(Math.floor(2 ** 22 / JSON.stringify(listed.getNamespace(names[0]).labels).length)),
    );
    const [lastWithinLimit, firstOverLimit] = [names.at(-denyAllNames.length - 1), denyAllNames[0]];
    expect(await client.validatePod(firstOverLimit, "gold")).toMatchObject({
      code: 403,
      message: expect.stringContaining(
        `Namespace "${firstOverLimit}" is over the limit of 4096 KiB of labels for Tenant "heavy"`,
      ),
    });
    for (const open of [lastWithinLimit, "light", "oil"]) expect(await getReviewCode(open, "gold")).toBe(200);

    const labelRemovals = Object.fromEntries(Object.keys(labels).map((key) => [key, null]));
    await expectSuccess(sandbox.api.patch(buildNamespace(names[0]), { metadata: { labels: labelRemovals } }));
    await waitForCacheSync(
      sandbox,
      "namespaces",
      firstOverLimit,
      (entry) => !entry.closed && entry.labels.k100 !== undefined,
    );
    expect((await getCacheEntry(client.replica, "namespaces", denyAllNames[1])).closed).toBeDefined();
  });

  test("a kind of class that cannot be listed becomes deny-all alone, for a new watcher too", {
    tags: ["long"],
  }, async () => {
    const role = await expectSuccess(
      sandbox.api.get({
        apiVersion: "rbac.authorization.k8s.io/v1",
        kind: "ClusterRole",
        metadata: { name: "classgate-watcher" },
      }),
    );
    const rules = role.rules.filter(({ resources }: Json) => !resources.includes("runtimeclasses"));
    const reviewSandboxedPod = () =>
      client.review("/validate", buildPodReview("oil", { runtimeClassName: "sandboxed" }));
    const watcher = sandbox.getReplica("watcher");
    await watcher.stop();
    await expectSuccess(sandbox.api.patch(role, { rules }));
    await watcher.start();
    await expectSuccess(sandbox.api.create(buildNamespace("during", "oil")));
    await waitForCacheSync(sandbox, "namespaces", "during");
    expect(await reviewSandboxedPod()).toMatchObject({
      code: 403,
      message: expect.stringContaining("cannot list runtimeclasses: 403"),
    });
    expect(await getReviewCode("during", "gold")).toBe(200);
    expect(await getMetric(watcher, "classgate_policy_outage", { resource: "runtimeclasses" })).toBe(1);
    await waitUntil(async () => (await getMetric(client.replica, "classgate_policy_age_seconds")) < 3);

    await expectSuccess(sandbox.api.patch(role, { rules: role.rules }));
    await waitUntil(async () => (await reviewSandboxedPod()).allowed);
  });

  test("without NATS, replicas watch the API server, and return to NATS with no older generation", async () => {
    const old = client.replica;
    const { env } = old;
    old.env = { ...env, CLASSGATE_FAILOVER_AFTER: "3" };
    await old.restart();
    onTestFinished(async () => {
      old.env = env;
      await old.restart();
      await expectSuccess(sandbox.api.patch(buildTenant("oil"), { spec: buildAllowSpec("gold", "silver") }));
    });
    await waitForFailoverState(old, false);
    await sandbox.getReplica("nats").kill();
    const added = await sandbox.addReplica("admission", { start: false });
    added.env.CLASSGATE_FAILOVER_AFTER = "3";
    await added.start();
    const other = new ReviewClient(sandbox, added);
    onTestFinished(() => other.close());
    expect((await sendHttpRequest(`${added.healthUrl}/readyz`)).status).toBe(200);
    await waitForFailoverState(old, true);

    const release = sandbox.getProxy("admission").holdWatches();
    await expectSuccess(sandbox.api.create(buildNamespace("later", "oil")));
    expect([await getReviewCode("later", "gold"), await getReviewCode("later", "gold", other)]).toEqual([200, 200]);
    release();

    // NATS returns with a complete, apparently fresh journal, but its watch delivers neither this revocation nor any other.
    const releaseWatcher = sandbox.proxy.holdWatches();
    const listed = sandbox.proxy.holdNextRead(/\/tenants\?/);
    await sandbox.getReplica("nats").start();
    const releaseList = await listed;
    await expectSuccess(sandbox.api.patch(buildTenant("oil"), { spec: buildAllowSpec("silver") }));
    await waitForCacheSync(sandbox, "tenants", "oil", ({ generation }) => generation === 2);
    const generations = new Set<number>();
    releaseList();
    await waitUntil(
      async () => {
        const isFailoverOver =
          (await getMetric(old, "classgate_policy_failover")) +
            (await getMetric(added, "classgate_policy_failover")) ===
          0;
        for (const replica of [old, added])
          generations.add((await getCacheEntry(replica, "tenants", "oil")).generation);
        return isFailoverOver;
      },
      { interval: 10 },
    );
    releaseWatcher();
    expect([[...generations], await getReviewCode("oil", "gold")]).toEqual([[2], 403]);
    await waitUntil(() => sandbox.getProxy("admission").openWatches === 0);
    await added.stop();
  });

  test("with maxStaleness, a silent watch makes the policy stale", { tags: ["long"] }, async () => {
    await sandbox.setValues({ admission: { maxStaleness: 5, failoverAfter: 3600 } });
    onTestFinished(() => sandbox.setValues({}));
    const { proxy } = sandbox;
    await waitUntil(() => proxy.requests.some(({ url }) => url.includes("timeoutSeconds=2&")));
    await waitUntil(async () => (await getReviewCode("oil", "silver")) === 200);
    const release = proxy.holdWatches();
    await waitUntil(async () => (await client.validatePod("oil", "silver")).code === 503);
    expect((await client.validatePod("oil", "silver")).message).toContain("older than 5 s");
    release();
    await waitUntil(async () => (await getReviewCode("oil", "silver")) === 200);
  });
});
