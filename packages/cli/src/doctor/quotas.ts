// Whether the quota controller runs, and whether each group is counted and below its limits.

import type { KubeClient } from "@classgate/kube";
import type { GroupDescription } from "@classgate/quota";
import { getDeploymentName } from "../installation.ts";
import { getHighestPercent, readGroups } from "../quota/groups.ts";
import { formatQuotaGroup, NEARLY_FULL_PERCENT } from "../quota/text.ts";
import { formatNames } from "../terminal/print.ts";
import type { ClusterState, Diagnosis } from "./diagnosis.ts";
import { diagnoseForbidden } from "./diagnosis.ts";
import { isLeaseRenewed } from "./lease.ts";

const check = "quotas";
const LEASE_NAME = "classgate-quota";

/** Returns only problems, and nothing in a cluster without a ClassQuota. `namespace` is the installation's. */
export async function checkQuotaUsage(
  client: KubeClient,
  namespace: string,
  state: ClusterState,
): Promise<Diagnosis[]> {
  if (state.policy.count("classquotas") === 0) return [];
  try {
    const [isRunning, groups] = await Promise.all([
      isLeaseRenewed(client, namespace, LEASE_NAME),
      readGroups(client, state.policy),
    ]);
    return [...(isRunning ? [] : [diagnoseStoppedController(state)]), ...diagnoseGroups(groups, state)];
  } catch (error) {
    return [diagnoseForbidden(check, error, `list ClassQuotaLedgers, and read the Lease ${LEASE_NAME}`)];
  }
}

function diagnoseStoppedController({ installation }: ClusterState): Diagnosis {
  const message =
    "The quota controller is not running, so deleted objects free nothing and new groups are not counted.";
  const advice = `Set quota.enabled=true, and read the log of ${getDeploymentName("quota", installation)}.`;
  return { check, status: "error", message, advice };
}

function diagnoseGroups(groups: readonly GroupDescription[], { policy, installation }: ClusterState): Diagnosis[] {
  const listNames = (predicate: (group: GroupDescription) => boolean): string[] =>
    groups.filter(predicate).map((group) => `${group.quota} (${formatQuotaGroup(group)})`);
  const usedQuotas = new Set(groups.map(({ quota }) => quota));
  const problems = [
    {
      label: "No namespace is selected by",
      names: policy.list("classquotas").flatMap(({ name }) => (usedQuotas.has(name) ? [] : name)),
      advice: "Compare the selectors with the labels: kubectl get namespaces --show-labels",
    },
    {
      label: "Usage has not been counted for",
      names: listNames(({ state }) => state === "uncounted"),
      advice: `Unless they were just created, read the log of ${getDeploymentName("quota", installation)}.`,
    },
    {
      label: `Usage is at ${NEARLY_FULL_PERCENT}% of a limit or more in`,
      names: listNames(({ limits }) => getHighestPercent(limits) >= NEARLY_FULL_PERCENT),
      advice: "See which limits: classgate quota",
    },
  ];
  return problems.flatMap(({ label, names, advice }): Diagnosis[] =>
    names.length > 0 ? [{ check, status: "warning", message: `${label} ${formatNames(names)}.`, advice, names }] : [],
  );
}
