/** @module-tag long */
// What Helm itself does to routes, with no routes controller running.

import { buildPolicyFromManifests } from "@classgate/policy";
import { listMainWebhooks, readChartInput, renderFallbackEntries, STAGES } from "@classgate/routes";
import { afterAll, beforeAll, expect, test } from "vitest";
import { getChartPath, runHelm } from "../harness/helm.ts";
import {
  buildNamespace,
  buildPriorityClass,
  buildTenant,
  expectSuccess,
  type Json,
  startControlPlane,
} from "../harness/mod.ts";
import { getConfigurationRef } from "../harness/wait-for-routes.ts";

let cluster: Awaited<ReturnType<typeof startControlPlane>>;

beforeAll(async () => {
  cluster = await startControlPlane();
  await expectSuccess(cluster.api.create(buildNamespace("classgate")));
});
afterAll(() => cluster?.stop());

const runRelease = (verb: string, global: object = {}) =>
  runHelm([verb, "classgate", getChartPath(), "--namespace", "classgate"], {
    values: { global },
    kubeconfig: cluster.kubeconfig,
  });

test("an upgrade keeps the fallback entries and leaves the chart's entries off, and observe mode removes them", async () => {
  const { api } = cluster;
  await runRelease("install");
  const policy = buildPolicyFromManifests(
    [buildPriorityClass("gold"), buildTenant("oil", { priorityClasses: { allowed: ["gold"] } })],
    {},
  );
  const written: Json[] = [];
  for (const stage of STAGES) {
    const live = await expectSuccess(api.get(getConfigurationRef(stage)));
    const chart = readChartInput(live);
    const withRoutes = {
      ...live,
      webhooks: listMainWebhooks(chart, live, await renderFallbackEntries(policy, stage, chart)),
    };
    written.push(await expectSuccess(api.replace(withRoutes, { query: { fieldManager: "classgate-routes" } })));
  }

  // This adds an entry to each configuration, so Helm has to merge the lists.
  await runRelease("upgrade", { clusterQueues: true });
  for (const [index, stage] of STAGES.entries()) {
    const { webhooks } = await expectSuccess(api.get(getConfigurationRef(stage)));
    expect(webhooks).toHaveLength(written[index].webhooks.length + 1);
    expect(webhooks).toEqual(expect.arrayContaining(written[index].webhooks));
  }

  await runRelease("upgrade", { observe: true });
  for (const stage of STAGES) {
    expect((await api.get(getConfigurationRef(stage))).status).toBe(404);
    const { webhooks } = await expectSuccess(api.get(getConfigurationRef(stage, "classgate-observe")));
    expect(new Set(webhooks.map(({ failurePolicy }: Json) => failurePolicy))).toEqual(new Set(["Ignore"]));
  }
});
