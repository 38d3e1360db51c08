import { setTimeout as sleep } from "node:timers/promises";
import type { KubeClient, KubeObject } from "@classgate/kube";
import { formatTruncatedList, ruleResources } from "@classgate/policy";
import {
  CLASSGATE_SELECTOR,
  decodeReport,
  describesConfigurations,
  getConfigurationApi,
  getGenerationId,
  listRuleGenerationIds,
  REPORT_NAME,
  type Report,
  STAGES,
} from "@classgate/routes";
import { getObject, listObjects } from "../cluster/cluster.ts";
import { getDeploymentName } from "../installation.ts";
import { formatCount } from "../terminal/print.ts";
import { type ClusterState, type Diagnosis, defaultToOk, diagnoseForbidden } from "./diagnosis.ts";
import { isLeaseRenewed } from "./lease.ts";

export interface RoutesState {
  readonly report: Report | undefined;
  /** The metadata of Classgate's webhook configurations. */
  readonly configurations: readonly KubeObject["metadata"][];
  readonly isControllerRunning: boolean;
}

const check = "routes";
const MAX_LISTED_NAMESPACES = 10;
const POLL_INTERVAL_MS = 250;
/** The controller reports up to this long after it has written a configuration. */
const REPORT_TIMEOUT_MS = 2000;

export async function checkRoutes(client: KubeClient, namespace: string, state: ClusterState): Promise<Diagnosis[]> {
  try {
    const isControllerRunning = await isLeaseRenewed(client, namespace, REPORT_NAME);
    for (const deadline = performance.now() + REPORT_TIMEOUT_MS; ; await sleep(POLL_INTERVAL_MS)) {
      const routes = { ...(await readRoutes(client, namespace)), isControllerRunning };
      const isCurrent = !routes.report || describesConfigurations(routes.report, routes.configurations);
      if (isCurrent || !isControllerRunning || performance.now() > deadline) return diagnoseRoutes(routes, state);
    }
  } catch (error) {
    return [
      diagnoseForbidden(
        check,
        error,
        `list webhook configurations, and read the ConfigMap and the Lease ${REPORT_NAME}`,
      ),
    ];
  }
}

async function readRoutes(client: KubeClient, namespace: string): Promise<Omit<RoutesState, "isControllerRunning">> {
  const configMaps = { group: "", versions: ["v1"], resource: "configmaps", namespace };
  const [configMap, ...lists] = await Promise.all([
    getObject<{ data?: Record<string, string> }>(client, configMaps, REPORT_NAME),
    ...STAGES.map((stage) =>
      listObjects(client, { ...getConfigurationApi(stage), metadataOnly: true }, CLASSGATE_SELECTOR),
    ),
  ]);
  return { report: decodeReport(configMap), configurations: lists.flat().map(({ metadata }) => metadata) };
}

/** Compares the controller's report with the rules and the webhook configurations that exist now. */
export function diagnoseRoutes(
  { report, configurations, isControllerRunning }: RoutesState,
  { policy, installation }: ClusterState,
): Diagnosis[] {
  const logAdvice = `read the log of ${getDeploymentName("routes", installation)}.`;
  const severity = policy.count("classpolicies") > 0 ? "error" : "warning";
  if (report === undefined) {
    const message = "No routes have been written, so a ClassPolicy applies only in namespaces with the tenant label.";
    return [{ check, status: severity, message, advice: `Unless Classgate was just installed, ${logAdvice}` }];
  }
  const diagnoses: Diagnosis[] = [];
  const addDiagnosis = (status: Diagnosis["status"], message: string, advice: string): number =>
    diagnoses.push({ check, status, message, advice });
  if (!isControllerRunning)
    addDiagnosis(
      "error",
      "The routes controller is not running, so revocations and new policies are not applied.",
      `Check its pods, and ${logAdvice}`,
    );
  if (!describesConfigurations(report, configurations))
    addDiagnosis(
      severity,
      "A webhook configuration was changed or re-created after the routes were written, so they may be missing.",
      `Unless Classgate was just upgraded, ${logAdvice}`,
    );
  else if (report.applied.symmetricDifference(listRuleGenerationIds(policy)).size > 0)
    addDiagnosis(
      "warning",
      "The routes are older than the rules, so a revocation or a new policy may not apply yet.",
      `Unless a rule was just changed, ${logAdvice}`,
    );
  if (report.failure !== undefined)
    addDiagnosis(
      "error",
      `Every governed create calls the webhook, because ${report.failure}`,
      `For the full message, ${logAdvice}`,
    );
  for (const { resource, kind } of ruleResources) {
    for (const entry of policy.list(resource)) {
      const error = report.errors[getGenerationId(entry)];
      if (error)
        addDiagnosis(
          "warning",
          `Every create that ${kind} ${entry.name} covers calls the webhook: ${error}`,
          "Change that rule.",
        );
    }
  }
  if (report.nativeDefaults === "unserved")
    addDiagnosis(
      "warning",
      "global.nativeDefaults is true, but the cluster does not serve MutatingAdmissionPolicies, so defaults still need the webhook.",
      "Use Kubernetes 1.36 or later, or enable that feature gate and its API in the API server.",
    );
  if (report.nativeDefaults === "rejected")
    addDiagnosis(
      "warning",
      "The API server rejected the MutatingAdmissionPolicy, so defaults need the webhook.",
      `For the reason, ${logAdvice}`,
    );
  const advice = "Shorten the longest lists of names, or let more namespaces share their rules.";
  const formatUnrouted = (count: number, noun: string): string =>
    `The routes have no conditions for ${formatCount(count, noun)}: pods there call the webhook`;
  const { unroutedGrants, sentNamespaces: total, sentNamespaceNames: names = [] } = report;
  if (unroutedGrants > 0) addDiagnosis("warning", `${formatUnrouted(unroutedGrants, "grant")}.`, advice);
  if (total > 0) {
    const list = names.length > 0 ? ` (${formatTruncatedList(names, MAX_LISTED_NAMESPACES, { total })})` : "";
    const message = `${formatUnrouted(total, "namespace")}${list}.`;
    diagnoses.push({ check, status: "warning", message, advice, names: [...names] });
  }
  return defaultToOk(diagnoses, check, `${formatCount(report.entries, "route")}, up to date.`);
}
