/** @module-tag long */

import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parseStdoutEvents } from "../harness/audit.ts";
import { dryRun } from "../harness/expectations.ts";
import { renderManifests } from "../harness/helm.ts";
import {
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  type Sandbox,
  startTestSandbox,
  waitUntil,
} from "../harness/mod.ts";
import { causePreemption } from "../harness/preemptions.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";
import { runHookPod } from "./hook-pod.ts";

const listRunningWorkloads = () =>
  sandbox.processes.filter((item) => item.running).map(({ name }) => name.replace(/-\d+$/, ""));

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startTestSandbox({
    presets: ["compact"],
    services: undefined,
    replicas: { admission: 2 },
    values: { admission: { shutdownDelay: 1 } },
  });
  const rules = { priorityClasses: { allowed: ["silver"], default: "silver" } };
  for (const object of [
    buildPriorityClass("silver"),
    buildPriorityClass("gold"),
    buildTenant("oil", rules),
    buildNamespace("oil", "oil"),
  ]) {
    await expectSuccess(sandbox.api.create(object));
  }
});
afterAll(() => sandbox?.stop());

test("preemptions are JSON lines, each once across a restart", async () => {
  const { api } = sandbox;
  const scheduler = await sandbox.startScheduler();
  await expectSuccess(api.create(buildPriorityClass("urgent", 1000)));
  await expectSuccess(api.create(buildNamespace("lab")));
  const preempt = () =>
    causePreemption(
      api,
      { namespace: "oil", priorityClassName: "silver" },
      { namespace: "lab", priorityClassName: "urgent" },
    );
  const replicas = sandbox.listReplicas("admission");
  const listPreemptions = () =>
    parseStdoutEvents(replicas).filter(({ type }) => type === "dev.classgate.preemption.v1");
  await preempt();
  await waitUntil(() => listPreemptions().length === 1);
  await Promise.all(replicas.map((replica) => replica.restart()));
  const { victims } = await preempt();
  await waitUntil(() => listPreemptions().some(({ data }) => data.victim.uid === victims[0].metadata.uid));
  expect(listPreemptions().map(({ data }) => [data.verified, data.victim.group])).toEqual([
    [true, "oil"],
    [true, "oil"],
  ]);
  await scheduler.stop();
});

/** A new Tenant is enforced at once and gets its routes and status, and an annotated Secret is renewed. */
async function expectAllControllersWork(name) {
  const { api } = sandbox;
  await expectSuccess(api.create(buildTenant(name, { priorityClasses: { default: "gold" } })));
  await expectSuccess(api.create(buildNamespace(name, name)));
  expect((await expectSuccess(api.create(buildPod(name)))).spec.priorityClassName).toBe("gold");
  await waitForRoutes(sandbox);

  const secret = {
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "classgate-catalog-tls", namespace: "classgate" },
  };
  const { data } = await expectSuccess(api.patch(secret, { metadata: { annotations: { "classgate.dev/renew": "" } } }));
  await waitUntil(
    async () => {
      expect((await expectSuccess(api.get(buildTenant(name)))).status.namespaces).toEqual([name]);
      expect((await expectSuccess(api.get(secret))).data["tls.crt"]).not.toBe(data["tls.crt"]);
    },
    { timeout: 90_000, interval: 250 },
  );
}

/** Creates pods with no class, an allowed and a forbidden one until `work` ends, and returns the distinct results. */
async function collectResultsDuring(work) {
  const results = new Set();
  let ended = false;
  const createPodsUntilEnded = async (priorityClassName) => {
    while (!ended) {
      const { status, body } = await sandbox.api.create(buildPod("oil", { priorityClassName }), dryRun);
      const denial = body.message?.match(/is not allowed for tenant "oil"/)?.[0];
      results.add(`${status} ${body.spec?.priorityClassName ?? denial ?? body.message}`);
      await sleep(10);
    }
  };
  await Promise.all([
    createPodsUntilEnded(undefined),
    createPodsUntilEnded("silver"),
    createPodsUntilEnded("gold"),
    work().finally(() => (ended = true)),
  ]);
  return [...results].sort();
}

test("helm test passes with only the RBAC permissions of its hook", async () => {
  const hooks = (await renderManifests()).filter(({ metadata }) => metadata.name === "classgate-test");
  for (const object of hooks.filter(({ kind }) => kind !== "Pod")) await expectSuccess(sandbox.api.create(object));
  await waitForRoutes(sandbox);
  const { spec } = hooks.find(({ kind }) => kind === "Pod");
  const runHook = () =>
    runHookPod(sandbox, spec).catch(({ stdout, stderr }) => Promise.reject(new Error(stdout + stderr)));
  const output = await waitUntil(runHook, { timeout: 30_000 });
  expect(output).toMatch(/^ok +connection /m);
});

test("the replica that writes routes says so under the labels of their lag, as the alert needs", async () => {
  await waitForRoutes(sandbox);
  const scrapes = await Promise.all(sandbox.listReplicas("admission").map((replica) => replica.scrapeMetrics()));
  const writers = scrapes.filter(({ samples }) => {
    const { labels } = samples.find(({ name }) => name === "classgate_routes_lag_seconds");
    return samples.some((item) => isDeepStrictEqual(item, { name: "classgate_leader", labels, value: 1 }));
  });
  expect(writers).toHaveLength(1);
});

test("moving to the full installation and back, under load, fails no request and admits no forbidden pod", {
  timeout: 240_000,
}, async () => {
  const listClassgateWorkloads = () => listRunningWorkloads().filter((name) => !/^(etcd|kube-)/.test(name));
  expect(listClassgateWorkloads()).toEqual(["admission", "admission"]);

  const results = await collectResultsDuring(async () => {
    await sandbox.upgrade({ values: { global: { compact: false } } });
    expect(listClassgateWorkloads()).toEqual(
      expect.arrayContaining(["nats", "watcher", "policy-cache", "routes", "tenancy", "certificates"]),
    );
    await expectAllControllersWork("full");

    await sandbox.upgrade({});
    await waitUntil(() => expect(listClassgateWorkloads()).toEqual(["admission", "admission"]), { timeout: 60_000 });
    await expectAllControllersWork("compact");
  });
  expect(results).toEqual(["201 silver", '403 is not allowed for tenant "oil"']);
});
