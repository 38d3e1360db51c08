/** @module-tag long */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { killAll, waitForFailoverState } from "../harness/fault-controls.ts";
import { buildLastRelease } from "../harness/last-release.ts";
import { Loop } from "../harness/loop.ts";
import {
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  defaultServices,
  expectSuccess,
  getPackageRoot,
  startTestSandbox,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import { getReport, waitForRoutes } from "../harness/wait-for-routes.ts";

let release: Awaited<ReturnType<typeof buildLastRelease>>;
beforeAll(async () => {
  release = await buildLastRelease();
}, 600_000);
afterAll(() => release?.remove());

/** Returns a ClassPolicy and a ClassGrant that set every field. */
function readStoredObjects() {
  return readFileSync(join(getPackageRoot(), "packages/policy/src/resources/stored-48f80d7.jsonl"), "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).stored)
    .filter(({ metadata }) => metadata.name === "every-field")
    .map(({ apiVersion, kind, metadata: { name }, spec }) => ({ apiVersion, kind, metadata: { name }, spec }));
}

test.for([false, true])(
  "an upgrade with nativeDefaults=%s admits no forbidden pod, and denies no allowed one",
  {
    timeout: 600_000,
  },
  async (nativeDefaults) => {
    const sandbox = await startTestSandbox({
      root: release.root,
      services: [...defaultServices, "routes"],
      replicas: { admission: 2, watcher: 2, "policy-cache": 2 },
      // The chart's default. In one second the API server does not use, and so release, all of its idle connections.
      values: { admission: { shutdownDelay: 5 }, ...(nativeDefaults && { global: { nativeDefaults } }) },
    });
    onTestFinished(() => sandbox.stop());
    const { api } = sandbox;
    const runsLastRelease = () =>
      sandbox.listReplicas("admission").map(({ command }) => `${command}`.includes(release.root));
    expect(runsLastRelease()).toEqual([true, true]);

    for (const name of ["gold", "silver", "bronze"]) await expectSuccess(api.create(buildPriorityClass(name)));
    const oil = buildTenant("oil", { priorityClasses: { allowed: ["silver"], default: "bronze" } });
    const grant = buildClassGrant("launch", { namespaces: ["granted"], priorityClasses: ["gold"], reason: "Launch" });
    const policy = buildClassPolicy("lab", {
      namespaceSelector: { matchLabels: { tier: "lab" } },
      priorityClasses: { allowed: ["silver"], default: "bronze" },
    });
    const storedObjects = readStoredObjects();
    const namespaces = [
      buildNamespace("oil", "oil"),
      ...["lab", "granted"].map((name) => buildNamespace(name, undefined, { tier: "lab" })),
      buildNamespace("orphan", "gone"),
    ];
    for (const object of [oil, ...namespaces, ...storedObjects, grant, policy]) await expectSuccess(api.create(object));
    // The last release reports its routes in another format, which only its own status writer reads.
    for (const object of [oil, grant, policy]) {
      await waitUntil(async () => {
        const { status } = await expectSuccess(api.get(object));
        expect(status.conditions).toContainEqual(expect.objectContaining({ type: "Ready", status: "True" }));
      });
    }
    await sandbox.waitForAdmissionConfig();
    await waitForCacheSync(sandbox, "tenants", "oil");
    await waitForCacheSync(sandbox, "namespaces", "orphan");

    const startPodStream = (namespaceName, priorityClassName, query = {}) => {
      const outcomes = [];
      const create = async () => {
        const { status, body } = await api.create(buildPod(namespaceName, { priorityClassName }), { query });
        outcomes.push(body.spec?.priorityClassName ?? `${status} ${body.message}`);
      };
      // A denial can take a second, so one client would leave gaps.
      const loops = Array.from({ length: query.dryRun ? 1 : 4 }, () => new Loop(create, 50).start());
      return { outcomes, stop: () => Promise.all(loops.map((loop) => loop.stop())) };
    };
    const streams = {
      forbidden: startPodStream("oil", "gold"),
      orphaned: startPodStream("orphan", "gold"),
      allowed: startPodStream("oil", "silver", { dryRun: "All" }),
      defaulted: startPodStream("oil", undefined, { dryRun: "All" }),
      forbiddenByPolicy: startPodStream("lab", "gold"),
      allowedByPolicy: startPodStream("lab", "silver", { dryRun: "All" }),
      defaultedByPolicy: startPodStream("lab", undefined, { dryRun: "All" }),
      granted: startPodStream("granted", "gold", { dryRun: "All" }),
    };
    const waitForMoreResults = () => {
      const targetCount = streams.forbidden.outcomes.length + 20;
      return waitUntil(() => streams.forbidden.outcomes.length > targetCount);
    };
    try {
      await waitForMoreResults();
      await sandbox.upgrade({});
      await Promise.all([waitForFailoverState(sandbox, false), waitForRoutes(sandbox)]);
      await waitForMoreResults();
    } finally {
      await Promise.all(Object.values(streams).map(({ stop }) => stop()));
    }

    const listUnexpected = ({ outcomes }, expected) =>
      [...new Set(outcomes)].filter((outcome) => !expected.test(outcome));
    expect(runsLastRelease()).toEqual([false, false]);
    expect(listUnexpected(streams.forbidden, /^403 .*"gold" is not allowed/)).toEqual([]);
    expect(listUnexpected(streams.orphaned, /^403 .*"gone"|^503 .*Try again/)).toEqual([]);
    expect(new Set(streams.allowed.outcomes)).toEqual(new Set(["silver"]));
    expect(new Set(streams.defaulted.outcomes)).toEqual(new Set(["bronze"]));
    expect(listUnexpected(streams.forbiddenByPolicy, /^403 .*"gold" is not allowed/)).toEqual([]);
    expect(new Set(streams.allowedByPolicy.outcomes)).toEqual(new Set(["silver"]));
    expect(new Set(streams.defaultedByPolicy.outcomes)).toEqual(new Set(["bronze"]));
    expect(new Set(streams.granted.outcomes)).toEqual(new Set(["gold"]));
    for (const name of ["oil", "orphan", "lab"])
      expect((await expectSuccess(api.list("v1", "Pod", name))).items).toEqual([]);
    for (const object of storedObjects) expect((await expectSuccess(api.get(object))).spec).toEqual(object.spec);

    await expectSuccess(api.patch(oil, { spec: { priorityClasses: { allowed: ["gold"] } } }));
    await waitForCacheSync(sandbox, "tenants", "oil", ({ generation }) => generation === 2);
    await expectSuccess(api.create(buildPod("oil", { priorityClassName: "gold" })));

    if (!nativeDefaults) return;
    // The upgrade deleted the chart's binding, so only a binding that the controller created can apply this default.
    await waitForRoutes(sandbox);
    expect((await getReport(api))?.nativeDefaults).toBe("on");
    await killAll(sandbox, "admission");
    expect((await expectSuccess(api.create(buildPod("lab")))).spec.priorityClassName).toBe("bronze");
  },
);
