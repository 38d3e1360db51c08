import { EventEmitter } from "node:events";
import { sleep } from "@classgate/async";
import { LeaderTerm } from "@classgate/controller";
import { matchesLabelSelector } from "@classgate/policy";
import { decodeReport, getGenerationId, isDisabled, listShardNames } from "@classgate/routes";
import { createConfiguration, createPolicy, putObject } from "@classgate/routes/testing";
import { Registry } from "prom-client";
import { expect, onTestFinished, test, vi } from "vitest";
import { leadRoutes } from "./controller.ts";
import { MemoryApiServer } from "./memory-api-server.ts";
import { createMetrics } from "./metrics.ts";
import { BURST_BYTES, BYTES_PER_MINUTE, createWriteBudget } from "./write-budget.ts";

const [MUTATING, VALIDATING] = ["mutatingwebhookconfigurations", "validatingwebhookconfigurations"];
const waitUntil = (check) => vi.waitUntil(check, { interval: 5, timeout: 20_000 });

/** Starts a controller with the Tenants oil and gas, and waits for its first report. */
async function startController(servesMutatingPolicies = false) {
  const server = new MemoryApiServer();
  server.servesMutatingPolicies = servesMutatingPolicies;
  const policy = createPolicy(3);
  const changes = new EventEmitter();
  const source = {
    policy,
    ageMs: 0,
    refresh: async () => {},
    onChange: (listener) => {
      changes.on("change", listener);
      return () => changes.off("change", listener);
    },
  };
  const getReport = () => decodeReport(server.get("configmaps", "classgate-routes"));
  const setTenant = async (name, priorityClasses) => {
    putObject(policy, "tenants", name, { spec: { priorityClasses } });
    changes.emit("change", "tenants", name);
    await waitUntil(() => getReport()?.applied.has(getGenerationId(policy.getTenant(name))));
  };
  /** Returns the conditions of the enabled validating entries that select `team`, each with its first class name. */
  const listConditions = (team, resource = VALIDATING) =>
    server
      .list(resource)
      .flatMap(({ webhooks }) => webhooks)
      .filter(({ objectSelector, matchConditions }) => matchConditions && !objectSelector.matchExpressions)
      .filter(({ namespaceSelector }) => matchesLabelSelector(namespaceSelector, { team }))
      .map(({ matchConditions }) => /"(c\d)"/.exec(matchConditions[0].expression)?.[1] ?? "always");

  for (const resource of [MUTATING, VALIDATING]) server.store(resource, createConfiguration());
  server.store("configmaps", { metadata: { name: "classgate-routes" } });
  const log = { info() {}, warn() {}, error() {} };
  const leadership = new AbortController();
  const options = {
    client: server,
    source,
    log,
    namespace: "classgate",
    metrics: createMetrics(new Registry(), source),
  };
  const running = new LeaderTerm(leadership.signal).run((term) => leadRoutes(options, term)).catch(() => {});
  onTestFinished(() => {
    leadership.abort();
    return running;
  });
  await Promise.all([setTenant("oil", { allowed: ["c0"] }), setTenant("gas", { allowed: ["c1"] })]);
  const setPolicy = (name, key) => {
    const spec = { namespaceSelector: { matchLabels: { [key]: "true" } }, storageClasses: { allowed: [name] } };
    putObject(policy, "classpolicies", name, { spec });
    changes.emit("change", "classpolicies", name);
    return getGenerationId(policy.get("classpolicies", name));
  };
  return { server, policy, getReport, setTenant, setPolicy, listConditions };
}

test("a revocation is reported only after both stages have it, mutation first", async () => {
  const { server, setTenant, listConditions } = await startController();
  server.writes.length = 0;
  await setTenant("oil", { allowed: ["c2"] });
  expect(server.writes).toEqual([MUTATING, VALIDATING, "configmaps"]);
  expect([listConditions("oil"), listConditions("gas"), listConditions("unknown")]).toEqual([
    ["c2"],
    ["c1"],
    ["always"],
  ]);
});

