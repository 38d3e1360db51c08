/** @module-tag long */
import { afterAll, beforeAll, expect, test } from "vitest";
import {
  buildClassPolicy,
  expectSuccess,
  pipeline,
  type Sandbox,
  sendHttpRequest,
  startTestSandbox,
  waitUntil,
} from "../harness/mod.ts";
import { waitForReadyReason } from "./fixtures.ts";

let sandbox: Sandbox;
beforeAll(async () => {
  sandbox = await startTestSandbox({ services: [...pipeline, "tenancy"], proxy: true });
});
afterAll(() => sandbox?.stop());

test("with no routes controller, a policy's status reports that it is not applied", async () => {
  const policy = buildClassPolicy("floor", { namespaceSelector: {}, priorityClasses: { deniedRegex: "^system-" } });
  await expectSuccess(sandbox.api.create(policy));
  expect(await waitForReadyReason(sandbox, policy, "RoutesPending")).toMatchObject({ status: "False" });
});

test("a watcher that cannot reach the API server is not ready, and sets no class kind to deny-all", async () => {
  const watcher = sandbox.getReplica("watcher");
  const getReadiness = async () => (await sendHttpRequest(`${watcher.healthUrl}/readyz`)).text;
  const getOutageSamples = async () =>
    (await watcher.scrapeMetrics()).text.match(/^classgate_policy_outage\S* 1$/gm) ?? [];
  const countOutageLogs = () => watcher.readLogs().split("class kind outage started").length - 1;
  sandbox.proxy.failWith = 500;
  sandbox.proxy.dropWatches();
  await waitUntil(async () => (await getReadiness()) === "waiting for: the API server\n");
  expect(await getOutageSamples()).toEqual([]);
  sandbox.proxy.failWith = undefined;
  await waitUntil(async () => (await getReadiness()) === "ok\n");
  expect(countOutageLogs()).toBe(0);

  // Positive control: the metric and the log do report a kind of class that alone cannot be listed.
  const metadata = { name: "classgate-watcher" };
  const role = await expectSuccess(
    sandbox.api.get({ apiVersion: "rbac.authorization.k8s.io/v1", kind: "ClusterRole", metadata }),
  );
  const rules = role.rules.filter(({ resources }) => !resources.includes("runtimeclasses"));
  await expectSuccess(sandbox.api.patch(role, { rules }));
  await watcher.restart();
  await waitUntil(async () => expect(await getOutageSamples()).toEqual([expect.stringContaining("runtimeclasses")]));
  await waitUntil(() => expect(countOutageLogs()).toBe(1));
});
