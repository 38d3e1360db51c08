/** @module-tag long */

import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { connect as connectTls } from "node:tls";
import { STAGES } from "@classgate/routes";
import { connect } from "@nats-io/transport-node";
import { afterAll, beforeAll, expect, test } from "vitest";
import {
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  createUniqueName,
  expectSuccess,
  pipeline,
  type Sandbox,
  startTestSandbox,
  waitUntil,
} from "../harness/mod.ts";
import { buildReleaseObject, webhookConfigurations } from "../harness/release-objects.ts";
import { describeEachRuntime } from "../harness/suites.ts";
import { listConfigurations, waitForRoutes } from "../harness/wait-for-routes.ts";

const buildSecret = (name) => buildReleaseObject("v1", "Secret", name);
const getFingerprint = (pem) => new X509Certificate(pem).fingerprint256;

describeEachRuntime("self-managed certificates", (runtime) => {
  let sandbox: Sandbox;
  beforeAll(async () => {
    sandbox = await startTestSandbox({
      runtime,
      services: [...pipeline, "certificates", "routes"],
      replicas: { admission: 2, nats: runtime === "deno" ? 3 : 1 },
      // Long enough that no stage ends by itself on a slow machine: `endStage` does that.
      values: { certificates: { overlap: 600 } },
    });
    await expectSuccess(sandbox.api.create(buildPriorityClass("gold")));
    await expectSuccess(sandbox.api.create(buildTenant("oil", { priorityClasses: { default: "gold" } })));
    await expectSuccess(sandbox.api.create(buildNamespace("oil", "oil")));
    await waitForRoutes(sandbox);
  });
  afterAll(() => sandbox?.stop());

  async function readSecretKey(name, key) {
    return atob((await expectSuccess(sandbox.api.get(buildSecret(name)))).data[key] ?? "");
  }

  /** Patches a Secret and a webhook's caBundle, which triggers the next reconcile immediately. */
  async function patchSecret(name, patch) {
    await expectSuccess(sandbox.api.patch(buildSecret(name), patch));
    for (const configuration of webhookConfigurations) {
      const { webhooks } = await expectSuccess(sandbox.api.get(configuration));
      const value = btoa(`${atob(webhooks[0].clientConfig.caBundle)}\n`);
      await expectSuccess(
        sandbox.api.patch(configuration, [{ op: "replace", path: "/webhooks/0/clientConfig/caBundle", value }]),
      );
    }
  }
  const requestRenewal = (name) => patchSecret(name, { metadata: { annotations: { "classgate.dev/renew": "" } } });

  /** Syncs the volumes, as kubelets do during an overlap, and waits until each server has read its files. */
  async function distributeCertificates() {
    await sandbox.syncVolumes();
    const expected = getFingerprint(await readSecretKey("classgate-admission-tls", "tls.crt"));
    // The API server keeps its connections, so a new one checks its caBundle against the certificate.
    const { webhooks } = await expectSuccess(sandbox.api.get(webhookConfigurations[0]));
    const trusted = atob(webhooks[0].clientConfig.caBundle);
    for (const { ports } of sandbox.listReplicas("admission")) {
      await waitUntil(async () => (await getServedFingerprint(ports.https, trusted)) === expected, { interval: 200 });
    }
    await waitUntil(async () => (await connect({ ...sandbox.getBusOptions("subscriber"), reconnect: false })).close(), {
      interval: 200,
    });
    await sandbox.waitForAdmissionConfig();
  }

  async function waitForStage(stage) {
    await waitUntil(
      async () =>
        (await readSecretKey("classgate-ca", "stage")) === stage &&
        !!(await readSecretKey("classgate-ca", "distributed-at")),
    );
  }
  const endStage = () => patchSecret("classgate-ca", { data: { "distributed-at": btoa("2000-01-01T00:00:00Z") } });

  /** Creates pods through the API server, while `work` runs, and asserts that each is defaulted. */
  async function runUnderLoad(work) {
    let working = true;
    let admitted = 0;
    const failures = [];
    const clients = Array.from({ length: 4 }, async () => {
      while (working) {
        const { body } = await sandbox.api.create(buildPod("oil"), { query: { dryRun: "All" } });
        if (body.spec?.priorityClassName === "gold") admitted++;
        else failures.push(body.message);
        await sleep(10);
      }
    });
    await work().finally(() => (working = false));
    await Promise.all(clients);
    expect(failures).toEqual([]);
    expect(admitted).toBeGreaterThan(4);
  }

  test("a certificate and then the CA are replaced with no failed admission and no restart", async () => {
    const listPids = () => sandbox.processes.map(({ pid }) => pid);
    const before = { pids: listPids(), authority: await readSecretKey("classgate-ca", "tls.crt") };
    const { servers, tls } = sandbox.getBusOptions("subscriber");
    const oldClient = { cert: readFileSync(tls.certFile, "utf8"), key: readFileSync(tls.keyFile, "utf8") };

    await runUnderLoad(async () => {
      const old = await readSecretKey("classgate-admission-tls", "tls.crt");
      await requestRenewal("classgate-admission-tls");
      await waitUntil(async () => (await readSecretKey("classgate-admission-tls", "tls.crt")) !== old);
      await distributeCertificates();

      await requestRenewal("classgate-ca");
      for (const stage of ["trusting", "signing"]) {
        await waitForStage(stage);
        await distributeCertificates();
        await waitForRoutes(sandbox);
        await endStage();
      }
      const caCert = await readSecretKey("classgate-ca", "tls.crt");
      expect(caCert).not.toBe(before.authority);
      for (const { metadata } of sandbox.manifests.filter(({ kind }) => kind === "Secret")) {
        await waitUntil(async () => (await readSecretKey(metadata.name, "ca.crt")) === caCert);
      }
      await distributeCertificates();
      await waitForRoutes(sandbox);
      for (const stage of STAGES) {
        const webhooks = (await listConfigurations(sandbox.api, stage)).flatMap(({ webhooks }) => webhooks);
        expect(webhooks.map(({ name }) => name)).toContainEqual(expect.stringMatching(/^tenants-/));
        expect(new Set(webhooks.map(({ clientConfig }) => atob(clientConfig.caBundle)))).toEqual(new Set([caCert]));
      }
      // NATS has read the last files once it rejects a certificate of the old CA.
      const connectWithOldCert = () => connect({ servers, tls: { ca: caCert, ...oldClient }, reconnect: false });
      await waitUntil(
        () =>
          connectWithOldCert().then(
            (connection) => connection.close().then(() => false),
            () => true,
          ),
        { interval: 200 },
      );
    });
    expect(listPids()).toEqual(before.pids);
    await expectChangesToPropagate();

    // The services reconnect to NATS with their new certificates.
    const natsServers = sandbox.listReplicas("nats");
    await Promise.all(natsServers.map((server) => server.kill()));
    await Promise.all(natsServers.map((server) => server.start()));
    await waitUntil(expectChangesToPropagate, { interval: 500 });
  });

  async function expectChangesToPropagate() {
    const name = createUniqueName("gas");
    await expectSuccess(sandbox.api.create(buildTenant(name, { priorityClasses: { default: "gold" } })));
    await expectSuccess(sandbox.api.create(buildNamespace(name, name)));
    expect((await expectSuccess(sandbox.api.create(buildPod(name)))).spec.priorityClassName).toBe("gold");
  }
});

function getServedFingerprint(port, ca) {
  return new Promise((resolve, reject) => {
    const socket = connectTls({ host: "127.0.0.1", port, ca }, () => {
      resolve(socket.getPeerCertificate().fingerprint256);
      socket.end();
    }).on("error", reject);
  });
}
