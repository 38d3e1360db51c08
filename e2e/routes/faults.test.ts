/** @module-tag long */
// Inputs within the documented limits, and outages, under which routes must stay correct. The tests of a group share
// a sandbox, and those that leave many objects in it come last.

import { readFileSync } from "node:fs";
import { ACTIVE_CONFIGURATION_ANNOTATION, isDisabled, STAGES } from "@classgate/routes";
import { afterAll, afterEach, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { runClassgate } from "../harness/cli.ts";
import { dryRun } from "../harness/expectations.ts";
import { killAll, waitForLeader } from "../harness/fault-controls.ts";
import { createAll, createOwnKeyPolicies, generateLabels, removeAll } from "../harness/large-objects.ts";
import {
  buildClassGrant,
  buildClassPolicy,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  type Json,
  type Manifest,
  parseManifests,
  pipeline,
  type Sandbox,
  type SandboxOptions,
  startTestSandbox,
  waitForCacheSync,
  waitUntil,
} from "../harness/mod.ts";
import {
  getConfigurationRef,
  getReport,
  listConfigurations,
  reportConfigMap,
  waitForRoutes,
} from "../harness/wait-for-routes.ts";
import { createWorkloads } from "../harness/workloads.ts";

const timeout = 300_000;
let sandbox: Sandbox;

function useSandbox(options: SandboxOptions): void {
  beforeAll(async () => {
    sandbox = await startTestSandbox(options);
    await createAll(sandbox.api, [
      buildPriorityClass("gold"),
      buildPriorityClass("silver"),
      buildPriorityClass("bronze"),
    ]);
  });
  afterEach(() => Promise.all(listReplicas().map((replica) => replica.start())), timeout);
  afterAll(() => sandbox?.stop());
}

function listReplicas() {
  return ["nats", ...pipeline, "tenancy", "routes"].flatMap((workload) => sandbox.listReplicas(workload));
}

async function killClassgate(): Promise<void> {
  await Promise.all(listReplicas().map((replica) => replica.kill()));
}

async function createAndRoute(...objects: Manifest[]): Promise<void> {
  await createAll(sandbox.api, objects);
  await waitForRoutes(sandbox, timeout);
}

/** Creates a Tenant that allows gold and silver, and a namespace of the same name. */
async function createTeam(name: string): Promise<void> {
  await createAndRoute(
    buildTenant(name, { priorityClasses: { allowed: ["gold", "silver"] } }),
    buildNamespace(name, name),
  );
  await expectAdmitted(name, "gold");
}

async function revokeGold(tenantName: string): Promise<void> {
  await expectSuccess(
    sandbox.api.patch(buildTenant(tenantName), { spec: { priorityClasses: { allowed: ["silver"] } } }),
  );
}

function expectAdmitted(namespaceName: string, priorityClassName?: string): Promise<Json> {
  return expectSuccess(sandbox.api.create(buildPod(namespaceName, { priorityClassName })));
}

async function expectDenied(
  namespaceName: string,
  priorityClassName: string | undefined,
  message: RegExp,
  status = 403,
) {
  const object = buildPod(namespaceName, { priorityClassName });
  const response = await sandbox.api.create(object);
  expect([response.status, response.body.message]).toEqual([status, expect.stringMatching(message)]);
  expect((await sandbox.api.get(object)).status).toBe(404);
}

async function waitForDenial(namespaceName: string, priorityClassName: string): Promise<void> {
  const isDenied = async () => !(await sandbox.api.create(buildPod(namespaceName, { priorityClassName }), dryRun)).ok;
  await waitUntil(isDenied, { what: `the denial of ${priorityClassName} in ${namespaceName}` });
  await expectDenied(namespaceName, priorityClassName, new RegExp(`"${priorityClassName}" is not allowed`));
}

async function getReadyCondition(object: Manifest): Promise<Json> {
  return (await expectSuccess(sandbox.api.get(object))).status?.conditions?.find(({ type }: Json) => type === "Ready");
}

function waitForReadyStatus(object: Manifest, status: "True" | "False"): Promise<void> {
  return waitUntil(async () => expect(await getReadyCondition(object)).toMatchObject({ status }), { interval: 200 });
}

/** Runs `classgate doctor`, and returns its exit code and its findings about routes. */
async function runDoctor(): Promise<{ code: number; routes: string[] }> {
  const { code, stdout, stderr } = await runClassgate(["doctor", "-o", "json"], { env: sandbox.env });
  expect(stdout, stderr).not.toBe("");
  const findings = JSON.parse(stdout).findings.filter(({ check }: Json) => check === "routes");
  return { code, routes: findings.map(({ status, message }: Json) => `${status}: ${message}`) };
}

async function deleteConfigurations(name?: string): Promise<void> {
  for (const stage of STAGES) await expectSuccess(sandbox.api.delete(getConfigurationRef(stage, name)));
}

async function listAllConfigurations(): Promise<Json[]> {
  return (await Promise.all(STAGES.map((stage) => listConfigurations(sandbox.api, stage)))).flat();
}

function testOwnKeyRevocation(): void {
  test("with 300 policies on their own keys, a deleted grant is denied and the leader keeps its Lease", {
    timeout,
  }, async () => {
    const critical = "system-node-critical";
    const grant = buildClassGrant("critical", { namespaces: ["granted"], priorityClasses: [critical], reason: "test" });
    await createAndRoute(buildNamespace("granted", undefined, { "key-299": "true" }), grant);
    const leader = await waitForLeader(sandbox, "routes");
    const countLeaderTerms = () => leader.readLogs().match(/^(?=.*"classgate-routes").*"leading".*$/gm)?.length ?? 0;
    const termCount = countLeaderTerms();
    expect(termCount).toBeGreaterThan(0);
    await createAndRoute(...createOwnKeyPolicies("key", 300));
    await expectAdmitted("granted", critical);

    await expectSuccess(sandbox.api.delete(grant));
    await waitForDenial("granted", critical);
    await waitForRoutes(sandbox, timeout);
    expect(await getReport(sandbox.api)).toMatchObject({ failure: undefined, sentNamespaces: 0 });
    expect(await waitForLeader(sandbox, "routes")).toBe(leader);
    expect(countLeaderTerms()).toBe(termCount);

    await killAll(sandbox, "admission");
    await expectAdmitted("granted", "silver");
  });
}

describe("the full installation", () => {
  useSandbox({ services: [...pipeline, "tenancy", "routes"] });

  test("a stored lone surrogate delays no other revocation, and only its Tenant's status reports it", async () => {
    const path = new URL("../cases/faults/lone-surrogate.yaml", import.meta.url);
    const [invalid] = parseManifests(readFileSync(path, "utf8")) as [Manifest];
    const { name } = invalid.metadata as { name: string };
    await createTeam("neighbor");
    await deleteConfigurations();
    await waitUntil(() => expectSuccess(sandbox.api.create(invalid)));
    onTestFinished(() => removeAll(sandbox.api, [buildNamespace(name), invalid]));
    await sandbox.setValues({});
    await createAndRoute(buildNamespace(name, name));
    await expectAdmitted("neighbor", "gold");

    await revokeGold("neighbor");
    await waitForDenial("neighbor", "gold");
    await waitForRoutes(sandbox);
    await waitForReadyStatus(invalid, "False");
    expect((await getReadyCondition(invalid)).message).toMatch(/is not well-formed Unicode/);
    await waitUntil(async () =>
      expect(await getReadyCondition(buildTenant("neighbor"))).toMatchObject({ status: "True", observedGeneration: 2 }),
    );
    expect((await getReport(sandbox.api))?.failure).toBeUndefined();
  });

  test("if the API server rejects the routes, a revoked class is denied and doctor reports the rejection", async () => {
    await createTeam("rejected");
    const createManifest = (kind: string, spec: object): Manifest => ({
      apiVersion: "admissionregistration.k8s.io/v1",
      kind,
      metadata: { name: "reject-routes" },
      spec,
    });
    const resources = ["mutatingwebhookconfigurations", "validatingwebhookconfigurations"];
    const rule = { apiGroups: ["admissionregistration.k8s.io"], apiVersions: ["v1"], resources };
    const expression = `!object.?webhooks.orValue([]).exists(w,
      w.?matchConditions.orValue([]).exists(c, c.expression.contains("silver")))`;
    const rejection = [
      createManifest("ValidatingAdmissionPolicy", {
        matchConstraints: { resourceRules: [{ ...rule, operations: ["CREATE", "UPDATE"] }] },
        validations: [{ expression, message: "no condition may name silver" }],
      }),
      createManifest("ValidatingAdmissionPolicyBinding", { policyName: "reject-routes", validationActions: ["Deny"] }),
    ];
    onTestFinished(() => removeAll(sandbox.api, rejection));
    await createAll(sandbox.api, rejection);
    await sandbox.waitForAdmissionConfig();

    // No other Tenant has this block, so its entry is new.
    const priorityClasses = { allowed: ["silver", "bronze"] };
    await expectSuccess(sandbox.api.patch(buildTenant("rejected"), { spec: { priorityClasses } }));
    await waitForDenial("rejected", "gold");
    await expectAdmitted("rejected", "silver");
    await waitUntil(async () => expect((await getReport(sandbox.api))?.failure).toMatch(/reject-routes/));
    expect(await runDoctor()).toEqual({
      code: 1,
      routes: expect.arrayContaining([expect.stringMatching(/^error: Every governed create calls .*reject-routes/)]),
    });

    await removeAll(sandbox.api, rejection);
    await waitForRoutes(sandbox);
    await waitUntil(async () => expect((await getReport(sandbox.api))?.failure).toBeUndefined());
  });

  test("configurations re-created while the controller is down clear Ready, and doctor reports them", async () => {
    const policy = buildClassPolicy("recreated", {
      namespaceSelector: { matchLabels: { recreated: "true" } },
      priorityClasses: { allowed: ["silver"] },
    });
    await createAndRoute(policy, buildNamespace("recreated", undefined, { recreated: "true" }));
    await waitForReadyStatus(policy, "True");

    await killAll(sandbox, "routes");
    await deleteConfigurations();
    await sandbox.setValues({});
    await waitForReadyStatus(policy, "False");
    const expected = {
      code: 1,
      routes: expect.arrayContaining([
        expect.stringMatching(/^error: The routes controller is not running/),
        expect.stringMatching(/^error: A webhook configuration was changed or re-created/),
      ]),
    };
    await waitUntil(async () => expect(await runDoctor()).toEqual(expected));

    await sandbox.getReplica("routes").start();
    await waitForReadyStatus(policy, "True");
    await waitForDenial("recreated", "gold");
  });

  test("doctor reports an error when every process is down and the routes are current", async () => {
    await waitForRoutes(sandbox);
    expect((await runDoctor()).routes).toEqual([expect.stringMatching(/^ok: /)]);
    await killClassgate();
    const routes = [expect.stringMatching(/^error: The routes controller is not running/)];
    await waitUntil(async () => expect(await runDoctor()).toEqual({ code: 1, routes }));
  });

  test("if both configurations exist, the controller disables the one that the ConfigMap does not name", async () => {
    await createTeam("unpruned");
    /** Upgrades as a GitOps tool that does not prune would, so that the configurations `staleName` remain. */
    const upgradeWithoutPruning = async (observe: boolean, staleName: string) => {
      const stale = await Promise.all(
        STAGES.map((stage) => expectSuccess(sandbox.api.get(getConfigurationRef(stage, staleName)))),
      );
      await sandbox.setValues({ global: { observe } });
      for (const { metadata, ...object } of stale) {
        const { name, labels, annotations } = metadata;
        await expectSuccess(sandbox.api.create({ ...object, metadata: { name, labels, annotations } }));
      }
      const { annotations } = (await expectSuccess(sandbox.api.get(reportConfigMap))).metadata;
      expect(annotations[ACTIVE_CONFIGURATION_ANNOTATION]).toBe(observe ? "classgate-observe" : "classgate");
      for (const stage of STAGES) {
        await waitUntil(async () => {
          const current = await expectSuccess(sandbox.api.get(getConfigurationRef(stage, staleName)));
          expect(isDisabled(current)).toBe(true);
        });
      }
      await waitForRoutes(sandbox);
    };

    await upgradeWithoutPruning(true, "classgate");
    await killAll(sandbox, "admission");
    await expectAdmitted("unpruned", "bronze");
    await sandbox.getReplica("admission").start();

    await upgradeWithoutPruning(false, "classgate-observe");
    await waitForDenial("unpruned", "bronze");
    await deleteConfigurations("classgate-observe");
  });

  test.for([5, 50])(
    "with %i policies on their own keys and admission down, unselected namespaces admit every create",
    async (count) => {
      const [selected, unselected] = [`selected-${count}`, `unselected-${count}`];
      await createAndRoute(
        ...createOwnKeyPolicies("key", count),
        buildNamespace(selected, undefined, { [`key-${count - 1}`]: "true" }),
        buildNamespace(unselected, undefined, { "key-0": "false" }),
      );
      await killAll(sandbox, "admission");
      for (const object of [unselected, "default"].flatMap(createWorkloads))
        await expectSuccess(sandbox.api.create(object));
      await expectDenied(selected, "gold", /failed calling webhook/, 500);
    },
  );

  test("each of 40 oversized namespaces is denied a class that its labels would allow", async () => {
    const labels = { ...generateLabels(20_000), "key-0": "true" };
    const names = Array.from({ length: 40 }, (_, index) => `oversized-${index}`);
    const namespaces = names.map((name) => buildNamespace(name, undefined, labels));
    await createAll(sandbox.api, [...createOwnKeyPolicies("key", 1), ...namespaces]);
    for (const name of names) await waitForCacheSync(sandbox, "namespaces", name);
    await waitForRoutes(sandbox);
    for (const name of names) await expectDenied(name, "silver", /more than 16 KiB of labels/);
    await removeAll(sandbox.api, namespaces);
  });

  testOwnKeyRevocation();

  test("with 400 Tenants that have one policy each, a revocation applies and rewrites few bytes", {
    timeout: 2 * timeout,
  }, async () => {
    const objects = Array.from({ length: 400 }, (_, index) => `team-${index}`).flatMap((name) => [
      {
        ...buildTenant(name, { priorityClasses: { allowed: ["gold", "silver", name] } }),
        metadata: { name, labels: { team: name } },
      },
      buildClassPolicy(name, {
        namespaceSelector: {},
        tenantSelector: { matchLabels: { team: name } },
        priorityClasses: { denied: [`${name}-denied`] },
      }),
    ]);
    const names = ["team-0", "team-399"];
    await createAndRoute(...objects, ...names.map((name) => buildNamespace(name, name)));
    const getByteCount = (object: Json): number => Buffer.byteLength(JSON.stringify(object));

    for (const name of names) {
      await expectAdmitted(name, "gold");
      const before = await listAllConfigurations();
      const generations = new Map(before.map(({ metadata }) => [metadata.uid, metadata.generation]));
      await revokeGold(name);
      await waitForDenial(name, "gold");
      await waitForRoutes(sandbox, timeout);
      const writtenBytes = (await listAllConfigurations())
        .map(
          (object) => getByteCount(object) * (object.metadata.generation - (generations.get(object.metadata.uid) ?? 0)),
        )
        .reduce((sum, bytes) => sum + bytes);
      expect(writtenBytes).toBeGreaterThan(0);
      expect(writtenBytes).toBeLessThan(getByteCount(before) / 3);
    }
    expect(await getReport(sandbox.api)).toMatchObject({ failure: undefined, sentNamespaces: 0 });
  });
});

// Kubernetes 1.34 serves MutatingAdmissionPolicy only once its feature gate is set.
describe("the compact installation", () => {
  useSandbox({ presets: ["compact"], services: ["admission"], kubernetes: "1.34" });

  const waitForNativeDefaults = (expected: string) =>
    waitUntil(async () => expect((await getReport(sandbox.api))?.nativeDefaults).toBe(expected), { timeout });

  test("in an outage without native defaults, a pod that needs the default of a warn block is admitted", async () => {
    const objects = ["warn", "deny"].flatMap((enforcement) => [
      buildTenant(enforcement, { priorityClasses: { default: "silver", enforcement } }),
      buildNamespace(enforcement, enforcement),
    ]);
    await createAndRoute(...objects);
    expect((await expectAdmitted("warn")).spec.priorityClassName).toBe("silver");
    await killClassgate();
    expect((await expectAdmitted("warn")).spec.priorityClassName).toBeUndefined();
    await expectDenied("deny", undefined, /failed calling webhook/, 500);
  });

  test("nativeDefaults=auto follows an API server that starts to serve the API, with no restart", {
    timeout,
  }, async () => {
    await createAndRoute(
      buildTenant("auto", { priorityClasses: { default: "silver" } }),
      buildNamespace("auto", "auto"),
    );
    await waitForNativeDefaults("off");
    const pids = listReplicas().map(({ pid }) => pid);
    await sandbox.controlPlane.serveMutatingPolicies();
    await waitForNativeDefaults("on");
    expect(listReplicas().map(({ pid }) => pid)).toEqual(pids);
    await waitForRoutes(sandbox);
    await killClassgate();
    expect((await expectAdmitted("auto")).spec.priorityClassName).toBe("silver");
  });

  test("in an outage, a native default that is the globalDefault is admitted beside another policy's default", {
    timeout,
  }, async () => {
    await sandbox.controlPlane.serveMutatingPolicies();
    await waitForNativeDefaults("on");
    const createPolicy = (name: string, weight: number, defaultName: string) =>
      buildClassPolicy(name, {
        namespaceSelector: { matchLabels: { [name]: "true" } },
        weight,
        priorityClasses: { allowed: ["standard", "silver"], default: defaultName },
      });
    const standard = { ...buildPriorityClass("standard", 7), globalDefault: true };
    await createAndRoute(
      standard,
      createPolicy("first", 2, "standard"),
      createPolicy("second", 1, "silver"),
      buildNamespace("both", undefined, { first: "true", second: "true" }),
      buildNamespace("second", undefined, { second: "true" }),
    );
    onTestFinished(() => removeAll(sandbox.api, [standard]));
    await killClassgate();
    expect((await expectAdmitted("both")).spec).toMatchObject({ priorityClassName: "standard", priority: 7 });
    expect((await expectAdmitted("second")).spec).toMatchObject({ priorityClassName: "silver", priority: 100 });
  });

  testOwnKeyRevocation();
});
