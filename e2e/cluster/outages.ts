import { expect, onTestFinished } from "vitest";
import { dryRun, expectCreateDenied, expectDenial } from "../harness/expectations.ts";
import { getChartPath } from "../harness/helm.ts";
import { buildClassPolicy, expectSuccess, type Json, waitUntil } from "../harness/mod.ts";
import { waitUntilApplied } from "../harness/run-case.ts";
import { type Cluster, clusterWaitOptions } from "./cluster.ts";
import { buildUnscheduledPod } from "./tenants.ts";

async function expectEnforcing({ api }: Cluster): Promise<void> {
  const denialPhrases = ['"gold" is not allowed'];
  await waitUntil(
    async () => expectDenial(await api.create(buildUnscheduledPod("oil", "gold"), dryRun), denialPhrases),
    clusterWaitOptions,
  );
  await expectCreateDenied(api, buildUnscheduledPod("oil", "gold"), denialPhrases);
  expect((await expectSuccess(api.create(buildUnscheduledPod("oil")))).spec.priorityClassName).toBe("bronze");
}

/** Enables observe mode as the runbook says, while no Classgate pod can run, and then disables it. */
export async function checkObserveMode(cluster: Cluster): Promise<void> {
  const { api } = cluster;
  const nodes = await cluster.listNodes();
  const cordon = (unschedulable: boolean) =>
    Promise.all(nodes.map((node) => expectSuccess(api.patch(node, { spec: { unschedulable } }))));
  const setObserveMode = (on: boolean) =>
    cluster.helm(["upgrade", "classgate", getChartPath(), "--reuse-values", "--set", `global.observe=${on}`]);
  const listScheduledPods = async () => (await cluster.listPods()).filter(({ spec }) => spec.nodeName);

  await cordon(true);
  try {
    for (const pod of await listScheduledPods()) await api.delete(pod, { query: { gracePeriodSeconds: "1" } });
    await waitUntil(async () => (await listScheduledPods()).length === 0, {
      ...clusterWaitOptions,
      what: "every pod to terminate",
    });
    const failedResponse = await api.create(buildUnscheduledPod("oil", "gold"));
    expect([failedResponse.status, failedResponse.body.message]).toEqual([
      500,
      expect.stringContaining("failed calling webhook"),
    ]);

    await setObserveMode(true);
    await waitUntil(() => expectSuccess(api.create(buildUnscheduledPod("oil", "gold"))));
    expect((await expectSuccess(api.create(buildUnscheduledPod("oil")))).spec.priorityClassName).toBeUndefined();
    expect(await listScheduledPods()).toEqual([]);
  } finally {
    await setObserveMode(false);
    await cordon(false);
  }
  await cluster.waitUntilAllReady();
  await expectEnforcing(cluster);
}

/** Classgate must recover although a policy that needs its webhook selects every namespace. */
export async function checkReboot(cluster: Cluster): Promise<void> {
  const rules = { namespaceSelector: {}, priorityClasses: { deniedRegex: "^system-", default: "bronze" } };
  const floor = await expectSuccess(cluster.api.create(buildClassPolicy("floor", rules)));
  onTestFinished(() => cluster.remove([floor]));
  await waitUntilApplied(cluster.api, floor, cluster.settled);

  const getRestartCount = ({ status }: Json): number => status.containerStatuses?.[0].restartCount ?? 0;
  const before = new Map((await cluster.listPods()).map((pod) => [pod.metadata.uid, getRestartCount(pod)]));
  await cluster.reboot();
  const hasRestarted = (pod: Json) => getRestartCount(pod) > (before.get(pod.metadata.uid) ?? -1);
  await waitUntil(async () => (await cluster.listPods()).every(hasRestarted), {
    ...clusterWaitOptions,
    what: "pods to restart",
  });
  await cluster.waitUntilAllReady();

  await expectEnforcing(cluster);
  await expectCreateDenied(cluster.api, buildUnscheduledPod("default", "system-node-critical"), ["floor"]);
  await cluster.helm(["test", "classgate"]);
}
