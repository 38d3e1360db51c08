import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { createConnection } from "node:net";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { connect } from "node:tls";
import { createCa, issueCertificate } from "@classgate/pki";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import {
  buildNamespace,
  buildPod,
  buildPodReview,
  buildPriorityClass,
  buildTenant,
  createUniqueName,
  expectSuccess,
  pipeline,
  ReviewClient,
  type Sandbox,
  sendHttpRequest,
  startTestSandbox,
  waitUntil,
} from "../harness/mod.ts";
import { createPodWithIp, sendReviewFrom } from "../harness/pod-callers.ts";
import { describeEachRuntime } from "../harness/suites.ts";
import { runReadAfterWriteRounds } from "./read-after-write.ts";

const long = { tags: ["long"] };
const rounds = 20;
// An uncached read that takes over a second ends in a denial, so more would overload a slow machine.
const concurrency = 4;

describeEachRuntime("the pipeline", (runtime) => {
  let sandbox: Sandbox;
  let client: ReviewClient;
  let agent: Agent;

  beforeAll(async () => {
    sandbox = await startTestSandbox({
      runtime,
      proxy: true,
      replicas: { admission: 2, "policy-cache": 2, watcher: 2 },
    });
    client = new ReviewClient(sandbox);
    agent = new Agent({ ca: sandbox.ca, keepAlive: true });
    for (const name of ["gold", "silver"]) await expectSuccess(sandbox.api.create(buildPriorityClass(name)));
    await expectSuccess(sandbox.api.create(buildTenant("oil", { priorityClasses: { default: "silver" } })));
    await expectSuccess(sandbox.api.create(buildNamespace("oil", "oil")));
  });
  afterAll(async () => {
    client?.close();
    agent?.destroy();
    await sandbox?.stop();
  });

  async function runRoundsAndCheckMetrics(count: number, concurrentCount: number) {
    await runReadAfterWriteRounds(sandbox, count, concurrentCount);
    const metrics = await client.replica.scrapeMetrics();
    // The rounds alternate between two replicas.
    const defaultedCount = metrics.getValue("classgate_decisions_total", {
      kind: "PriorityClass",
      outcome: "defaulted",
    });
    expect(defaultedCount).toBeGreaterThanOrEqual(count / 2);
    expect(metrics.text.match(/^classgate_refusals_total/gm).length).toBeLessThanOrEqual(501);
  }

  /** Starts a review and sends all but its last byte. */
  function startPartialReview() {
    const body = JSON.stringify(buildPodReview("oil", { priorityClassName: "silver" }));
    const call = request(`${client.replica.url}/validate`, {
      method: "POST",
      agent,
      headers: { "content-length": body.length },
    });
    const sent = new Promise((resolve) => call.write(body.slice(0, -1), resolve));
    const finish = async () => {
      const [response] = await once(call.end(body.slice(-1)), "response");
      return { allowed: JSON.parse(await text(response)).response.allowed, reused: call.reusedSocket };
    };
    return { sent, finish };
  }

  test(`${rounds} reviews that directly follow their writes are correct`, { timeout: 300_000 }, () =>
    runRoundsAndCheckMetrics(rounds, concurrency),
  );

  test("400 reviews that directly follow their writes are correct", { ...long, timeout: 300_000 }, () =>
    runRoundsAndCheckMetrics(400, 12),
  );

  test(`${rounds} reviews that directly follow their writes are correct while the watch lags`, {
    timeout: 300_000,
  }, async () => {
    sandbox.proxy.watchDelay = 3000;
    await runReadAfterWriteRounds(sandbox, rounds, concurrency);

    const name = createUniqueName("late");
    await expectSuccess(sandbox.api.create(buildPriorityClass(name, 7, { tier: name })));
    await expectSuccess(sandbox.api.create(buildTenant(name, { priorityClasses: { default: name } })));
    await expectSuccess(sandbox.api.create(buildNamespace(name, name)));
    expect((await expectSuccess(sandbox.api.create(buildPod(name)))).spec).toMatchObject({
      priorityClassName: name,
      priority: 7,
    });
    sandbox.proxy.watchDelay = 0;
  });

  test("an idle connection outlives the runtime's default of five seconds", long, async () => {
    expect(await startPartialReview().finish()).toMatchObject({ allowed: true });
    await sleep(6500);
    expect(await startPartialReview().finish()).toEqual({ allowed: true, reused: true });
  });

  test("a long response is sent in one write, so it never waits for a delayed ACK", async () => {
    const review = buildPodReview("oil", { priorityClassName: "x".repeat(250) });
    const body = JSON.stringify(review);
    const socket = connect({ host: "127.0.0.1", port: client.replica.ports.https, ca: sandbox.ca });
    socket.write(`POST /validate HTTP/1.1\r\nHost: x\r\nContent-Length: ${body.length}\r\n\r\n${body}`);
    const [first] = await once(socket, "data");
    socket.destroy();
    expect(first.length).toBeGreaterThan(512);
    expect(JSON.parse(/\{.*\}/.exec(first)[0]).response).toMatchObject({ uid: review.request.uid, allowed: false });
  });

  if (runtime === "deno") {
    test("failed handshakes leak no memory", { tags: ["long"] }, async () => {
      const failHandshakes = async (count) => {
        for (let index = 0; index < count; index++) {
          const socket = createConnection(client.replica.ports.https, "127.0.0.1").on("error", () => {});
          await new Promise((resolve) => socket.on("close", resolve).resume().write("not TLS\r\n\r\n"));
        }
      };
      const measureRssAfterFailures = async (count) => {
        await Promise.all(Array.from({ length: 8 }, () => failHandshakes(count / 8)));
        return (await client.replica.scrapeMetrics()).getValue("process_resident_memory_bytes");
      };
      const before = await measureRssAfterFailures(8000);
      // Each leaked connection would take over a kilobyte.
      expect((await measureRssAfterFailures(24_000)) - before).toBeLessThan(20e6);
    });
  }

  test("a namespace whose Tenant does not exist denies pods, whatever its label's value", async () => {
    for (const label of ["nobody", "a..b", ""]) {
      const object = buildPod(
        (await expectSuccess(sandbox.api.create(buildNamespace(createUniqueName("orphan"), label)))).metadata.name,
      );
      const { status, body } = await sandbox.api.create(object);
      expect([status, body.message]).toEqual([403, expect.stringContaining(JSON.stringify(label))]);
      expect((await sandbox.api.get(object)).status).toBe(404);
    }
  });

  test("a namespace that does not exist is denied, and one without the label is not governed", async () => {
    expect(await client.validatePod("nowhere", "gold")).toMatchObject({
      code: 403,
      message: expect.stringContaining("nowhere"),
    });
    expect(await client.validatePod("default", "gold")).toMatchObject({ code: 200 });
  });

  test.each([
    ["empty", "", 400, "not JSON"],
    ["cut", JSON.stringify(buildPodReview("oil")).slice(0, 200), 400, "not JSON"],
    [
      "without its object",
      JSON.stringify(buildPodReview("oil", {}, { object: null })),
      400,
      "request.object is missing",
    ],
    ["oversized", " ".repeat(7 * 1024 * 1024 + 1), 413, "7 MiB"],
    ["nested a million deep", "[".repeat(1e6) + "]".repeat(1e6), 413, "objects and lists"],
  ])("a review that is %s gets an HTTP error and no AdmissionReview", async (_, body, status, cause) => {
    for (const path of ["/mutate", "/validate"]) {
      const response = await client.post(path, body);
      expect([response.status, JSON.parse(response.text)]).toEqual([
        status,
        { apiVersion: "v1", kind: "Status", status: "Failure", code: status, message: expect.stringContaining(cause) },
      ]);
    }
  });

  test("a review of two 3 MB objects is evaluated", async () => {
    const review = buildPodReview("oil", { priorityClassName: "gold", hostname: "x".repeat(6e6) });
    expect(await client.review("/validate", review)).toMatchObject({ code: 403 });
  });

  test("a review from a pod's address gets no response", async () => {
    onTestFinished(await createPodWithIp(sandbox, "127.0.0.2"));
    expect(await sendReviewFrom(sandbox, "127.0.0.2")).toBe("ECONNRESET");
    expect(await sendReviewFrom(sandbox, "127.0.0.1")).toBe(403);
  });

  test("each service is ready, and exactly one watcher and one cache are active", async () => {
    for (const service of pipeline) {
      const hasLeader = service !== "admission";
      let leaderCount = 0;
      for (const replica of sandbox.listReplicas(service)) {
        for (const path of ["/livez", "/readyz"])
          expect((await sendHttpRequest(replica.healthUrl + path)).status).toBe(200);
        if (hasLeader) leaderCount += (await replica.scrapeMetrics()).getValue("classgate_leader");
      }
      if (hasLeader) expect(leaderCount, service).toBe(1);
    }
  });

  test.each(pipeline)("%s names a bad setting and exits", (service) => {
    const {
      command: [program, ...args],
      env,
    } = sandbox.getReplica(service);
    const { status, stderr } = spawnSync(program, args, {
      env: { ...env, CLASSGATE_HEALTH_PORT: "eighty" },
      encoding: "utf8",
    });
    expect([status, JSON.parse(stderr).msg]).toEqual([
      2,
      'bad configuration: CLASSGATE_HEALTH_PORT="eighty": must be a port number',
    ]);
  });

  test("a new certificate is served without a restart, and open connections stay", async () => {
    const { CLASSGATE_TLS_CERT_FILE: certFile, CLASSGATE_TLS_KEY_FILE: keyFile } = client.replica.env;
    const before = { cert: readFileSync(certFile), key: readFileSync(keyFile) };
    const getServedCommonName = async () => {
      const socket = connect({
        host: "127.0.0.1",
        port: Number(new URL(client.replica.url).port),
        rejectUnauthorized: false,
      });
      await once(socket, "secureConnect");
      const { subject } = socket.getPeerCertificate();
      socket.destroy();
      return subject.CN;
    };
    const renewed = await issueCertificate(await createCa({ commonName: "other" }), {
      commonName: "renewed",
      usages: ["server"],
    });
    await startPartialReview().finish();
    writeFileSync(certFile, renewed.cert);
    await waitUntil(() => client.replica.readLogs().includes("keeping the previous certificates"));
    expect(await getServedCommonName()).not.toBe("renewed");
    writeFileSync(keyFile, renewed.key);
    await waitUntil(async () => (await getServedCommonName()) === "renewed");
    expect(await startPartialReview().finish()).toEqual({ allowed: true, reused: true });

    writeFileSync(certFile, before.cert);
    writeFileSync(keyFile, before.key);
    await waitUntil(async () => (await getServedCommonName()) !== "renewed");
  });

  test("shutdown completes the in-flight review, and does not wait for idle connections", async () => {
    const { sent, finish } = startPartialReview();
    await sent;
    await client.validatePod("oil", "silver");
    const stopped = client.replica.stop();
    onTestFinished(() => client.replica.start());
    await waitUntil(() => client.replica.readLogs().includes('"stopping"'));
    expect(await finish()).toMatchObject({ allowed: true });
    expect(await stopped).toBe(0);
  });
});