test("a revocation reaches the mutating stage while an earlier write of the validating stage is pending", async () => {
  const { server, setTenant, listConditions } = await startController();
  const pending = Promise.withResolvers();
  server.delayWrite = (resource) => (resource === VALIDATING ? pending.promise : undefined);
  const first = setTenant("oil", { allowed: ["c2"] });
  await waitUntil(() => listConditions("oil", MUTATING)[0] === "c2");
  const second = setTenant("gas", { allowed: ["c0"] });
  await waitUntil(() => listConditions("gas", MUTATING)[0] === "c0");
  expect(listConditions("gas")).toEqual(["c1"]);
  pending.resolve();
  await Promise.all([first, second]);
  expect([listConditions("oil"), listConditions("gas")]).toEqual([["c2"], ["c0"]]);
});

test("a change leaves the chart's configurations as they are", async () => {
  const { server, setTenant } = await startController();
  const getMains = () => [MUTATING, VALIDATING].map((resource) => server.get(resource, "classgate"));
  const before = getMains();
  await setTenant("oil", { allowed: ["c2"] });
  expect(getMains()).toEqual(before);
});

test("300 new policies are reported while another policy changes after every write", async () => {
  const { server, getReport, setPolicy } = await startController();
  let changeCount = 0;
  server.delayWrite = () => void setPolicy("changing", `key-${changeCount++}`);
  const ids = Array.from({ length: 300 }, (_, index) => setPolicy(`policy-${index}`, `own-${index}`));
  await waitUntil(() => ids.every((id) => getReport().applied.has(id)));
  const names = server.list(VALIDATING).flatMap(({ webhooks }) => webhooks.map(({ name }) => name));
  expect(names.filter((name) => name.startsWith("outdated-")).length).toBeLessThan(5);
});

test("while copies are pending, a revocation reaches both stages, and a later fallback is not removed", async () => {
  const { server, policy, setTenant, setPolicy, listConditions } = await startController();
  const [firstCopyShard] = listShardNames("classgate", "copies");
  const [started, pending] = [Promise.withResolvers(), Promise.withResolvers()];
  server.delayWrite = (resource, name) => {
    if (resource !== VALIDATING || name !== firstCopyShard) return undefined;
    started.resolve();
    return pending.promise;
  };
  setPolicy("free", "tier");
  await started.promise;
  const revoked = setTenant("oil", { allowed: ["c2"] });
  await waitUntil(() => listConditions("oil")[0] === "c2");

  policy.set("tenants", "broken", { name: "broken", uid: "broken", generation: 1, owners: [], rules: null });
  const failed = setTenant("gas", { allowed: [] });
  await waitUntil(() => listConditions("gas").includes("always"));
  const fallback = server.get(VALIDATING, "classgate");
  pending.resolve();
  await Promise.all([revoked, failed]);
  expect(server.get(VALIDATING, "classgate")).toEqual(fallback);
});

test("the entries of a re-created configuration stay enabled until its routes are stored", async () => {
  const { server, getReport, setPolicy, listConditions } = await startController();
  const [firstCopyShard] = listShardNames("classgate", "copies");
  let isRecreated = false;
  let conditionsWhenDisabled: string[] | undefined;
  server.delayWrite = async (resource, name) => {
    if (resource === VALIDATING && name === "classgate") conditionsWhenDisabled ??= listConditions("oil");
    if (resource === VALIDATING && name === firstCopyShard && !isRecreated) {
      isRecreated = true;
      for (const { metadata } of server.list(VALIDATING)) server.remove(VALIDATING, metadata.name);
      server.store(VALIDATING, createConfiguration());
      // The controller has seen the deletions, and waits for its minimum interval before the next plan.
      await sleep(20);
    }
  };
  const id = setPolicy("free", "tier");
  await waitUntil(() => conditionsWhenDisabled && getReport().applied.has(id));
  expect(conditionsWhenDisabled).toEqual(["c0"]);
});

test("a rejected condition is dropped, reported for its Tenant alone, and holds back no other revocation", async () => {
  const { server, policy, getReport, setTenant, listConditions } = await startController();
  server.validate = ({ webhooks = [] }) => {
    const index = webhooks.findIndex(({ matchConditions }) => matchConditions?.[0].expression.includes("poison"));
    return index < 0 ? undefined : { status: 422, field: `webhooks[${index}].matchConditions[0].expression` };
  };
  await Promise.all([setTenant("oil", { allowed: ["c0", "poison"] }), setTenant("gas", { allowed: ["c2"] })]);
  expect([listConditions("oil"), listConditions("gas")]).toEqual([["always"], ["c2"]]);
  expect(getReport().errors).toEqual({
    [getGenerationId(policy.getTenant("oil"))]: expect.stringContaining("rejected its match condition"),
  });

  await setTenant("oil", { allowed: ["c0"] });
  expect([listConditions("oil"), getReport().errors]).toEqual([["c0"], {}]);
});

