import { AUDIT_STREAM, eventTypes, HEARTBEAT_SUBJECTS, parseEvent } from "@classgate/audit-events";
import { describe, expect, onTestFinished, test } from "vitest";
import {
  addTenant,
  cliPath,
  connectBusAs,
  deleteJetStreamStore,
  generateDecisions,
  goldAndSilver,
  parseStdoutEvents,
  readStoredEvents,
  runNode,
  waitForStoredEvents,
  waitUntilDrained,
} from "../harness/audit.ts";
import {
  buildClassPolicy,
  buildNamespace,
  expectSuccess,
  type Json,
  type Replica,
  ReviewClient,
  type Sandbox,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { describeEachRuntime } from "../harness/suites.ts";
import { useAuditSandbox, useResettingAuditSandbox } from "./sandbox.ts";

/** Re-creates the audit stream with a limit of 1 MiB, and returns the one audit replica that then runs. */
async function recreateSmallStream(sandbox: Sandbox): Promise<Replica> {
  const [audit, nats] = [sandbox.getReplica("audit"), sandbox.getReplica("nats")];
  await Promise.all(sandbox.listReplicas("audit").map((replica) => replica.stop()));
  Object.assign(audit.env, { CLASSGATE_RETENTION_BYTES: String(2 ** 20), CLASSGATE_RETENTION: "7200" });
  await audit.start();
  await deleteJetStreamStore(nats);
  return audit;
}

describe("a brief NATS outage", () => {
  const context = useAuditSandbox("deno");

  test("events that are sent again after NATS froze are stored once", async () => {
    const { sandbox, bus } = context;
    const name = await addTenant(sandbox, "frost");
    const [admission, nats] = [sandbox.getReplica("admission"), sandbox.getReplica("nats")];
    const client = new ReviewClient(sandbox);
    const logged = admission.readLogs().length;
    nats.freeze();
    onTestFinished(() => nats.resume());
    await Promise.all(Array.from({ length: 58 }, () => client.defaultPod(name)));
    client.close();
    // The first batch is unread in NATS's socket, and has timed out.
    await waitUntil(() => admission.readLogs().includes("cannot publish audit events", logged));
    nats.resume();
    await waitUntilDrained(sandbox, bus);

    const ids = (await readStoredEvents(bus, { tenant: "frost", category: "decision" })).map(({ id }) => id);
    expect([ids.length, new Set(ids).size]).toEqual([58, 58]);
  });
});

describe("a NATS outage", () => {
  const context = useResettingAuditSandbox("deno");

  test("10,000 decisions made while NATS restarts and audit is killed all reach the sink", {
    tags: ["long"],
    timeout: 400_000,
  }, async () => {
    const count = 10_000;
    const { sandbox } = context;
    const name = await addTenant(sandbox, "flood");
    const [nats, audits] = [sandbox.getReplica("nats"), sandbox.listReplicas("audit")];
    await Promise.all(audits.map((audit) => audit.stop()));
    for (const audit of audits) audit.env.CLASSGATE_SINKS = "stdout";
    await Promise.all(audits.map((audit) => audit.start()));

    const uids = new Set<string>();
    const waitForProgress = (fraction: number) => waitUntil(() => uids.size >= count * fraction, { timeout: 300_000 });
    const injectFaults = async () => {
      await waitForProgress(0.1);
      await Promise.all(audits.map((audit) => audit.kill()));
      await waitForProgress(0.2);
      await audits[0].start();
      await waitForProgress(0.35);
      await nats.stop();
      await waitForProgress(0.5);
      await nats.start();
    };
    await Promise.all([generateDecisions(sandbox, name, count, { dryRunEvery: 20, uids }), injectFaults()]);
    const owner = await connectBusAs(sandbox, "audit");
    onTestFinished(() => owner.nats.close());
    await waitUntilDrained(sandbox, owner, "stdout");

    const events = parseStdoutEvents(audits).filter(
      ({ type, data }) => type === eventTypes.decision && data.tenant === "flood",
    );
    const uidById = new Map(events.map(({ id, data }) => [id, data.requestUid]));
    const seen = new Set(uidById.values());
    expect([...uids].filter((uid) => !seen.has(uid))).toEqual([]);
    // So no dry run is among them, and no decision has two ids.
    expect(uidById.size).toBe(uids.size);
    expect(
      (await sandbox.getReplica("admission").scrapeMetrics()).getValue("classgate_audit_events_dropped_total"),
    ).toBe(0);
  });

  test("a replica that stops while NATS is down writes its buffer to standard output", { tags: ["long"] }, async () => {
    const { sandbox } = context;
    const name = await addTenant(sandbox, "stranded");
    const [admission, nats] = [sandbox.getReplica("admission"), sandbox.getReplica("nats")];
    admission.env.CLASSGATE_AUDIT_BUFFER_BYTES = "400000";
    await admission.restart();
    await nats.stop();
    const uids = await generateDecisions(sandbox, name, 1000);
    const exitCode = await admission.stop();
    delete admission.env.CLASSGATE_AUDIT_BUFFER_BYTES;
    await nats.start();
    await admission.start();

    expect(exitCode).toBe(0);
    const events = parseStdoutEvents([admission]).map((event) => parseEvent(JSON.stringify(event)));
    const decisions = events.filter(({ data }) => uids.delete(data.requestUid));
    expect(decisions.length).toBeGreaterThan(300);
    // What overflowed is counted there too.
    expect(events.slice(decisions.length)).toMatchObject([
      { type: eventTypes.gap, data: { reason: "overflow", tenant: "stranded", lost: uids.size } },
    ]);
  });

  test("a replica that is killed while NATS is down leaves a gap event", {
    tags: ["long"],
    timeout: 300_000,
  }, async () => {
    const { sandbox, bus } = context;
    const name = await addTenant(sandbox, "crash");
    const [admission, nats] = [sandbox.getReplica("admission"), sandbox.getReplica("nats")];
    const client = new ReviewClient(sandbox);
    await client.defaultPod(name);
    const [{ id }] = await waitForStoredEvents(bus, 1, { tenant: name, category: "decision" });
    // The stream was re-created after the previous test, so it lacks this replica's heartbeat until the next one.
    const owner = await connectBusAs(sandbox, "audit");
    onTestFinished(() => owner.nats.close());
    await waitUntil(async () => {
      const { state } = await owner.jsm.streams.info(AUDIT_STREAM, { subjects_filter: HEARTBEAT_SUBJECTS });
      return Object.keys(state.subjects ?? {}).some((subject) => id.startsWith(subject.split(".").at(-1)));
    });
    await nats.stop();
    await client.defaultPod(name);
    client.close();
    const respondedAt = Date.now();
    await admission.kill();
    await nats.start();
    await admission.start();

    const isPublisherGap = ({ type, data }: Json) =>
      type === eventTypes.gapV2 && id.startsWith(data.publisher.idPrefix);
    const findGap = async () => (await readStoredEvents(bus, { category: "gap" })).find(isPublisherGap) ?? false;
    const gap = await waitUntil(findGap, { timeout: 200_000, interval: 2000 });
    expect(gap.data).toMatchObject({ reason: "disconnected", publisher: { source: "/classgate/admission" } });
    expect(Date.parse(gap.data.from)).toBeLessThan(respondedAt);
    await waitUntil(() => expect(parseStdoutEvents(sandbox.listReplicas("audit"))).toContainEqual(gap));
    const { stderr } = await runNode([cliPath, "events", "--tenant", name], sandbox.env);
    expect(stderr).toMatch(/^warning: .* may be missing: "\/classgate\/admission" on ".+" disconnected\n$/);
  });
});

describeEachRuntime("event limits", (runtime) => {
  const context = useResettingAuditSandbox(runtime);

  test("an overflow drops only the high-volume tenant's events, is counted and records a gap, and shutdown flushes the rest", {
    tags: ["long"],
  }, async () => {
    const { sandbox, bus } = context;
    const [highVolume, lowVolume] = [await addTenant(sandbox, "flooding"), await addTenant(sandbox, "modest")];
    const [admission, nats] = [sandbox.getReplica("admission"), sandbox.getReplica("nats")];
    admission.env.CLASSGATE_AUDIT_BUFFER_BYTES = "200000";
    await admission.restart();
    await nats.stop();
    const { size } = await generateDecisions(sandbox, highVolume, 1000);
    const client = new ReviewClient(sandbox);
    for (let n = 0; n < 20; n++) expect((await client.defaultPod(lowVolume)).applied).toBe("silver");
    client.close();
    const dropped = (await admission.scrapeMetrics()).getValue("classgate_audit_events_dropped_total");
    expect(dropped).toBeGreaterThan(600);
    await nats.start();
    expect(await admission.stop()).toBe(0);
    delete admission.env.CLASSGATE_AUDIT_BUFFER_BYTES;
    await admission.start();

    const deduplicate = (events: Json[]) => [...new Map(events.map((event) => [event.id, event.data])).values()];
    const gaps = deduplicate(await waitForStoredEvents(bus, 1, { category: "gap" }));
    for (const gap of gaps) expect(gap).toMatchObject({ reason: "overflow", tenant: "flooding" });
    expect(gaps.reduce((sum, { lost }) => sum + lost, 0)).toBe(dropped);
    expect(deduplicate(await readStoredEvents(bus, { tenant: "modest", outcome: "defaulted" }))).toHaveLength(20);
    expect(deduplicate(await readStoredEvents(bus, { tenant: "flooding", outcome: "defaulted" }))).toHaveLength(
      size - dropped,
    );
  });

  test("a deleted store gets a new stream, in which only high-volume owners' events are evicted", {
    tags: ["long"],
  }, async () => {
    const { sandbox, bus } = context;
    for (const name of ["loud", "quiet"]) await addTenant(sandbox, name);
    const audit = await recreateSmallStream(sandbox);
    await waitForStoredEvents(bus, 1, { tenant: "loud", category: "policy" });
    expect((await bus.imported.jsm.streams.info(AUDIT_STREAM)).config).toMatchObject({ max_age: 7200e9 });
    expect((await audit.scrapeMetrics()).getValue("classgate_audit_evicting")).toBe(0);

    // Two namespaces of no tenant, which must also be evicted independently.
    const rules = { namespaceSelector: { matchLabels: { bare: "yes" } }, ...goldAndSilver };
    await expectSuccess(sandbox.api.create(buildClassPolicy("bare", rules)));
    for (const name of ["hog", "shy"])
      await expectSuccess(sandbox.api.create(buildNamespace(name, undefined, { bare: "yes" })));
    await waitForCacheSync(sandbox, "namespaces", "shy", Boolean);
    const client = new ReviewClient(sandbox);
    for (let n = 0; n < 150; n++) await client.defaultPod(n % 15 ? "quiet" : "shy");
    // These have fewer events than the quiet tenant, and more bytes.
    const long = { name: "\u0001".repeat(512), userInfo: { username: "\u0001".repeat(512) } };
    for (let n = 0; n < 120; n++) await client.defaultPod("loud", long);
    client.close();
    const { size } = await generateDecisions(sandbox, "hog", 1500);
    await waitUntilDrained(sandbox, bus);
    const owner = await connectBusAs(sandbox, "audit");
    onTestFinished(() => owner.nats.close());
    await waitUntilDrained(sandbox, owner, "stdout");

    await waitUntil(async () => {
      const events = await readStoredEvents(bus, {});
      const totals = ["quiet", "shy", "loud", "hog"].map((name) => {
        const gaps = events.filter(({ data }) => data.reason === "evicted" && (data.tenant ?? data.namespace) === name);
        const lost = gaps.reduce((sum, { data }) => sum + data.lost, 0);
        return [lost > 0, lost + events.filter(({ data }) => data.object?.namespace === name).length];
      });
      expect(totals).toEqual([
        [false, 140],
        [false, 10],
        [true, 120],
        [true, size],
      ]);
    });
    const lowVolume = await readStoredEvents(bus, { tenant: "quiet" });
    expect(parseStdoutEvents([audit])).toEqual(expect.arrayContaining(lowVolume));
    expect((await audit.scrapeMetrics()).getValue("classgate_audit_evicting")).toBe(1);

    const events = (...args: string[]) => runNode([cliPath, "events", ...args], sandbox.env);
    const [lowVolumeOutput, highVolumeOutput, past] = await Promise.all([
      events("--tenant", "quiet"),
      events("-n", "hog", "--user", "nobody"),
      events("--policy-at", "0s"),
    ]);
    expect([lowVolumeOutput.stderr, past.stderr, past.code]).toEqual(["", "", 0]);
    expect(highVolumeOutput.stderr).toMatch(/^warning: .* were evicted from the full stream/);
  });

  test("an event that is too large for the stream is counted as lost, and blocks no other", {
    tags: ["long"],
  }, async () => {
    const { sandbox, bus } = context;
    await recreateSmallStream(sandbox);
    await waitForStoredEvents(bus, 1, { category: "policy" });
    const allowed = Array.from({ length: 3000 }, (_, n) => `class-${n}`.padEnd(60, "x"));
    await addTenant(sandbox, "wordy", { priorityClasses: { allowed } });
    await waitForStoredEvents(bus, 1, { tenant: "wordy", category: "policy" });
    const [{ data }] = await waitForStoredEvents(bus, 1, { tenant: "wordy", category: "gap" });
    expect(data).toMatchObject({ reason: "overflow", lost: 1 });
  });
});
