import { setTimeout as sleep } from "node:timers/promises";
import { EXEMPT_LABEL, NAME_LABEL, RECHECK_LABEL } from "@classgate/policy";
import { findForeignTerms, readChartInput } from "@classgate/routes";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { dryRun, expectCreateDenied } from "../harness/expectations.ts";
import {
  type ApiClient,
  buildNamespace,
  buildPod,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  type Json,
  type Manifest,
  type Sandbox,
  startTestSandbox,
  tenantLabel,
  waitUntil,
} from "../harness/mod.ts";
import { buildBoundClusterRole } from "../harness/rbac.ts";
import { caseStubCrds } from "../harness/stub-crds.ts";
import { getConfigurationRef, getReport, listConfigurations, waitForRoutes } from "../harness/wait-for-routes.ts";
import { checkAgreement, getWebhookCallCount, setSettings } from "./agreement.ts";
import { buildClaim, buildIngress, classGrant, classPolicy } from "./random-cluster.ts";

// MutatingAdmissionPolicy came with Kubernetes 1.32.
const nativeDefaults = !/^v?1\.3[01]\b/.test(process.env.CLASSGATE_SANDBOX_KUBERNETES ?? "");

let sandbox: Sandbox;
let api: ApiClient;

beforeAll(async () => {
  const values = { global: { nativeDefaults } };
  sandbox = await startTestSandbox({ presets: ["compact"], values, manifests: caseStubCrds });
  api = sandbox.api;
});
afterAll(() => sandbox?.stop());

const buildPodWithClass = (namespaceName: string, priorityClassName: string, spec: object = {}): Manifest =>
  buildPod(namespaceName, { priorityClassName, ...spec });

async function expectWebhookFailure(object: Manifest): Promise<void> {
  const { status, body } = await api.create(object);
  expect([status, body.reason]).toEqual([500, "InternalError"]);
  expect(body.message).toMatch(/failed calling webhook "[^"]*classgate\.dev"/);
  expect((await api.get(object)).status).toBe(404);
}

test("routes produce the same responses, warnings, objects and audit events as admission", async () => {
  const { deniedCount, warnedCount, calls } = await checkAgreement(sandbox, "native", { objects: 60, nativeDefaults });
  expect(Math.min(deniedCount, warnedCount)).toBeGreaterThan(2);
  expect(calls[0]).toBeLessThan(0.8 * calls[1]);
});

