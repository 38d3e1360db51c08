import { KubeClient } from "@classgate/kube";
import { getEventCollection, listAndWatchEvents } from "@classgate/preemptions";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readStoredEvents } from "../harness/audit.ts";
import { parseTableRows, runClassgate } from "../harness/cli.ts";
import { dryRun } from "../harness/expectations.ts";
import { sumMetric } from "../harness/metrics.ts";
import {
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  expectSuccess,
  type ManagedProcess,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { buildEventAbout, causePreemption } from "../harness/preemptions.ts";
import { useAuditSandbox } from "./sandbox.ts";

const context = useAuditSandbox("deno");
const victimPlacement = { namespace: "lab-batch", priorityClassName: "preemptible" };
const preemptorPlacement = { namespace: "shop-web", priorityClassName: "preempting" };

let scheduler: ManagedProcess;
beforeAll(async () => {
  const { sandbox } = context;
  scheduler = await sandbox.startScheduler();
  for (const object of [
    buildPriorityClass("preemptible", 10),
    buildPriorityClass("preempting", 20),
    buildNamespace("lab-batch", undefined, { team: "lab" }),
    buildNamespace("shop-web", undefined, { team: "shop" }),
    ...["ops-batch", "ops-web", "ops-edge"].map((name) => buildNamespace(name, undefined, { team: "ops" })),
  ]) {
    await expectSuccess(sandbox.api.create(object));
  }
});
afterAll(() => scheduler?.stop());

const runWithStream = (...args) => runClassgate(args, { env: context.sandbox.env });
const readPreemptions = async (victimGroup) =>
  (await readStoredEvents(context.bus, { category: "preemption" })).filter(
    ({ data }) => data.victim.group === victimGroup,
  );
const waitForPreemptions = (count) =>
  waitUntil(
    async () => {
      const events = await readPreemptions("lab");
      return events.length >= count && events;
    },
    { interval: 100 },
  );

test("each victim is stored once, across a restart, and unverified Events stay out of the totals", async () => {
  const { sandbox } = context;
  const { api } = sandbox;
  const { node, victims, preemptor, events } = await causePreemption(api, victimPlacement, preemptorPlacement, 2);
  const stored = await waitForPreemptions(2);
  expect(stored.find(({ data }) => data.victim.uid === victims[0].metadata.uid)).toMatchObject({
    cluster: "eu-1",
    data: {
      ...{ reporter: "scheduler", verified: true, node },
      victim: {
        namespace: "lab-batch",
        group: "lab",
        pod: victims[0].metadata.name,
        class: "preemptible",
        priority: 10,
      },
      preemptor: {
        namespace: "shop-web",
        group: "shop",
        pod: preemptor.metadata.name,
        class: "preempting",
        priority: 20,
      },
    },
  });
  const pair = { preemptor_group: "shop", victim_group: "lab" };
  expect(await sumMetric(context.sandbox, "audit", "classgate_group_preemptions_total", pair)).toBe(2);
  expect(await sumMetric(context.sandbox, "audit", "classgate_preemptions_total", { scope: "across_groups" })).toBe(2);

  const audits = sandbox.listReplicas("audit");
  await Promise.all(audits.map((replica) => replica.stop()));
  const { reason, message, related } = events[0];
  const bystander = await expectSuccess(api.create(buildPod("lab-batch")));
  await expectSuccess(api.create(buildEventAbout(victims[0], { reason, message, related })));
  await expectSuccess(api.create(buildEventAbout(bystander, { reason, message, related })));
  await causePreemption(api, victimPlacement, preemptorPlacement);
  await Promise.all(audits.map((replica) => replica.start()));
  await waitForPreemptions(4);
  // The stream would drop a repeated id for two minutes, so the counters show whether any was sent again.
  expect(await sumMetric(context.sandbox, "audit", "classgate_group_preemptions_total", pair)).toBe(1);
  expect((await readPreemptions("lab")).map(({ data }) => data.verified).sort()).toEqual([false, true, true, true]);

  for (const env of [sandbox.env, { KUBECONFIG: sandbox.kubeconfig }]) {
    const { code, stdout, stderr } = await runClassgate(["preemptions", "--group", "lab"], { env });
    expect(code, stderr).toBe(0);
    const rows = parseTableRows(stdout);
    expect(rows[1]).toMatch(/^shop\|lab\|3\|preempting\|/);
    expect(rows.filter((row) => row.includes("|preemptible (10)|shop-web/pod/"))).toHaveLength(3);
    expect(stderr).toContain("exclude 1 report");
  }
  expect((await runWithStream("events", "--group", "shop")).stdout.match(/ preempted /g)).toHaveLength(4);
});

test("a team that may read only its namespace does not see the preemptor", async () => {
  const { sandbox } = context;
  await causePreemption(
    sandbox.api,
    { ...victimPlacement, namespace: "ops-batch" },
    { ...preemptorPlacement, namespace: "ops-web" },
  );
  const rbac = { apiVersion: "rbac.authorization.k8s.io/v1", metadata: { name: "reader", namespace: "ops-batch" } };
  const rules = [{ apiGroups: [""], resources: ["pods", "events"], verbs: ["get", "list"] }];
  const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "Role", name: "reader" };
  await expectSuccess(sandbox.api.create({ ...rbac, kind: "Role", rules }));
  await expectSuccess(
    sandbox.api.create({ ...rbac, kind: "RoleBinding", roleRef, subjects: [{ kind: "User", name: "lee" }] }),
  );
  const env = { KUBECONFIG: sandbox.writeKubeconfig("lee", await sandbox.issueClientCertificate("lee")) };
  const { code, stdout, stderr } = await runClassgate(["preemptions", "-n", "ops-batch", "-o", "json"], { env });
  expect(code, stderr).toBe(0);
  expect(JSON.parse(stdout).cases[0]).toMatchObject({ victim: { class: "preemptible" }, preemptor: null });
  expect(stdout).not.toContain("ops-web");
});

