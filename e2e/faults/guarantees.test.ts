import { setTimeout as sleep } from "node:timers/promises";
import { changesJournal, policyJournal } from "@classgate/bus";
import { connect } from "@nats-io/transport-node";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  backUpEtcd,
  backUpNats,
  getStreamDetails,
  killAll,
  startAll,
  waitForLeader,
  wipeStore,
} from "../harness/fault-controls.ts";
import { buildLargeClass, buildLargeNamespace, createAll, removeAll } from "../harness/large-objects.ts";
import { Loop } from "../harness/loop.ts";
import {
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  busIdentities,
  createUniqueName,
  expectSuccess,
  getCacheEntry,
  pipeline,
  ReviewClient,
  startTestSandbox,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { waitForRoutes } from "../harness/wait-for-routes.ts";
import { connectAs, readStoredEntry, withBus } from "./bus.ts";
import { FaultFixture } from "./fixture.ts";

const liveReadRate = 50;

const long = { tags: ["long"] };

async function silenceWatches() {
  const sandbox = await startTestSandbox({ proxy: true });
  onTestFinished(() => sandbox.stop());
  const listWatches = () => sandbox.proxy.requests.filter(({ watch, url }) => watch && url.includes("/namespaces?"));
  await expectSuccess(sandbox.api.create(buildNamespace("delivered")));
  await waitForCacheSync(sandbox, "namespaces", "delivered");
  sandbox.proxy.silenceWatches();
  const [since, before] = [Date.now(), listWatches().length];
  await expectSuccess(sandbox.api.create(buildNamespace("missed")));
  return { sandbox, since, laterWatches: () => listWatches().slice(before) };
}

const fixture = new FaultFixture({
  runtime: "deno",
  services: [...pipeline, "routes"],
  proxy: ["watcher", "routes"],
  replicas: { watcher: 2, "policy-cache": 2, routes: 2 },
  values: { watcher: { liveReadRate } },
  // A replica that failed over to the API server would hide a NATS fault.
  env: { admission: { CLASSGATE_FAILOVER_AFTER: "3600" } },
});
const api = () => fixture.sandbox.api;
const admission = () => fixture.sandbox.getReplica("admission");
const getEntry = (resource, name) => getCacheEntry(admission(), resource, name);
const getMetric = async (name, labels) => (await admission().scrapeMetrics()).getValue(name, labels);
const gold = { priorityClassName: "gold" };
const silver = { priorityClassName: "silver" };

/** Returns the generations of the Tenant `team` that are observed in the policy cache while `work` runs. */
async function recordGenerations(team, work) {
  const seen = [];
  const sampleGeneration = async () => seen.push((await getEntry("tenants", team))?.generation);
  const loop = new Loop(sampleGeneration, 2).start();
  await work().finally(() => loop.stop());
  await sampleGeneration();
  return seen.filter((generation, index) => index === 0 || generation !== seen[index - 1]);
}

/** Waits until the cache has written `count` more messages to an otherwise idle journal. */
async function waitForHeartbeats(count) {
  const getLastSequence = async () =>
    (await getStreamDetails(fixture.sandbox)).find(({ name }) => name === policyJournal.stream).state.last_seq;
  const first = await waitUntil(getLastSequence);
  await waitUntil(async () => (await getLastSequence()) >= first + count);
}

describe("fails closed", () => {
  test("a namespace missing from the routes and the cache calls the webhook, and is evaluated after an uncached read", async () => {
    await fixture.withoutWatches(async () => {
      const team = await fixture.createTeam();
      expect(await getEntry("namespaces", team)).toBeUndefined();
      await fixture.expectDenied(buildPod(team, gold), 403, /"gold" is not allowed for tenant/);
    });
  });

  test("a route does not follow a namespace to another Tenant, or to one that is missing", async () => {
    const [goldTeam, silverTeam] = [await fixture.createTeamWithRoutes("gold"), await fixture.createTeamWithRoutes()];
    await fixture.withoutWatches(async () => {
      for (const [name, owner, message] of [
        [`${goldTeam}-a`, silverTeam, /"gold" is not allowed/],
        [`${goldTeam}-b`, "nobody", /"nobody"/],
      ]) {
        await expectSuccess(api().create(buildNamespace(name, goldTeam)));
        await expectSuccess(api().create(buildPod(name, gold)));
        await expectSuccess(api().patch(buildNamespace(name), buildNamespace(name, owner)));
        await fixture.expectRevoked(buildPod(name, gold), message);
      }
    });
  });

  test("if the uncached read fails, the request is denied with a retryable 503 that says why", async () => {
    await Promise.all(fixture.sandbox.listReplicas("watcher").map((replica) => replica.stop()));
    const team = await fixture.createTeam();
    const { body } = await fixture.expectDenied(
      buildPod(team, gold),
      503,
      /does not know it yet, and the watcher did not respond/,
    );
    expect(body.details.retryAfterSeconds).toBeGreaterThan(0);
  });
});

describe("read-after-write consistency", () => {
  test("a class, a Tenant, a grant, a namespace and a pod are created consecutively while no watch delivers events", async () => {
    const existingTeam = await fixture.createTeamWithRoutes();
    await fixture.withoutWatches(async () => {
      const name = createUniqueName("fresh");
      await expectSuccess(api().create(buildPriorityClass(name, 7)));
      const team = await fixture.createTeam({ default: name });
      expect((await expectSuccess(api().create(buildPod(team)))).spec).toMatchObject({
        priorityClassName: name,
        priority: 7,
      });
      await fixture.setRule(existingTeam, { allowed: ["gold"] });
      await expectSuccess(api().create(buildPod(existingTeam, gold)));
      await expectSuccess(
        api().create(buildClassGrant(name, { tenants: [existingTeam], priorityClasses: [name], reason: "A trial" })),
      );
      await expectSuccess(api().create(buildPod(existingTeam, { priorityClassName: name })));
    });
  });

  test("a review does not reuse an uncached read that began before it arrived", async () => {
    const { proxy } = fixture.sandbox;
    const team = await fixture.createCachedTeam();
    const release = proxy.holdWatches();
    try {
      const held = proxy.holdNextRead(new RegExp(`/tenants\\?.*${team}`));
      const earlier = fixture.reviews.validatePod(team, "gold");
      const resume = await held;
      await fixture.setRule(team, { allowed: ["gold"] });
      const later = fixture.reviews.validatePod(team, "gold");
      await sleep(50);
      resume();
      expect(await later).toMatchObject({ allowed: true });
      await earlier;
    } finally {
      release();
    }
  });

  test("a flood of denials stays under the rate limit on uncached reads, and blocks no other tenant's admission", async () => {
    const { proxy } = fixture.sandbox;
    const [noisy, quiet] = [await fixture.createCachedTeam(), await fixture.createCachedTeam()];
    const namespaces = Array.from({ length: 40 }, (_, index) => `${noisy}-${index}`);
    await Promise.all(namespaces.map((name) => expectSuccess(api().create(buildNamespace(name, noisy)))));
    await fixture.waitForCaches();

    const lookedUp = [];
    const bus = await connectAs(fixture.sandbox, "policy-cache");
    onTestFinished(() => bus.nats.close());
    bus.nats.subscribe("classgate.lookup", { callback: (_, message) => lookedUp.push(message.json().namespace) });
    await bus.nats.flush();

    const startedAt = Date.now();
    const countReads = () => proxy.requests.filter(({ time, watch }) => time >= startedAt && !watch).length;
    const codes = new Set();
    const createDeniedStep = (name) => async () => codes.add((await fixture.reviews.validatePod(name, "gold")).code);
    const flood = namespaces.map((name) => new Loop(createDeniedStep(name)).start());
    try {
      await waitUntil(() => countReads() > liveReadRate);
      // While this read is held, no uncached read of any namespace can finish, and a denial waits a second for one.
      const resume = await proxy.holdNextRead(/classpolicies/);
      const denial = fixture.reviews.validatePod(noisy, "gold");
      await waitUntil(() => lookedUp.includes(noisy), { interval: 5 });
      const first = await Promise.race([denial, fixture.reviews.validatePod(quiet, "silver")]).finally(resume);
      expect(first).toMatchObject({ allowed: true });
      await denial;
    } finally {
      await Promise.all(flood.map((loop) => loop.stop()));
    }

    expect(codes).toEqual(new Set([403]));
    expect(countReads()).toBeLessThanOrEqual(liveReadRate * ((Date.now() - startedAt) / 1000 + 0.2));
    expect(lookedUp).not.toContain(quiet);
  });
});

describe("the allow path does not block", () => {
  test("a compliant pod is created while admission is frozen", async () => {
    const team = await fixture.createTeamWithRoutes();
    admission().freeze();
    await expectSuccess(api().create(buildPod(team, silver)));
  });

  test("admitting and defaulting send no lookup, and the lag of a revocation is exported", async () => {
    const team = await fixture.createTeamWithRoutes();
    const lookups = await withBus(fixture.sandbox, "policy-cache", async ({ nats }) => {
      const subscription = nats.subscribe("classgate.lookup");
      await nats.flush();
      expect(await fixture.reviews.validatePod(team, "silver")).toMatchObject({ allowed: true });
      expect(await fixture.reviews.defaultPod(team)).toMatchObject({ applied: "bronze" });
      await nats.flush();
      return subscription.getReceived();
    });
    expect(lookups).toBe(0);

    const applied = await getMetric("classgate_policy_lag_seconds_count");
    await fixture.setRule(team, { allowed: [] });
    await waitForCacheSync(fixture.sandbox, "tenants", team, ({ generation }) => generation === 2);
    expect(await getMetric("classgate_policy_lag_seconds_count")).toBeGreaterThan(applied);
    await fixture.expectRevoked(buildPod(team, silver), /"silver" is not allowed/);
  });
});

describe("monotonic cache state", () => {
  test("a late watch event does not undo an uncached read", async () => {
    const team = await fixture.createCachedTeam();
    fixture.sandbox.proxy.watchDelay = 1000;
    await fixture.setRule(team, { allowed: [] });
    await sleep(300);
    await fixture.setRule(team, { allowed: ["gold"] });
    await waitUntil(async () => (await fixture.reviews.validatePod(team, "gold")).allowed);
    expect(await recordGenerations(team, () => fixture.waitForCaches())).toEqual([3]);
  });

  test("a slow uncached read does not restore a deleted Tenant", async () => {
    const team = await fixture.createCachedTeam();
    const held = fixture.sandbox.proxy.holdNextRead(new RegExp(`/tenants\\?.*${team}`));
    const review = fixture.reviews.validatePod(team, "gold");
    const resume = await held;
    await expectSuccess(api().delete(buildTenant(team)));
    await waitForCacheSync(fixture.sandbox, "tenants", team, (it) => it === undefined);
    const seen = await recordGenerations(team, async () => {
      resume();
      await review;
      await fixture.waitForCaches();
    });
    expect(seen).toEqual([undefined]);
  });

  test("former leaders of the watcher, cache and routes controller change nothing when they resume", long, async () => {
    const { sandbox } = fixture;
    const team = await fixture.createTeamWithRoutes();
    const writers = [
      { service: "watcher", journal: changesJournal },
      { service: "policy-cache", journal: policyJournal },
    ];
    for (const writer of writers) {
      writer.lastWrite = await readStoredEntry(sandbox, writer.service, writer.journal, "tenants", team);
      writer.deposed = await waitForLeader(sandbox, writer.service);
    }
    const routesLeader = await waitForLeader(sandbox, "routes");
    const getWriteCount = async () => (await routesLeader.scrapeMetrics()).getValue("classgate_routes_writes_total");
    await waitForRoutes(sandbox);
    const writesBefore = await getWriteCount();
    for (const replica of [routesLeader, ...writers.map(({ deposed }) => deposed)]) replica.freeze();
    // Releasing the Lease saves most of a standby's 15 s wait. The controller detects a pause of 6 s or more.
    const pauseDetectable = sleep(6500);
    const lease = {
      apiVersion: "coordination.k8s.io/v1",
      kind: "Lease",
      metadata: { name: "classgate-routes", namespace: "classgate" },
    };
    await expectSuccess(api().patch(lease, { spec: { holderIdentity: "" } }));
    await fixture.setRule(team, { allowed: ["gold"] });
    await waitForCacheSync(sandbox, "tenants", team, (it) => it?.generation === 2);
    for (const { service, deposed } of writers) await waitForLeader(sandbox, service, deposed);
    await fixture.setRule(team, { allowed: [] });
    await waitForCacheSync(sandbox, "tenants", team, (it) => it?.generation === 3);
    await fixture.expectRevoked(buildPod(team, silver), /"silver" is not allowed/);
    await pauseDetectable;

    const seen = await recordGenerations(team, async () => {
      routesLeader.resume();
      for (const { service, deposed, lastWrite } of writers) {
        // Simulates a write that was in flight during the freeze.
        await withBus(sandbox, service, ({ js }) => js.publish(lastWrite.subject, lastWrite.text));
        await sleep(100);
        deposed.resume();
      }
      await fixture.waitForCaches();
    });
    expect(seen).toEqual([3]);
    await waitUntil(async () => (await routesLeader.scrapeMetrics()).getValue("classgate_leader") === 0);
    expect(await getWriteCount()).toBe(writesBefore);
    await fixture.expectDenied(buildPod(team, silver), 403, /"silver" is not allowed/);
  });

  test(
    "a store restored from a backup while the watcher is down does not allow a revoked class again",
    long,
    async () => {
      const { sandbox } = fixture;
      const team = await fixture.createCachedTeam({ allowed: ["gold"] });
      const restore = await backUpNats(sandbox);
      await startAll(sandbox, "nats");
      await fixture.setRule(team, { allowed: [] });
      await waitForCacheSync(sandbox, "tenants", team, (it) => it?.generation === 2);
      await killAll(sandbox, "watcher");

      const seen = await recordGenerations(team, async () => {
        await restore();
        await startAll(sandbox, "nats");
        const { text } = await waitUntil(() => readStoredEntry(sandbox, "watcher", changesJournal, "tenants", team));
        expect(text).toContain("gold");
        // A new watcher waits for five heartbeats, which is time enough for the cache to read the restored journal.
        await startAll(sandbox, "watcher");
        await fixture.waitForCaches();
      });
      expect(seen).toEqual([2]);
      await fixture.expectRevoked(buildPod(team, gold), /"gold" is not allowed/);
    },
  );

  test("after an etcd restore the restored state wins, although its versions are lower", long, async () => {
    const team = await fixture.createCachedTeam();
    const restore = await backUpEtcd(fixture.sandbox);
    for (let edit = 0; edit < 60; edit++) await fixture.setRule(team, { allowed: ["gold", `class-${edit}`] });
    const later = await fixture.createCachedTeam();
    await restore();

    await waitForCacheSync(fixture.sandbox, "tenants", team, (it) => it?.generation === 1);
    await waitForCacheSync(fixture.sandbox, "namespaces", later, (it) => it === undefined);
    await fixture.expectRevoked(buildPod(team, gold), /"gold" is not allowed/);
    await fixture.createTeamWithRoutes();
  });
});

describe("rebuildable", () => {
  test("after a 410, a deletion that the watches missed reaches the policy cache and the routes", async () => {
    const { sandbox } = fixture;
    const team = await fixture.createTeamWithRoutes();
    await fixture.withoutWatches(async () => {
      await expectSuccess(api().delete(buildTenant(team)));
      for (const service of ["watcher", "routes"]) sandbox.getProxy(service).expireWatches();
    });
    await waitForCacheSync(sandbox, "tenants", team, (it) => it === undefined);
    await fixture.expectRevoked(buildPod(team, silver), new RegExp(team));
  });

  test("after NATS is wiped, replicas keep their state until the new one is complete, and new ones wait", async () => {
    const { sandbox } = fixture;
    const [kept, deleted] = [await fixture.createCachedTeam(), await fixture.createCachedTeam()];
    await killAll(sandbox, "watcher");
    await expectSuccess(api().delete(buildTenant(deleted)));
    await killAll(sandbox, "nats");
    await wipeStore(sandbox.getReplica("nats"));
    const newReplica = await sandbox.addReplica("admission", { start: false });
    newReplica.launch();

    const listed = sandbox.proxy.holdNextRead(/\/tenants\?/);
    await startAll(sandbox, "nats");
    await startAll(sandbox, "watcher");
    const resume = await listed;
    await waitUntil(() => readStoredEntry(sandbox, "watcher", changesJournal, "namespaces", kept));
    await waitForLeader(sandbox, "policy-cache");
    await waitForHeartbeats(2);
    expect(await newReplica.isReady()).toBe(false);
    expect(await getEntry("tenants", kept)).toBeDefined();

    resume();
    await newReplica.waitUntilReady();
    await waitForCacheSync(sandbox, "tenants", deleted, (it) => it === undefined);
    expect(await getCacheEntry(newReplica, "tenants", kept)).toEqual(await getEntry("tenants", kept));
  });
});

describe("stable in an outage", () => {
  test("with NATS down a replica stays ready and evaluates, unless maxStaleness is set, and a grant expires on time", async () => {
    const { sandbox } = fixture;
    const team = await fixture.createTeamWithRoutes();
    const strict = await sandbox.addReplica("admission", { start: false });
    strict.env.CLASSGATE_MAX_STALENESS = "5";
    await strict.start();
    const strictReviews = new ReviewClient(sandbox, strict);
    onTestFinished(() => strictReviews.close());

    const expires = Math.ceil(Date.now() / 1000 + 6) * 1000;
    const grant = { namespaces: [team], priorityClasses: ["gold"], expires: new Date(expires), reason: "An incident" };
    await expectSuccess(api().create(buildClassGrant(team, grant)));
    await waitForCacheSync(sandbox, "classgrants", team);
    await Promise.all(["nats", "watcher", "policy-cache"].map((workload) => killAll(sandbox, workload)));

    const attempts = [];
    await waitUntil(async () => {
      const sentAt = Date.now();
      const { status } = await api().create(buildPod(team, gold));
      attempts.push({ sentAt, status, answeredAt: Date.now() });
      return sentAt >= expires;
    });
    const getStatuses = (predicate) => new Set(attempts.filter(predicate).map(({ status }) => status));
    expect(getStatuses(({ answeredAt }) => answeredAt < expires)).toEqual(new Set([201]));
    expect(getStatuses(({ sentAt }) => sentAt >= expires)).toEqual(new Set([403]));

    await waitUntil(async () => (await strict.scrapeMetrics()).getValue("classgate_policy_age_seconds") > 5, {
      what: "the age to grow",
      interval: 250,
    });
    expect(await admission().isReady()).toBe(true);
    expect((await expectSuccess(api().create(buildPod(team)))).spec.priorityClassName).toBe("bronze");
    await fixture.expectDenied(buildPod(team, gold), 403, /"gold" is not allowed/);
    expect(await strictReviews.validatePod(team, "silver")).toMatchObject({
      code: 503,
      message: expect.stringContaining("older than 5 s"),
    });

    // Routes do not depend on NATS.
    await fixture.setRule(team, { allowed: [] });
    await waitUntil(() => fixture.callsWebhook(team, "silver"), { what: "the route to be removed" });
  });
});

describe("a bounded blast radius", () => {
  test("with every process down, only requests that call the webhook fail, and observe mode admits them", async () => {
    const { sandbox } = fixture;
    const [team, exempt] = [await fixture.createTeamWithRoutes(), await fixture.createCachedTeam()];
    const running = await expectSuccess(api().create(buildPod(team)));
    const data = {
      apiVersion: "v1",
      kind: "PersistentVolumeClaim",
      metadata: { name: "data", namespace: team },
      spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
    };
    const claim = await expectSuccess(api().create(data));
    // A graceful shutdown releases leadership, so the next test does not wait for a takeover.
    const workloads = [...pipeline, "routes"].flatMap((workload) => sandbox.listReplicas(workload));
    await Promise.all(workloads.map((replica) => replica.stop()));

    await expectSuccess(api().create(buildPod(team, silver)));
    await expectSuccess(api().create({ ...data, metadata: { name: "more", namespace: team } }));
    for (const object of [
      buildPod(team),
      buildPod(team, gold),
      buildTenant(createUniqueName("new")),
      buildClassPolicy("new", { namespaceSelector: {} }),
      buildClassGrant("new", { namespaces: [team], priorityClasses: ["gold"], reason: "An outage" }),
    ]) {
      await fixture.expectDenied(object, 500, /failed calling webhook/);
    }
    expect((await api().patch(claim, { spec: { storageClassName: "fast" } })).status).toBe(500);

    const relabel = { metadata: { labels: { touched: "yes" } } };
    for (const object of [running, claim, buildTenant(team), buildNamespace(team)])
      await expectSuccess(api().patch(object, relabel));
    await expectSuccess(api().delete(running));
    await expectSuccess(api().create(buildPod("default")));

    const excluded = ["kube-system", "classgate"];
    for (const name of excluded) await expectSuccess(api().apply(buildNamespace(name, team)));
    await expectSuccess(api().apply(buildNamespace(exempt, exempt, { "classgate.dev/exempt": "true" })));
    // The API server learns of labels from a watch, in order: once it knows the last, it knows them all.
    await waitUntil(() => expectSuccess(api().create(buildPod(exempt, gold))), { what: "the exempt label" });
    for (const name of excluded) await expectSuccess(api().create(buildPod(name, gold)));

    await sandbox.setValues({ global: { observe: true } });
    try {
      await expectSuccess(api().create(buildPod(team, gold)));
    } finally {
      await sandbox.setValues({});
    }
  });
});

describe("NATS access control", () => {
  test("no other identity can write policy: directly, by a reply subject or by a delivery subject", async () => {
    const { sandbox } = fixture;
    const team = await fixture.createCachedTeam();
    const forgeries = [];
    for (const [owner, journal] of [
      ["watcher", changesJournal],
      ["policy-cache", policyJournal],
    ]) {
      forgeries.push({ owner, journal, ...(await readStoredEntry(sandbox, owner, journal, "tenants", team)) });
    }

    for (const identity of busIdentities) {
      const { nats } = await connectAs(sandbox, identity);
      for (const { subject, text } of forgeries.filter(({ owner }) => owner !== identity)) {
        nats.publish(subject, text.replaceAll("silver", "gold"));
        nats.publish("classgate.lookup", "{}", { reply: subject });
        nats.publish("classgate.read", '{"tenantLabel":"team"}', { reply: subject });
        for (const { stream } of [changesJournal, policyJournal]) {
          const name = createUniqueName("aimed");
          const config = { name, deliver_subject: subject, ack_policy: "none" };
          nats.publish(`classgate.api.STREAM.INFO.${stream}`, "", { reply: subject });
          const request = JSON.stringify({ stream_name: stream, config });
          nats.publish(`classgate.api.CONSUMER.CREATE.${stream}.${name}`, request, { reply: subject });
        }
      }
      await nats.flush();
      await nats.close();
    }

    await fixture.waitForCaches();
    for (const { owner, journal, subject, text } of forgeries) {
      expect(await readStoredEntry(sandbox, owner, journal, "tenants", team)).toEqual({ subject, text });
    }
    await fixture.expectDenied(buildPod(team, gold), 403, /"gold" is not allowed/);
  });

  test("a certificate from the cluster's own CA is rejected, whatever its name", async () => {
    const { servers, tls } = fixture.sandbox.getBusOptions("watcher");
    const { cert, key } = await fixture.sandbox.issueClientCertificate("watcher.bus.classgate");
    for (const client of [{ cert, key }, {}]) {
      await expect(connect({ servers, tls: { caFile: tls.caFile, ...client }, reconnect: false })).rejects.toThrow();
    }
    await (await connect({ servers, tls })).close();
  });
});

describe("an invalid object affects no other", () => {
  test("a namespace and a class of megabytes add under 20 kB to the journal, and the namespace is deny-all", async () => {
    const team = await fixture.createTeamWithRoutes();
    const getJournalBytes = async () =>
      (await (await waitForLeader(fixture.sandbox, "watcher")).scrapeMetrics()).getValue("classgate_journal_bytes");
    const before = await getJournalBytes();
    const objects = [buildLargeNamespace(`${team}-heavy`, team), buildLargeClass(team)];
    await createAll(api(), objects);
    onTestFinished(() => removeAll(api(), objects));
    await fixture.waitForCaches();

    expect((await getJournalBytes()) - before).toBeLessThan(20_000);
    await fixture.expectDenied(buildPod(`${team}-heavy`), 403, /-heavy" has more than 16 KiB of labels/);
    expect((await expectSuccess(api().create(buildPod(team)))).spec.priorityClassName).toBe("bronze");
  });

  test("a stored rule that cannot be parsed allows nothing, and is reported", long, async () => {
    const { sandbox } = fixture;
    const [healthy, badRule, badAnnotation] = await Promise.all([1, 2, 3].map(() => fixture.createCachedTeam()));
    // Observe mode stores what would otherwise be rejected.
    await sandbox.setValues({ global: { observe: true } });
    try {
      await fixture.setRule(badRule, { allowedRegex: "(?<=x)(" });
      await expectSuccess(
        api().patch(buildTenant(badAnnotation), { metadata: { annotations: { "classgate.dev/classes": "{[" } } }),
      );
    } finally {
      await sandbox.setValues({});
    }
    await Promise.all([fixture.waitForCaches(), waitForRoutes(sandbox)]);

    await fixture.expectDenied(buildPod(badRule, silver), 403, /allowedRegex/);
    await fixture.expectDenied(buildPod(badAnnotation, silver), 403, /classgate\.dev\/classes/);
    expect(await fixture.callsWebhook(healthy, "silver")).toBe(false);
    const log = (await waitForLeader(sandbox, "policy-cache")).readLogs();
    for (const team of [badRule, badAnnotation]) expect(log).toMatch(new RegExp(`"name":"${team}".*invalid`));
  });
});

describe("stable in a long outage", () => {
  test("a watch that goes silent is replaced within 70 s, and what it missed arrives", {
    ...long,
    timeout: 240_000,
  }, async () => {
    const { sandbox, since, laterWatches } = await silenceWatches();
    const replacement = await waitUntil(() => laterWatches()[0] ?? false, { timeout: 100_000, interval: 250 });
    // Five seconds more allow for a loaded machine.
    expect(replacement.time - since).toBeLessThan(75_000);
    await waitForCacheSync(sandbox, "namespaces", "missed");
  });
});