test.for([403, 500])(
  "a write that keeps failing with %s makes every Tenant call the webhook, until one succeeds",
  async (status) => {
    const { server, getReport, setTenant, listConditions } = await startController();
    server.validate = (object) => (JSON.stringify(object).includes("poison") ? { status } : undefined);
    await setTenant("oil", { allowed: ["poison"] });
    // The shards keep their entries, which can only add calls.
    expect([listConditions("oil"), listConditions("gas")]).toEqual([
      ["always", "c0"],
      ["always", "c1"],
    ]);
    expect(getReport().failure).toContain(`writing the mutating routes failed: ${status}`);

    await setTenant("oil", { allowed: ["c2"] });
    expect([listConditions("oil"), listConditions("gas"), getReport().failure]).toEqual([["c2"], ["c1"], undefined]);
  },
);

test("if planning throws, every Tenant calls the webhook", async () => {
  const { policy, getReport, setTenant, listConditions } = await startController();
  policy.set("tenants", "broken", { name: "broken", uid: "broken", generation: 1, owners: [], rules: null });
  await setTenant("oil", { allowed: [] });
  expect(listConditions("oil")).toEqual(["always", "c0"]);
  expect(getReport().failure).toMatch(/^planning failed: /);
});

test("native defaults are written where the API is served, and deleted if the API server rejects them", async () => {
  const { server, getReport, setTenant } = await startController(true);
  await setTenant("oil", { default: "c0" });
  expect(getReport().nativeDefaults).toBe("on");
  const listNames = () =>
    ["mutatingadmissionpolicies", "mutatingadmissionpolicybindings"].flatMap((resource) =>
      server.list(resource).map(({ metadata }) => metadata.name),
    );
  expect(listNames()).toEqual(["classgate-defaults", "classgate-defaults"]);

  server.validate = ({ spec }) => (spec?.mutations ? { status: 422 } : undefined);
  await setTenant("oil", { default: "c1" });
  expect([getReport().nativeDefaults, listNames()]).toEqual(["rejected", []]);
});

test("the configuration that the chart no longer names is disabled, and enabled again when it is named", async () => {
  const { server } = await startController();
  for (const resource of [MUTATING, VALIDATING])
    server.store(resource, createConfiguration("classgate-observe", { observe: true }));
  for (const [active, stale] of [
    ["classgate-observe", "classgate"],
    ["classgate", "classgate-observe"],
  ]) {
    server.store("configmaps", {
      metadata: { name: "classgate-routes", annotations: { "classgate.dev/configuration": active } },
    });
    const listDisabled = () =>
      [MUTATING, VALIDATING].flatMap((resource) =>
        server
          .list(resource)
          .filter(isDisabled)
          .map(({ metadata }) => metadata.name),
      );
    await vi.waitFor(() => expect(listDisabled()).toEqual([stale, stale]), { timeout: 20_000 });
  }
});

test("deleted configurations are not created again, their shards are deleted, and nothing is reported as applied", async () => {
  const { server, getReport, setTenant } = await startController();
  const createNames = (prefix) => Array.from({ length: 100 }, (_, index) => `${prefix}${index}`.padEnd(250, "x"));
  await Promise.all(["a", "b", "c", "d", "e"].map((name) => setTenant(name, { allowed: createNames(name) })));
  expect(server.list(VALIDATING).map(({ metadata }) => metadata.name)).toContain("classgate-routes-1");
  for (const resource of [MUTATING, VALIDATING]) server.remove(resource, "classgate");
  await waitUntil(() => getReport().applied.size === 0);
  expect([server.list(MUTATING), server.list(VALIDATING)]).toEqual([[], []]);
});

test("the write budget lets less than 100 MiB through in ten minutes", async () => {
  expect(BURST_BYTES + 10 * BYTES_PER_MINUTE).toBeLessThan(100 * 2 ** 20);
  const leadership = new AbortController();
  const reserveBytes = createWriteBudget(leadership.signal);
  await reserveBytes(BURST_BYTES);
  const next = reserveBytes(BURST_BYTES).then(() => leadership.signal.aborted);
  setImmediate(() => leadership.abort());
  expect(await next).toBe(true);
});