test("the kubelet's Event is verified once the pod's status confirms it", async () => {
  const { api } = context.sandbox;
  const pod = await expectSuccess(api.create(buildPod("ops-edge")));
  await expectSuccess(
    api.create(buildEventAbout(pod, { reason: "Preempting", source: { component: "kubelet", host: "node-7" } })),
  );
  await expectSuccess(api.patch(pod, { status: { phase: "Failed", reason: "Preempting" } }, { subresource: "status" }));
  const { data } = await waitUntil(
    async () => (await readPreemptions("ops")).find(({ data }) => data.victim.uid === pod.metadata.uid) ?? false,
  );
  expect(data).toMatchObject({ reporter: "kubelet", verified: true, node: "node-7", preemptor: null });
});

test("an idle watch resumes from a current resource version, and lists only once", async () => {
  const { sandbox } = context;
  const client = new KubeClient({ kubeconfig: sandbox.kubeconfig });
  const queries = [];
  const open = client.open.bind(client);
  client.open = (method, path, options) => {
    queries.push(options.query);
    return open(method, path, options);
  };
  const controller = new AbortController();
  const callbacks = { onPage: async () => {}, onEvent() {}, onProgress() {} };
  const options = { client, collection: getEventCollection("Preempting"), namespace: "classgate", watchSeconds: 1 };
  const watching = listAndWatchEvents({ ...options, ...callbacks, signal: controller.signal }).catch(() => {});
  await waitUntil(() => queries.some(({ watch }) => watch));
  const { metadata } = await expectSuccess(sandbox.api.create(buildPod("lab-batch")));
  await waitUntil(() =>
    queries.some(({ resourceVersion }) => Number(resourceVersion) >= Number(metadata.resourceVersion)),
  );
  controller.abort();
  await watching;
  client.close();
  expect(queries.filter(({ watch, fieldSelector }) => fieldSelector && !watch)).toHaveLength(1);
});

test("a group without a Tenant has its denials, the changes to its rules, and who exempted it", async () => {
  const { sandbox, bus } = context;
  const { api } = sandbox;
  const namespace = await expectSuccess(api.create(buildNamespace("ads-web", undefined, { team: "ads" })));
  const policies = ["ads", "other"].map((team) =>
    buildClassPolicy(`${team}-rules`, {
      namespaceSelector: { matchLabels: { team } },
      priorityClasses: { allowed: ["silver"] },
    }),
  );
  for (const policy of policies) await expectSuccess(api.create(policy));
  const deniedPod = buildPod("ads-web", { priorityClassName: "gold" });
  await waitUntil(async () => (await api.create(deniedPod, dryRun)).status === 403);
  expect((await api.create(deniedPod)).status).toBe(403);
  expect(await sumMetric(context.sandbox, "admission", "classgate_refusals_total", { group: "ads" })).toBe(1);
  const until = new Date().toISOString();

  await expectSuccess(api.patch(namespace, { metadata: { labels: { "classgate.dev/exempt": "true" } } }));
  const listEvents = async (...args) => {
    const { stdout } = await runWithStream("events", ...args);
    return parseTableRows(stdout).map((row) => row.split("|").slice(2, 5).join("|"));
  };
  await waitUntil(async () =>
    (await readStoredEvents(bus, { category: "policy" })).some(({ data }) => data.name === "ads-web" && data.previous),
  );
  for (const filter of [
    ["-n", "ads-web"],
    ["--group", "ads"],
  ]) {
    const rows = await listEvents(...filter);
    expect(rows).toContain("added|classpolicies/ads-rules|admin");
    expect(rows).toContain(`refused|ads-web/pod/${deniedPod.metadata.name}|admin`);
    expect(rows).toContain("changed|namespaces/ads-web|admin");
    expect(rows.join()).not.toContain("other-rules");
  }
  expect((await listEvents("-n", "ads-web", "--until", until)).join()).not.toContain("changed|");
  for (const policy of policies) await expectSuccess(api.delete(policy));
  await waitForCacheSync(sandbox, "classpolicies", "other-rules", (entry) => !entry);
});
