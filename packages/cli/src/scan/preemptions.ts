import type { KubeClient } from "@classgate/kube";
import type { NamespaceEntry } from "@classgate/policy";
import { getGroupLabel } from "../installation.ts";
import { type PreemptionCase, readPreemptions } from "../preemptions/read.ts";
import { sumByGroupPair } from "../preemptions/totals.ts";
import { describeError } from "../terminal/describe-error.ts";
import { printWarning } from "../terminal/print.ts";
import { type ClusterScanContext, getGroupName } from "./context.ts";
import type { PreemptionSummary } from "./report.ts";

const PERIOD_MS = 7 * 24 * 3600 * 1000;

/**
 * Returns the totals of the preemptions of the last `PERIOD_MS` that match the flags on either side. If they cannot be
 * read, it warns and returns undefined, because the rest of the scan does not depend on them.
 */
export async function readPreemptionSummary(
  client: KubeClient,
  scanContext: ClusterScanContext,
  namespaces: readonly NamespaceEntry[],
  flags: { namespace?: string; tenant?: string; class?: string },
): Promise<PreemptionSummary | undefined> {
  const { installation, label, now } = scanContext;
  const since = new Date(now - PERIOD_MS);
  const list = await readPreemptions(client, { groupLabel: label, since, namespace: flags.namespace }).catch((error) =>
    printWarning(`preemptions are omitted: ${describeError(error)}`),
  );
  if (!list) return undefined;
  const namespaceNames = new Set(namespaces.map(({ name }) => name));
  const cases = list.cases.filter(({ victim, preemptor }) => {
    const sides = preemptor ? [victim, preemptor] : [victim];
    return (
      (flags.tenant === undefined || sides.some(({ namespace }) => namespaceNames.has(namespace))) &&
      (flags.class === undefined || sides.some((side) => side.class === flags.class))
    );
  });
  // The stream has the groups of the installation's label.
  const isRegrouped = list.source === "stream" && label !== getGroupLabel(installation);
  const pairs = sumByGroupPair(isRegrouped ? cases.map((item) => regroupCase(scanContext, item)) : cases);
  return { source: list.source, since: since.toISOString(), pairs };
}

/** Returns `item` with the groups that its namespaces have now. A deleted namespace has none. */
function regroupCase(scanContext: ClusterScanContext, item: PreemptionCase): PreemptionCase {
  const regroupSide = <T extends { namespace: string }>(side: T): T => {
    const namespace = scanContext.policy.getNamespace(side.namespace);
    return { ...side, group: namespace ? getGroupName(scanContext, namespace) : null };
  };
  return { ...item, victim: regroupSide(item.victim), preemptor: item.preemptor && regroupSide(item.preemptor) };
}
