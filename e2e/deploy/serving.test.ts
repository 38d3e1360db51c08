/** @module-tag long */

import { randomUUID } from "node:crypto";
import { Agent } from "node:https";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { runClassgate } from "../harness/cli.ts";
import {
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  type Sandbox,
  startTestSandbox,
  waitUntil,
} from "../harness/mod.ts";
import { createPodWithIp, sendReviewFrom } from "../harness/pod-callers.ts";
import { buildReleaseObject } from "../harness/release-objects.ts";
import { describeEachRuntime } from "../harness/suites.ts";
import { createMemberClient } from "../harness/tenancy-clients.ts";
import { getConfigurationRef, getReport, waitForRoutes } from "../harness/wait-for-routes.ts";

describeEachRuntime("the compact process", (runtime) => {
  let sandbox: Sandbox;
  beforeAll(async () => {
    sandbox = await startTestSandbox({
      runtime,
      controllers: true,
      presets: ["compact"],
      set: ["global.selfService.enabled=true"],
    });
    await expectSuccess(sandbox.api.create(buildPriorityClass("gold")));
    await expectSuccess(
      sandbox.api.create(
        buildTenant("oil", { owners: [{ kind: "User", name: "alice" }], priorityClasses: { default: "gold" } }),
      ),
    );
    await expectSuccess(sandbox.api.create(buildNamespace("oil", "oil")));
    await createPodWithIp(sandbox, "127.0.0.2");
    const spec = { namespaceSelector: { matchLabels: { tier: "paid" } }, priorityClasses: { allowed: ["gold"] } };
    await expectSuccess(sandbox.api.create(buildClassPolicy("paid", spec)));
    await waitForRoutes(sandbox);
  });
  afterAll(() => sandbox?.stop());

  test("it defaults, and writes status and audit events", async () => {
    expect((await expectSuccess(sandbox.api.create(buildPod("oil")))).spec.priorityClassName).toBe("gold");
    await waitUntil(async () =>
      (await expectSuccess(sandbox.api.get(buildTenant("oil")))).status?.namespaces?.includes("oil"),
    );
    const readOutputLines = () => sandbox.getReplica("admission").readOutput().split("\n");
    const line = await waitUntil(() => readOutputLines().find((text) => text.includes('"defaulted"')) ?? false);
    expect(JSON.parse(line)).toMatchObject({ type: "dev.classgate.decision.v1", data: { applied: "gold" } });
  });

  test("a member cannot pick their own tier", async () => {
    const requested = buildNamespace("picked", undefined, { tier: "paid" });
    expect(await createMemberClient(sandbox, "alice").create(requested)).toMatchObject({
      status: 403,
      body: { message: expect.stringContaining("reads: tier") },
    });
    expect((await sandbox.api.get(requested)).status).toBe(404);
  });

  test("a pod gets no response and causes no audit event", async () => {
    const [forged, real] = [randomUUID(), randomUUID()];
    expect(await sendReviewFrom(sandbox, "127.0.0.2", { uid: forged })).toBe("ECONNRESET");
    expect(await sendReviewFrom(sandbox, "127.0.0.1", { uid: real })).toBe(403);
    await waitUntil(() => sandbox.getReplica("admission").readOutput().includes(real));
    expect(sandbox.getReplica("admission").readOutput()).not.toContain(forged);
  });

  test.each([
    ["a node, with its pods on the host's network", "127.0.0.3", [{ spec: { hostNetwork: true } }]],
    ["a tunnel in an excluded namespace", "127.0.0.4", [{ namespace: "kube-system" }]],
    ["a pod that has ended", "127.0.0.5", [{ phase: "Succeeded" }]],
    ["a tunnel, while a pod still claims it", "127.0.0.6", [{ namespace: "kube-system" }, {}]],
  ])("the address of %s is served", async (_, address, pods) => {
    for (const options of pods) await createPodWithIp(sandbox, address, options);
    expect(await sendReviewFrom(sandbox, address)).toBe(403);
  });

  test("an open connection is closed once its address is found to be a pod's, and the address's next user is served", async () => {
    const agent = new Agent({ keepAlive: true });
    expect(await sendReviewFrom(sandbox, "127.0.0.7", { agent })).toBe(403);
    const deletePod = await createPodWithIp(sandbox, "127.0.0.7");
    await waitUntil(async () => (await sendReviewFrom(sandbox, "127.0.0.7", { agent })) === "ECONNRESET", {
      interval: 200,
    });
    await deletePod();
    await waitUntil(async () => (await sendReviewFrom(sandbox, "127.0.0.7")) === 403, { interval: 200 });
  });

  test("a pod status with the API server's source address closes none of its connections, on any replica", async () => {
    const deletePod = await createPodWithIp(sandbox, "127.0.0.1");
    onTestFinished(deletePod);
    // The API server calls only the first replica, so this one receives none of its own probes.
    const replica = await sandbox.addReplica("admission");
    onTestFinished(() => replica.stop());
    expect(await sendReviewFrom(sandbox, "127.0.0.1", { replica })).toBe(403);
    expect(replica.readLogs()).toContain("a pod status lists the API server's source address");
    expect(await sendReviewFrom(sandbox, "127.0.0.2", { replica })).toBe("ECONNRESET");

    await replica.stop();
    await sandbox.getReplica("admission").stop();
    await sandbox.getReplica("admission").start();
    expect((await expectSuccess(sandbox.api.create(buildPod("oil")))).spec.priorityClassName).toBe("gold");
  });

  test("a replica whose primary address is IPv6 closes a pod's IPv4 connection, and not the API server's", async () => {
    const replica = await sandbox.addReplica("admission", { start: false });
    replica.env.CLASSGATE_POD_IP = "::1";
    await replica.start();
    onTestFinished(() => replica.stop());
    expect(await sendReviewFrom(sandbox, "127.0.0.2", { replica })).toBe("ECONNRESET");
    expect(await sendReviewFrom(sandbox, "127.0.0.1", { replica })).toBe(403);
  });

  test("no new connection fails while the certificate is replaced", async () => {
    const replica = sandbox.getReplica("admission");
    const secret = buildReleaseObject("v1", "Secret", "classgate-admission-tls");
    const { data } = await expectSuccess(sandbox.api.get(secret));
    await expectSuccess(sandbox.api.patch(secret, { data: { "tls.crt": btoa(`${atob(data["tls.crt"])}\n`) } }));
    const results = new Set();
    const sendUntilReloaded = async () => {
      while (!replica.readLogs().includes("reloaded the certificates"))
        results.add(await sendReviewFrom(sandbox, "127.0.0.1"));
    };
    await Promise.all([sendUntilReloaded(), sendUntilReloaded(), sendUntilReloaded()]);
    expect([...results]).toEqual([403]);
  });

  test("the guard on selected labels outlives the webhook configurations, and is deleted with its binding", async () => {
    const { api } = sandbox;
    const { apiVersion, kind, metadata } = await expectSuccess(api.get(getConfigurationRef("validating")));
    const ownerReferences = [{ apiVersion, kind, name: metadata.name, uid: metadata.uid }];
    const dependent = { apiVersion: "v1", kind: "ConfigMap", metadata: { name: "dependent", namespace: "default" } };
    await expectSuccess(api.create({ ...dependent, metadata: { ...dependent.metadata, ownerReferences } }));
    const guards = ["classgate-selected-labels", "classgate-selected-labels-warn"].map((name) => ({
      apiVersion,
      kind: "ValidatingAdmissionPolicy",
      metadata: { name },
    }));
    const getUids = () => Promise.all(guards.map(async (guard) => (await expectSuccess(api.get(guard))).metadata.uid));
    const uids = await getUids();

    expect(await runClassgate(["remove-webhooks"], { env: sandbox.env })).toMatchObject({ code: 0 });
    // Both the garbage collector and the routes controller have then processed the deletion.
    await waitUntil(async () => (await api.get(dependent)).status === 404);
    await waitUntil(async () => (await getReport(api))?.configurations.size === 0);
    await sandbox.waitForAdmissionConfig();
    expect(await getUids()).toEqual(uids);
    const selected = buildNamespace("selected", undefined, { tier: "paid" });
    expect(await createMemberClient(sandbox, "alice").create(selected)).toMatchObject({
      status: 403,
      body: { reason: "Forbidden", message: expect.stringContaining("reads: tier") },
    });
    expect((await api.get(selected)).status).toBe(404);

    // An uninstall deletes the bindings, with or without hooks.
    for (const guard of guards) await expectSuccess(api.delete({ ...guard, kind: "ValidatingAdmissionPolicyBinding" }));
    for (const guard of guards) await waitUntil(async () => (await api.get(guard)).status === 404);
    await sandbox.setValues({});
    await waitUntil(getUids);
    await waitForRoutes(sandbox);
  });

  test("the configurations of observe mode are given the CA bundle too", async () => {
    await sandbox.setValues({ global: { observe: true } });
    onTestFinished(async () => {
      await sandbox.setValues({});
      await waitUntil(
        async () => (await expectSuccess(sandbox.api.create(buildPod("oil")))).spec.priorityClassName === "gold",
      );
    });
    await waitUntil(async () => {
      await expectSuccess(sandbox.api.create(buildPod("oil", { priorityClassName: "system-node-critical" })));
      return /"requested":"system-node-critical"/.test(sandbox.getReplica("admission").readOutput());
    });
  });

  test("a process that is still starting stops at once on SIGTERM", async () => {
    const replica = await sandbox.addReplica("admission", { start: false });
    Object.assign(replica.env, { CLASSGATE_TLS_SECRET: "never-filled", CLASSGATE_SHUTDOWN_DELAY: "600" });
    replica.launch();
    await waitUntil(() => replica.readLogs().includes("waiting for the certificate"));
    expect(await replica.isReady()).toBe(false);
    expect(await replica.stop()).toBe(0);
  });
});
