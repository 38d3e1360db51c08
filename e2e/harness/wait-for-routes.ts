import { isDeepStrictEqual } from "node:util";
import { KubeClient } from "@classgate/kube";
import { loadPolicy } from "@classgate/policy-source";
import {
  ACTIVE_CONFIGURATION_ANNOTATION,
  CLASSGATE_SELECTOR,
  decodeReport,
  describesConfigurations,
  ENTRY_SETS,
  getConfigurationApi,
  listMainWebhooks,
  listRuleGenerationIds,
  listShardNames,
  planRoutes,
  planWrites,
  REPORT_NAME,
  type Report,
  readChartInput,
  renderEntries,
  STAGES,
  type Stage,
} from "@classgate/routes";
import { type ApiClient, expectSuccess, type Json, type Manifest, type Sandbox, waitUntil } from "@classgate/sandbox";

export function getConfigurationRef(stage: Stage, name = "classgate"): Manifest {
  return { apiVersion: "admissionregistration.k8s.io/v1", kind: getConfigurationApi(stage).kind, metadata: { name } };
}

export const reportConfigMap: Manifest = {
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: REPORT_NAME, namespace: "classgate" },
};

export async function getReport(api: ApiClient): Promise<Report | undefined> {
  return decodeReport(await expectSuccess(api.get(reportConfigMap)));
}

/** Returns the chart's configurations of `stage`, and the shards. */
export async function listConfigurations(api: ApiClient, stage: Stage): Promise<Json[]> {
  const path = `/apis/admissionregistration.k8s.io/v1/${getConfigurationApi(stage).resource}`;
  return (await expectSuccess(api.request("GET", `${path}?labelSelector=${encodeURIComponent(CLASSGATE_SELECTOR)}`)))
    .items;
}

/** True if the stored entries are those that the current rules and classes produce, and the controller has reported them. */
export async function areRoutesCurrent(api: ApiClient, client: KubeClient): Promise<boolean> {
  const configMap = await expectSuccess(api.get(reportConfigMap));
  const report = decodeReport(configMap);
  const name = configMap.metadata.annotations[ACTIVE_CONFIGURATION_ANNOTATION];
  const lists = await Promise.all(STAGES.map((stage) => listConfigurations(api, stage)));
  const mains = lists.map((list) => list.find(({ metadata }) => metadata.name === name));
  if (
    !report ||
    mains.includes(undefined) ||
    !describesConfigurations(
      report,
      lists.flat().map(({ metadata }) => metadata),
    )
  )
    return false;
  const { settings } = readChartInput(mains[1]);
  if (
    settings.nativeDefaults !== "auto" &&
    settings.nativeDefaults === (report.nativeDefaults === "off") &&
    !settings.observe
  )
    return false;
  const policy = await loadPolicy(client, settings);
  if (report.applied.symmetricDifference(listRuleGenerationIds(policy)).size > 0) return false;
  const plan = await planRoutes(policy, settings);
  for (const [index, stage] of STAGES.entries()) {
    const [main, chart] = [mains[index], readChartInput(mains[index])];
    const shards = lists[index].filter(({ metadata }) => listShardNames(name).includes(metadata.name));
    if (!isDeepStrictEqual(main.webhooks, listMainWebhooks(chart, main))) return false;
    for (const entrySet of ENTRY_SETS) {
      const entries = await renderEntries(plan, stage, chart, entrySet);
      if ((await planWrites({ main, shards }, entrySet, entries)).writes.length > 0) return false;
    }
  }
  return true;
}

/** Waits until the routes match the current policy, and the API server applies them. */
export async function waitForRoutes(sandbox: Sandbox, timeout?: number): Promise<void> {
  const client = new KubeClient({ kubeconfig: sandbox.kubeconfig });
  const options = { what: "the routes to be written", interval: 150, timeout };
  await waitUntil(() => areRoutesCurrent(sandbox.api, client), options).finally(() => client.close());
  await sandbox.waitForAdmissionConfig();
}
