import { once } from "node:events";
import { Agent } from "node:https";
import { connect } from "node:net";
import { changesJournal, policyJournal } from "@classgate/bus";
import * as fc from "fast-check";
import { afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import {
  buildPod,
  buildPodReview,
  buildTenant,
  createUniqueName,
  defaultServices,
  expectSuccess,
  ReviewClient,
  sendHttpRequest,
  waitUntil,
} from "../harness/mod.ts";
import { describeEachRuntime } from "../harness/suites.ts";
import { readStoredEntry, withBus } from "./bus.ts";
import { FaultFixture } from "./fixture.ts";
import { sendRaw } from "./raw-client.ts";

const MIB = 1024 * 1024;
const heapLimitFlag = "--max-old-space-size=192";
const maxRssBytes = 512 * MIB;
const gold = { priorityClassName: "gold" };

const formatPostRequest = (body, length = Buffer.byteLength(body)) =>
  `POST /validate HTTP/1.1\r\nHost: x\r\nContent-Type: application/json\r\nContent-Length: ${length}\r\n\r\n${body}`;
const createNestedJson = (depth) => "[".repeat(depth) + "]".repeat(depth);
const chunk = `${MIB.toString(16)}\r\n${" ".repeat(MIB)}\r\n`;

const badRequests = {
  "not HTTP": [Buffer.from([0, 255, 1, 254, 13, 10, 13, 10]), "wait"],
  "no bytes": ["", "end"],
  "an empty body": [formatPostRequest(""), "wait"],
  "a truncated body": [formatPostRequest('{"apiVersion":', 500), "end"],
  "a wrong type": [formatPostRequest('{"request":[]}'), "wait"],
  "a deeply nested body": [formatPostRequest(createNestedJson(200_000)), "wait"],
  "an oversized length": [formatPostRequest("{", 1024 * MIB), "wait"],
  "an oversized chunked body": [
    `POST /validate HTTP/1.1\r\nHost: x\r\nTransfer-Encoding: chunked\r\n\r\n${chunk.repeat(9)}`,
    "wait",
  ],
  "oversized headers": [`GET / HTTP/1.1\r\nHost: x\r\nX: ${"a".repeat(MIB)}\r\n\r\n`, "wait"],
  "a path that cannot be decoded": ["GET /policy/%ff/%00%zz HTTP/1.1\r\nHost: x\r\n\r\n", "wait"],
  "an invalid Host header": ["GET /nowhere HTTP/1.1\r\nHost: [ ]\r\n\r\n", "wait"],
  "no TLS": [formatPostRequest("{}"), "wait", "plain"],
};

const slowRequests = {
  "slow headers": ["POST /validate HTTP/1.1\r\nHost: x\r\nX: ", "trickle"],
  "a slow body": [formatPostRequest('{"a":"', 100_000), "trickle"],
  silence: ["", "wait"],
  "no handshake": ["", "wait", "plain"],
  // The header of a TLS record of 16,000 bytes.
  "a slow handshake": [Buffer.from([22, 3, 1, 62, 128]), "trickle", "plain"],
};

const badMessages = [
  "",
  "{",
  "null",
  "[]",
  '"text"',
  Buffer.from([0xff, 0xfe, 0]),
  createNestedJson(200_000),
  `"${"a".repeat(3 * MIB)}"`,
];

/** Returns an arbitrary of JSON texts, each being `original` with one value replaced by a random one. */
function createMutationArbitrary(original) {
  const listPaths = (value) =>
    value && typeof value === "object"
      ? Object.entries(value).flatMap(([key, item]) => [[key], ...listPaths(item).map((path) => [key, ...path])])
      : [];
  const replacement = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.constantFrom(undefined, "__proto__", "a..b", "*", ">", -1, 1e308),
  );
  return fc.tuple(fc.constantFrom(...listPaths(original)), replacement).map(([path, value]) => {
    const copy = structuredClone(original);
    path.slice(0, -1).reduce((parent, key) => parent[key], copy)[path.at(-1)] = value;
    return JSON.stringify(copy);
  });
}
const sampleMutations = (original, numRuns) => fc.sample(createMutationArbitrary(original), { seed: 1, numRuns });

