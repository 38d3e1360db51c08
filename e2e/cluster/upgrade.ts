import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { dryRun } from "../harness/expectations.ts";
import { unpackLastRelease } from "../harness/last-release.ts";
import { Loop } from "../harness/loop.ts";
import { expectSuccess, type Json, waitUntil } from "../harness/mod.ts";
import { readAuditEvents } from "./audit-events.ts";
import { type Cluster, clusterWaitOptions } from "./cluster.ts";
import { buildUnscheduledPod, createTenants } from "./tenants.ts";

/** Installs the last release, and upgrades it while pods are created. */
export async function checkUpgrade(cluster: Cluster, presets: readonly string[]): Promise<void> {
  const { api, target } = cluster;
  const release = await unpackLastRelease();
  onTestFinished(release.remove);
  const chart = join(release.root, "deploy/charts/classgate");
  await cluster.deployChart(chart, await target.releasedImage(release.root), [target.releasedValues]);
  await createTenants(cluster);

  const deniedPodNames: string[] = [];
  const outcomes = { gold: new Set(), silver: new Set(), none: new Set() };
  const create = async (name: keyof typeof outcomes) => {
    const pod = buildUnscheduledPod("oil", name === "none" ? undefined : name);
    const { status, body } = await api.create(pod, name === "gold" ? {} : dryRun);
    if (status === 403) deniedPodNames.push(pod.metadata.name ?? "");
    outcomes[name].add(body.spec?.priorityClassName ?? `${status} ${body.message}`);
  };
  const waitForMoreDenials = () => {
    const targetCount = deniedPodNames.length + 10;
    return waitUntil(() => deniedPodNames.length >= targetCount, { what: "10 more denials" });
  };

  const loops = Object.keys(outcomes).map((name) => new Loop(() => create(name), 250).start());
  let stored: Json[];
  try {
    await waitForMoreDenials();
    stored = await readAuditEvents(cluster);
    await cluster.deploy(presets);
    await waitForMoreDenials();
  } finally {
    await Promise.all(loops.map((loop) => loop.stop()));
  }

  const images = (await cluster.listPods("admission")).map(({ spec }) => spec.containers[0].image);
  expect(new Set(images)).toEqual(new Set([target.image]));
  expect([...outcomes.gold].filter((outcome) => !/^403 .*"gold" is not allowed/.test(`${outcome}`))).toEqual([]);
  expect([outcomes.silver, outcomes.none]).toEqual([new Set(["silver"]), new Set(["bronze"])]);
  expect((await expectSuccess(api.list("v1", "Pod", "oil"))).items).toEqual([]);
  await cluster.helm(["test", "classgate"]);

  // Compact runs no NATS. The events remain in NATS's PersistentVolumeClaims.
  const isCompact = presets.includes("compact");
  if (isCompact) await cluster.deploy([]);
  const listObjectNames = (events: Json[]) => events.flatMap(({ data }) => data.object?.name ?? []);
  expect(listObjectNames(stored)).toContain(deniedPodNames[0]);
  await waitUntil(
    async () => {
      const events = await readAuditEvents(cluster);
      expect(events.slice(0, stored.length)).toEqual(stored);
      const recorded = new Set(listObjectNames(events));
      if (!isCompact) expect(deniedPodNames.filter((name) => !recorded.has(name))).toEqual([]);
    },
    { interval: clusterWaitOptions.interval },
  );
}