describe("a cluster with a floor, tiers and Tenants", () => {
  const system = "system-node-critical";
  const storageClass = {
    apiVersion: "storage.k8s.io/v1",
    kind: "StorageClass",
    metadata: { name: "disk" },
    provisioner: "example.com/disk",
  };
  const retired = {
    ...buildPriorityClass("tin", 1),
    metadata: { name: "tin", annotations: { "classgate.dev/replaced-by": "bronze" } },
  };

  beforeAll(async () => {
    const objects = [
      ...[
        buildPriorityClass("bronze", 10),
        buildPriorityClass("silver", 100),
        buildPriorityClass("raised", 100),
        buildPriorityClass("gold", 1000),
        retired,
        storageClass,
      ],
      buildTenant("oil", {
        priorityClasses: { allowed: ["silver", "gold", "tin"], default: "bronze" },
        storageClasses: { allowed: ["disk"] },
        ingressOptions: { allowedClasses: { allowed: ["public"] } },
      }),
      buildTenant("gas", { priorityClasses: { maxValue: 100 } }),
      buildTenant("wind", { storageClasses: { allowed: ["disk"], enforcement: "warn" } }),
      ...["oil", "gas", "wind"].map((name) => buildNamespace(name, name)),
      ...[
        buildNamespace("moved", "oil"),
        buildNamespace("exempted", "oil"),
        buildNamespace("orphan", "nobody"),
        buildNamespace("network"),
        buildNamespace("plain"),
      ],
      buildNamespace("free", undefined, { tier: "free" }),
      buildNamespace("trial", undefined, { stage: "trial" }),
      buildNamespace("trial-free", undefined, { stage: "trial", tier: "free" }),
      classPolicy("floor", { priorityClasses: { deniedRegex: "^system-" } }),
      classPolicy("free", { namespaceSelector: { matchLabels: { tier: "free" } }, priorityClasses: { maxValue: 10 } }),
      classPolicy("trial", {
        namespaceSelector: { matchLabels: { stage: "trial" } },
        priorityClasses: { maxValue: 10, enforcement: "warn" },
      }),
      classGrant("network", { namespaces: ["network"], serviceAccounts: ["default"], priorityClasses: [system] }),
      classGrant("launch", { namespaces: ["gas"], priorityClasses: ["gold"], expires: "2999-01-01T00:00:00Z" }),
      ...buildBoundClusterRole("member", [
        { apiGroups: [""], resources: ["namespaces", "namespaces/status"], verbs: ["create", "patch"] },
      ]),
    ];
    for (const object of objects) await expectSuccess(api.create(object));
    for (const { metadata } of objects.filter(({ kind }) => kind === "Namespace"))
      await api.create({
        apiVersion: "v1",
        kind: "ServiceAccount",
        metadata: { name: "default", namespace: metadata.name },
      });
    return async () => {
      // A random cluster has classes of the same names, and these policies would select its namespaces.
      for (const object of objects.filter(({ kind }) => kind !== "Namespace").reverse())
        await expectSuccess(api.delete(object));
    };
  });

  describe("with Classgate running", () => {
    beforeAll(() => setSettings(sandbox, { skipWebhook: true, nativeDefaults: false }));

    test("only an object that needs a default or violates a rule calls the webhook", async () => {
      const countCalls = async (...objects: Manifest[]): Promise<number> => {
        const before = await getWebhookCallCount(sandbox);
        for (const object of objects) await api.create(object, dryRun);
        return (await getWebhookCallCount(sandbox)) - before;
      };
      const allowed = [
        buildPodWithClass("oil", "gold"),
        buildPod("gas"),
        buildPod("wind"),
        buildClaim("gas"),
        buildClaim("oil", { storageClassName: "disk" }),
        buildIngress("oil", { ingressClassName: "public" }),
      ];
      expect(await countCalls(...allowed, buildPodWithClass("network", system))).toBe(0);
      expect(await countCalls(buildPod("oil"))).toBe(1);
      expect(await countCalls(buildPodWithClass("free", "gold"))).toBe(2);
    });

    test("a forbidden pod is denied by an entry that matches regardless of relabelling", async () => {
      const webhooks = (await listConfigurations(api, "validating")).flatMap(({ webhooks }) => webhooks);
      const recheck = webhooks.find(({ name }: Json) => name === "recheck.classes.classgate.dev");
      expect(recheck.namespaceSelector.matchExpressions.map(({ key }: Json) => key)).toEqual([
        EXEMPT_LABEL,
        NAME_LABEL,
      ]);
      await expectCreateDenied(api, buildPodWithClass("free", "gold"), [recheck.name, "gold"]);
    });

    test("a violation of several rules produces one audit event", async () => {
      const object = buildPodWithClass("trial-free", "gold");
      await expectSuccess(api.patch(classPolicy("free", {}), { spec: { priorityClasses: { enforcement: "warn" } } }));
      await waitForRoutes(sandbox);
      const before = await getWebhookCallCount(sandbox);
      expect((await api.create(object)).warnings).toEqual([
        expect.stringContaining('"free"'),
        expect.stringContaining('"trial"'),
      ]);
      expect((await getWebhookCallCount(sandbox)) - before).toBe(2);
      await expectSuccess(api.patch(classPolicy("free", {}), { spec: { priorityClasses: { enforcement: "deny" } } }));
      await waitForRoutes(sandbox);
      // Events are written in order, so this denial comes after any duplicate.
      const last = buildPodWithClass("free", "gold");
      await expectCreateDenied(api, last, ["gold"]);
      const countEvents = ({ metadata }) =>
        sandbox.getReplica("admission").readOutput().split(`"${metadata.name}"`).length - 1;
      await waitUntil(() => countEvents(last) > 0);
      expect(countEvents(object)).toBe(1);
    });

    test("after a field is reverted, a server-side apply of another value has no conflict", async () => {
      const configuration = getConfigurationRef("validating");
      const { metadata } = await expectSuccess(api.get(configuration));
      await expectSuccess(api.patch(configuration, [{ op: "replace", path: "/webhooks/0/timeoutSeconds", value: 3 }]));
      await waitForRoutes(sandbox);
      const [first] = JSON.parse(metadata.annotations["classgate.dev/entries"]);
      const webhooks = [{ ...first, timeoutSeconds: 7 }];
      const query = { fieldManager: "helm", force: "false", dryRun: "All" };
      const applied = await expectSuccess(api.apply({ ...configuration, webhooks }, { query }));
      expect(applied.webhooks[0].timeoutSeconds).toBe(7);
    });

    test("a policy applies to a namespace with no tenant label, and its workloads", async () => {
      await expectCreateDenied(api, buildPodWithClass("plain", system), ["floor", system]);
      const labels = { app: "a" };
      const { spec } = buildPodWithClass("plain", system);
      const deployment = {
        apiVersion: "apps/v1",
        kind: "Deployment",
        metadata: { name: "app", namespace: "plain" },
        spec: { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
      };
      expect((await api.create(deployment)).warnings).toEqual([expect.stringContaining("floor")]);
    });

    test("only an editor changes a label that a policy selects on", async () => {
      const member = api.as("member");
      const relabel = (labels: object, options = {}) =>
        member.patch(buildNamespace("free"), { metadata: { labels } }, options);
      await waitUntil(() => expectSuccess(relabel({ colour: "red" })));
      for (const response of [
        await relabel({ tier: null }),
        await relabel({ tier: "paid" }, { subresource: "status" }),
        await member.create(buildNamespace("picked", undefined, { tier: "paid" })),
      ]) {
        expect([response.status, response.body.reason]).toEqual([403, "Forbidden"]);
        expect(response.body.message).toContain("a label that a ClassPolicy, ClassGrant or ClassQuota reads: tier");
      }
      expect((await api.get(buildNamespace("picked"))).status).toBe(404);
      expect((await expectSuccess(api.get(buildNamespace("free")))).metadata.labels.tier).toBe("free");
      const warned = await relabel({ stage: "other" });
      expect([warned.status, warned.warnings]).toEqual([200, [expect.stringContaining("reads: stage")]]);
    });

    test("external changes to entries are reported and reverted", async () => {
      const configuration = getConfigurationRef("validating");
      const controller = sandbox.getReplica("admission");
      const { webhooks } = await expectSuccess(api.get(configuration));
      const repairCount = (await controller.scrapeMetrics()).getValue("classgate_routes_repairs_total");
      const term = { key: "skip", operator: "DoesNotExist" };
      const edited = webhooks
        .filter(({ name }: Json) => !name.startsWith("templates."))
        .map((entry: Json) => ({ ...entry, failurePolicy: "Ignore", namespaceSelector: { matchExpressions: [term] } }));
      const stored = await expectSuccess(api.patch(configuration, { webhooks: edited }));
      expect(findForeignTerms(stored, readChartInput(stored))).toEqual(
        edited.map(({ name }: Json) => ({ webhook: name, term })),
      );

      await waitForRoutes(sandbox);
      const repaired = await expectSuccess(api.get(configuration));
      expect(repaired.webhooks).toEqual(webhooks);
      expect(findForeignTerms(repaired, readChartInput(repaired))).toEqual([]);
      const metrics = await controller.scrapeMetrics();
      expect(metrics.getValue("classgate_routes_repairs_total")).toBe(repairCount + 1);
      await waitUntil(async () => (await controller.scrapeMetrics()).getValue("classgate_routes_lag_seconds") < 5);
    });

    test("a deleted shard is written again", async () => {
      const shard = getConfigurationRef("validating", "classgate-routes-0");
      await expectSuccess(api.delete(shard));
      const { metadata } = await expectSuccess(api.get(getConfigurationRef("validating")));
      await waitForRoutes(sandbox);
      expect((await expectSuccess(api.get(shard))).metadata.ownerReferences).toMatchObject([{ uid: metadata.uid }]);
      await expectCreateDenied(api, buildPodWithClass("plain", system), ["floor", system]);
    });
  });

  async function enableNativeDefaults(): Promise<void> {
    await setSettings(sandbox, { skipWebhook: true, nativeDefaults: "auto" });
    if (nativeDefaults) await waitUntil(async () => (await getReport(api))?.nativeDefaults === "on");
  }

  describe("with every process down", () => {
    let expiry: Date;

    beforeAll(async () => {
      await enableNativeDefaults();
      const grant = classGrant("brief", { namespaces: ["trial-free"], priorityClasses: ["gold"] });
      // A slow machine needs a longer lifetime to see the grant's route work at all.
      for (let lifetimeMs = 6000; ; lifetimeMs *= 2) {
        expiry = new Date(Date.now() + lifetimeMs);
        await expectSuccess(api.apply({ ...grant, spec: { ...grant.spec, expires: expiry.toISOString() } }));
        await waitForRoutes(sandbox);
        await sandbox.getReplica("admission").kill();
        const response = await api.create(buildPodWithClass("trial-free", "gold"));
        if (response.ok) break;
        expect(Date.now(), response.body.message).toBeGreaterThan(expiry.getTime() - 1000);
        await sandbox.getReplica("admission").start();
      }
      return async () => {
        await sandbox.getReplica("admission").start();
        await expectSuccess(api.delete(grant));
      };
    });

    test("admits compliant objects, and objects that a grant allows", async () => {
      for (const object of [
        ...[
          buildPodWithClass("oil", "gold"),
          buildPodWithClass("gas", "silver"),
          buildPodWithClass("free", "bronze"),
          buildPod("plain"),
          buildPodWithClass("network", system),
          buildPodWithClass("gas", "gold"),
        ],
        ...[
          buildClaim("oil", { storageClassName: "disk" }),
          buildClaim("gas"),
          buildIngress("oil", { ingressClassName: "public" }),
        ],
      ])
        await expectSuccess(api.create(object));
    });

    test("admits objects that would only get a warning", async () => {
      for (const object of [
        buildClaim("wind", { storageClassName: "other" }),
        buildPodWithClass("trial", "gold"),
        buildPodWithClass("oil", "tin"),
      ])
        await expectSuccess(api.create(object));
    });

    test("denies objects that violate a rule", async () => {
      await api.create({ apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "other", namespace: "network" } });
      for (const object of [
        ...[
          buildPodWithClass("free", "silver"),
          buildPodWithClass("plain", system),
          buildPodWithClass("trial", system),
          buildPod("orphan"),
          {
            ...buildPodWithClass("plain", system),
            metadata: { ...buildPod("plain").metadata, labels: { [RECHECK_LABEL]: "true" } },
          },
        ],
        ...[
          buildPodWithClass("network", system, { serviceAccountName: "other" }),
          buildClaim("oil"),
          buildIngress("oil", { ingressClassName: "private" }),
        ],
      ])
        await expectWebhookFailure(object);
    });

    test.runIf(nativeDefaults)("a pod that names no class gets its default from the API server", async () => {
      const { spec } = await waitUntil(() => expectSuccess(api.create(buildPod("oil"))));
      expect([spec.priorityClassName, spec.priority]).toEqual(["bronze", 10]);
    });

    test("a client's own recheck label does not make a create depend on Classgate", async () => {
      const object = buildPod("plain");
      await expectSuccess(
        api.create({ ...object, metadata: { ...object.metadata, labels: { [RECHECK_LABEL]: "true" } } }),
      );
    });

    test("a relabelled namespace and a class that is re-created with a higher value fail closed", async () => {
      const objects = [buildPodWithClass("moved", "gold"), buildPodWithClass("gas", "raised")];
      for (const object of objects) await expectSuccess(api.create(object, dryRun));
      await expectSuccess(api.patch(buildNamespace("moved"), { metadata: { labels: { [tenantLabel]: "gas" } } }));
      await expectSuccess(api.delete(buildPriorityClass("raised")));
      await expectSuccess(api.create(buildPriorityClass("raised", 101)));
      for (const object of objects) {
        await waitUntil(async () => (await api.create(object, dryRun)).status === 500);
        await expectWebhookFailure(object);
      }
    });

    test("a grant expires on time, and a client cannot forge the time", async () => {
      await sleep(expiry.getTime() - Date.now() + 1);
      const object = buildPodWithClass("trial-free", "gold");
      await expectWebhookFailure({
        ...object,
        metadata: { ...object.metadata, creationTimestamp: "2020-01-01T00:00:00Z" },
      });
    });

    test("the exempt label disables the rules and the defaults", async () => {
      await expectSuccess(api.patch(buildNamespace("exempted"), { metadata: { labels: { [EXEMPT_LABEL]: "" } } }));
      await waitUntil(() => expectSuccess(api.create(buildPodWithClass("exempted", system))));
      expect((await expectSuccess(api.create(buildPod("exempted")))).spec.priorityClassName).toBeUndefined();
    });
  });

  test("with every process down, observe mode disables the rules, the defaults and the guard", {
    tags: ["long"],
  }, async () => {
    await enableNativeDefaults();
    await sandbox.getReplica("admission").stop();
    onTestFinished(async () => {
      await sandbox.controlPlane.controllerManager.stop();
      await sandbox.setValues({});
      await sandbox.getReplica("admission").start();
      await waitForRoutes(sandbox);
    });
    // The garbage collector deletes the native defaults with the configuration that owns them.
    await sandbox.controlPlane.controllerManager.start();
    await sandbox.setValues({ global: { observe: true } });
    await expectSuccess(api.create(buildPodWithClass("plain", system)));
    await waitUntil(
      async () => (await expectSuccess(api.create(buildPod("oil")))).spec.priorityClassName === undefined,
    );
    const patch = { metadata: { labels: { tier: "paid" } } };
    await expectSuccess(api.as("member").patch(buildNamespace("free"), patch, dryRun));
  });
});