describeEachRuntime("services with a capped heap", (runtime) => {
  const mapServices = (value) => Object.fromEntries(defaultServices.map((service) => [service, value]));
  const fixture = new FaultFixture({
    runtime,
    services: defaultServices,
    values: mapServices({ v8Flags: [heapLimitFlag] }),
    env: runtime === "node" ? mapServices({ NODE_OPTIONS: heapLimitFlag }) : {},
  });
  const listReplicas = () => defaultServices.map((service) => fixture.sandbox.getReplica(service));

  afterEach(async () => {
    for (const replica of listReplicas()) {
      const { running } = replica;
      await replica.start();
      expect(running, replica.readLogs().slice(-2000)).toBe(true);
      expect((await replica.scrapeMetrics()).getValue("process_resident_memory_bytes"), replica.name).toBeLessThan(
        maxRssBytes,
      );
    }
    await waitUntil(async () =>
      fixture.expectDenied(buildPod(await fixture.createTeam(), gold), 403, /"gold" is not allowed/),
    );
  });

  /** Sends each request to every port, and lists those that got neither a 4xx nor a closed connection. */
  async function listUnrejected(requests) {
    const ports = listReplicas().flatMap(({ name, ports }) => Object.entries(ports).map((port) => [name, ...port]));
    const attempts = ports.flatMap(([name, portName, port]) =>
      Object.entries(requests).map(async ([description, [bytes, after, plain]]) => {
        const ca = portName === "https" && !plain ? fixture.sandbox.ca : undefined;
        const outcome = await sendRaw(port, bytes, { after, ca }).catch(({ message }) => message);
        return /^(closed|4\d\d)$/.test(outcome) ? [] : `${name} ${portName}, ${description}: ${outcome}`;
      }),
    );
    return (await Promise.all(attempts)).flat();
  }

  // These take ten seconds to time out, and must not affect the other tests meanwhile.
  let slowResults = Promise.resolve(["not sent"]);
  beforeAll(() => {
    slowResults = listUnrejected(slowRequests);
  });

  test("every port rejects truncated, empty, nested and oversized requests", async () => {
    expect(await listUnrejected(badRequests)).toEqual([]);
  });

  test("concurrent large reviews are evaluated or rejected with 429, and never allowed", {
    tags: ["long"],
  }, async () => {
    const team = await fixture.createCachedTeam();
    const body = JSON.stringify(buildPodReview(team, { ...gold, padding: Array(400_000).fill({ a: "bcd" }) }));
    const send = () => fixture.reviews.post("/validate", body).catch(() => ({ status: 429 }));
    for (const { status, text } of await Promise.all(Array.from({ length: 24 }, send))) {
      if (status !== 429) expect(JSON.parse(text).response).toMatchObject({ allowed: false, status: { code: 403 } });
    }
    await waitUntil(async () => (await send()).status === 200, {
      what: "a large review to be evaluated without concurrent load",
    });
  });

  test.each(["<", "{"])("a pod with 1.3 MB of %s is evaluated like any other", async (character) => {
    const team = await fixture.createCachedTeam();
    const containers = [{ name: "main", image: "none", args: [character.repeat(1_300_000)] }];
    await fixture.expectDenied(buildPod(team, { ...gold, containers }), 403, /"gold" is not allowed/);
    const stored = await expectSuccess(fixture.sandbox.api.create(buildPod(team, { containers })));
    expect(stored.spec.priorityClassName).toBe("bronze");
  });

  test("the longest review that the API server can send is evaluated, and a longer one gets 413 with the limit", {
    tags: ["long"],
  }, async () => {
    const review = JSON.stringify(buildPodReview(await fixture.createCachedTeam(), { ...gold, hostname: "€ARGS" }));
    const send = (count) => fixture.reviews.post("/validate", review.replace("ARGS", "\\u003c".repeat(count)));
    expect(JSON.parse((await send(6 * MIB)).text).response.status.code).toBe(403);
    expect(await send(7 * MIB)).toMatchObject({ status: 413, text: expect.stringContaining("7 MiB") });
  });

  test("a connection remains usable after an error that left a body unread", async () => {
    const agent = new Agent({ keepAlive: true, maxSockets: 1, ca: fixture.sandbox.ca });
    onTestFinished(() => agent.destroy());
    const { url } = fixture.sandbox.getReplica("admission");
    const send = async (path, body) => (await sendHttpRequest(url + path, { method: "POST", agent, body })).status;
    expect([await send("/nowhere", " ".repeat(MIB)), await send("/validate", "{}")]).toEqual([404, 400]);
  });

  test("a review with any one value replaced gets an admission response or a 400, and never a 500", async () => {
    const team = await fixture.createCachedTeam();
    const managedFields = [
      { manager: "kubectl", operation: "Update", fieldsV1: { "f:spec": { "f:priorityClassName": {} } } },
    ];
    const podRequest = buildPodReview(team, {
      priorityClassName: "silver",
      priority: 100,
      volumes: [{ ephemeral: {} }],
    });
    Object.assign(podRequest.request.object.metadata, { managedFields, labels: { a: "b" } });
    const tenantRequest = buildPodReview(
      "",
      {},
      {
        resource: { group: "capsule.clastix.io", version: "v1beta2", resource: "tenants" },
        object: buildTenant(team, {
          owners: [{ kind: "User", name: "a" }],
          priorityClasses: { allowed: ["a"], allowedRegex: "b", matchLabels: { c: "d" } },
        }),
      },
    );
    const cases = [...(await sampleMutations(podRequest, 200)), ...(await sampleMutations(tenantRequest, 100))];
    const expectHandled = async (body, index) => {
      const { status, text } = await fixture.reviews.post(index % 2 ? "/mutate" : "/validate", body);
      const code = status === 200 ? (JSON.parse(text).response.status?.code ?? 200) : status;
      expect([200, 400, 403, 422, 503], `${body} returned ${text}`).toContain(code);
    };
    for (let offset = 0; offset < cases.length; offset += 20)
      await Promise.all(cases.slice(offset, offset + 20).map(expectHandled));
  });

  test("a pathological regex is evaluated promptly, and one whose program would be too large is rejected", async () => {
    const team = await fixture.createCachedTeam({ allowedRegex: "^(a+)+(a|aa)*$" });
    expect(await fixture.reviews.validatePod(team, `${"a".repeat(250)}b`)).toMatchObject({ code: 403 });
    const huge = buildTenant(createUniqueName("huge"), {
      priorityClasses: { allowedRegex: "((a{1000}){1000}){1000}" },
    });
    await fixture.expectDenied(huge, 422, /allowedRegex/);
  });

  test.each([
    ["admission", "classgate.lookup"],
    ["policy-cache", "classgate.read"],
  ])("a bad request from %s on %s gets an error reply", async (identity, subject) => {
    await withBus(fixture.sandbox, identity, async ({ nats }) => {
      const sendRequest = async (message) => (await nats.request(subject, message, { timeout: 30_000 })).json();
      const invalidRequests = ['{"namespace":7}', '{"namespace":"a,b=c"}', '{"lists":"tenants"}'];
      for (const message of [...badMessages, ...invalidRequests])
        expect(await sendRequest(message)).toEqual({ error: expect.any(String) });
      const fuzzed = await sampleMutations(
        { namespace: "default", tenant: "oil", lists: ["priorityclasses"], tenantLabel: "team" },
        60,
      );
      for (const reply of await Promise.all(fuzzed.map(sendRequest)))
        expect(Object.keys(reply).join()).toMatch(/^(error|position)$/);
    });
  });

  test.each([
    ["watcher", changesJournal],
    ["policy-cache", policyJournal],
  ])("unreadable events and unknown versions from %s change no decision", async (owner, journal) => {
    const team = await fixture.createCachedTeam();
    const { subject, text } = await readStoredEntry(fixture.sandbox, owner, journal, "tenants", team);
    const event = JSON.parse(text.replaceAll("silver", "gold"));
    const unknownVersion = JSON.stringify({ ...event, type: event.type.replace(/v\d+$/, "v99") });
    const fuzzed = await sampleMutations(JSON.parse(text.replaceAll(team, "other")), 100);
    await withBus(fixture.sandbox, owner, async ({ js }) => {
      for (const message of [...badMessages, unknownVersion]) await js.publish(`${subject}-junk`, message);
      expect(await fixture.reviews.validatePod(team, "gold")).toMatchObject({ code: 403 });
      await Promise.all(fuzzed.map((message, index) => js.publish(`${subject}-${index}`, message)));
    });
    await fixture.waitForCaches();
    expect(await fixture.reviews.validatePod(team, "silver")).toMatchObject({ allowed: true });
  });

  test("unreadable audit events do not block later events", async () => {
    const team = await fixture.createCachedTeam();
    const unknownVersion = JSON.stringify({
      specversion: "1.0",
      id: "1",
      source: "/",
      type: "dev.classgate.decision.v99",
    });
    await withBus(fixture.sandbox, "admission", async ({ nats }) => {
      for (const subject of ["classgate.audit.decision.a.refused", "classgate.audit.gap.a"]) {
        for (const message of [...badMessages, unknownVersion])
          await nats.request(subject, message, { timeout: 30_000 });
      }
    });
    const { uid } = await fixture.reviews.validatePod(team, "gold");
    await waitUntil(() => fixture.sandbox.getReplica("audit").readOutput().includes(uid), {
      what: "the sink",
      interval: 250,
    });
  });

  test("every port disconnects slow and idle clients", async () => {
    expect(await slowResults).toEqual([]);
  });

  test("connections that never start a handshake block no review", async () => {
    const port = fixture.sandbox.getReplica("admission").ports.https;
    const sockets = Array.from({ length: 400 }, () => connect(port, "127.0.0.1").on("error", () => {}));
    onTestFinished(() => {
      for (const socket of sockets) socket.destroy();
    });
    await Promise.all(sockets.map((socket) => once(socket, "connect")));
    const client = new ReviewClient(fixture.sandbox);
    onTestFinished(() => client.close());
    expect(await client.validatePod(await fixture.createCachedTeam(), "silver")).toMatchObject({ allowed: true });
  });
});
