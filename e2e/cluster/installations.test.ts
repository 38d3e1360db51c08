// Runs the real image and charts under a kubelet: in k3s, or in the throwaway cluster that the variables name.

import { classKinds } from "@classgate/policy";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { createClasses } from "../harness/conformance-cases.ts";
import { testEachCase } from "../harness/each-case.ts";
import { expectSuccess, type Manifest, waitUntil } from "../harness/mod.ts";
import { checkCallers } from "./callers.ts";
import { Cluster, clusterWaitOptions } from "./cluster.ts";
import { startK3s } from "./k3s.ts";
import { checkObserveMode, checkReboot } from "./outages.ts";
import { checkPreemption } from "./preemption.ts";
import { type ClusterTarget, readTargetFromEnv } from "./target.ts";
import { buildUnscheduledPod, createTenantsAndWait } from "./tenants.ts";
import { checkUpgrade } from "./upgrade.ts";

const defaultAnnotationKeys = classKinds.find(({ kind }) => kind === "StorageClass")?.defaultAnnotations ?? [];

function testConformanceCases(getCluster: () => Cluster): void {
  describe("the conformance cases", () => {
    let defaults: Manifest[] = [];

    // The cases' pods name an image that does not exist, and some would preempt others.
    const cordon = async (unschedulable: boolean) => {
      const cluster = getCluster();
      for (const node of await cluster.listNodes())
        await expectSuccess(cluster.api.patch(node, { spec: { unschedulable } }));
    };

    beforeAll(async () => {
      const cluster = getCluster();
      await cordon(true);
      // The cases say which class is the cluster's default.
      const stored = await cluster.listObjects("storage.k8s.io/v1", "StorageClass");
      defaults = stored.filter(({ metadata }) =>
        defaultAnnotationKeys.some((key) => metadata.annotations?.[key] === "true"),
      );
      const annotations = Object.fromEntries(defaultAnnotationKeys.map((key) => [key, null]));
      for (const storageClass of defaults) {
        await expectSuccess(cluster.api.patch(storageClass, { metadata: { annotations } }));
        await cluster.settled("storageclasses", storageClass.metadata.name ?? "", (entry) => !entry.clusterDefault);
      }
      await createClasses(cluster.api);
    });

    afterAll(async () => {
      const cluster = getCluster();
      await cluster.removeCreatedObjects();
      for (const storageClass of defaults) {
        await expectSuccess(
          cluster.api.patch(storageClass, { metadata: { annotations: storageClass.metadata.annotations } }),
        );
      }
      await cordon(false);
    });

    // On an emulated node, the routes of sixty cases together take longer to plan than the controller's Lease allows.
    testEachCase(getCluster, ({ tenant, buildRules }) =>
      getCluster().remove([...buildRules(), ...(tenant ? [tenant] : [])]),
    );
  });
}

vi.setConfig({ testTimeout: 30 * 60_000, hookTimeout: 30 * 60_000 });

const installations = [
  { name: "default", presets: [] },
  { name: "compact", presets: ["compact"] },
];

let target: ClusterTarget;
let cluster: Cluster;

beforeAll(async () => {
  target = readTargetFromEnv(process.env) ?? (await startK3s());
  cluster = await Cluster.open(target);
});
afterAll(async () => {
  cluster?.api.close();
  await target?.stop();
});

describe.for(installations)("a new $name installation", ({ presets }) => {
  beforeAll(() => cluster.deploy(presets));
  afterAll(() => cluster.reset());

  test("no container has restarted, and helm test passes", async () => {
    const containers = (await cluster.listPods()).flatMap(({ status }) => status.containerStatuses);
    expect(containers.filter(({ restartCount }) => restartCount > 0)).toEqual([]);
    expect(await cluster.helm(["test", "classgate"])).toMatch(/Phase: +Succeeded/);
  });

  testConformanceCases(() => cluster);

  describe("with two tenants", () => {
    beforeAll(() => createTenantsAndWait(cluster));

    test("one cannot preempt the other's pod, until it has a grant", () => checkPreemption(cluster));
    test("admission closes connections from their pods, to its Service and its pod IPs", () => checkCallers(cluster));
    test("observe mode admits their pods while every pod of Classgate is down", () => checkObserveMode(cluster));
    test("it survives a reboot under a policy on every namespace", () => checkReboot(cluster));

    test("uninstalling leaves the Tenants, and no webhook or pod", async () => {
      const { api } = cluster;
      await cluster.helm(["uninstall", "classgate"]);
      for (const kind of ["MutatingWebhookConfiguration", "ValidatingWebhookConfiguration"]) {
        const remaining = await cluster.listObjects("admissionregistration.k8s.io/v1", kind);
        expect(remaining.filter(({ metadata }) => metadata.name?.startsWith("classgate"))).toEqual([]);
      }
      await waitUntil(async () => expect(await cluster.listPods()).toEqual([]), clusterWaitOptions);
      await expectSuccess(api.create(buildUnscheduledPod("oil", "gold")));
      expect(await cluster.listObjects("capsule.clastix.io/v1beta2", "Tenant")).toHaveLength(2);
    });
  });
});

describe.for(installations)("an upgrade from the last release to $name", ({ presets }) => {
  afterAll(() => cluster.reset());

  test("returns the same result for every request, and keeps the audit events", () => checkUpgrade(cluster, presets));
});
