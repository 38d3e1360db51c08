import type { Preemption, PreemptionParty } from "@classgate/audit-events";
import { escapeUnprintable } from "@classgate/policy";
import { getPreemptorGroup } from "@classgate/preemptions";
import { truncateToSeconds } from "../events/time.ts";
import { formatNames } from "../terminal/print.ts";
import { formatTable } from "../terminal/table.ts";
import type { PreemptionCase } from "./read.ts";
import type { GroupPairTotal } from "./totals.ts";

/** Returns the path of the pod, or else the workload, of `party`. */
export function formatPartyPath({ namespace, pod, workload }: PreemptionParty): string {
  return `${namespace}/${pod === null && workload ? `${workload.kind.toLowerCase()}/${workload.name}` : `pod/${pod}`}`;
}

export function formatPreemptorPath(data: Preemption): string {
  return data.preemptor ? formatPartyPath(data.preemptor) : (getPreemptorGroup(data) ?? "");
}

export function formatTotals(totals: readonly GroupPairTotal[]): string {
  return formatTable(
    totals.map(({ preemptorGroup, victimGroup, count, preemptorClasses, lastTime }) => ({
      "preemptor group": escapeUnprintable(preemptorGroup ?? "(none)"),
      "victim group": escapeUnprintable(victimGroup ?? "(none)"),
      victims: String(count),
      "preemptor classes": formatNames(preemptorClasses) || "-",
      last: truncateToSeconds(lastTime),
    })),
  );
}

export function formatCases(cases: readonly PreemptionCase[]): string {
  return formatTable(
    cases.map((item) => ({
      time: truncateToSeconds(item.time),
      victim: escapeUnprintable(formatPartyPath(item.victim)),
      "victim class": formatPriority(item.victim),
      preemptor: escapeUnprintable(formatPreemptorPath(item)),
      "preemptor class": formatPriority(item.preemptor),
      node: escapeUnprintable(item.node ?? "-"),
      verified: item.verified ? "yes" : "no",
    })),
  );
}

function formatPriority(party: PreemptionParty | null): string {
  return typeof party?.priority === "number" ? `${escapeUnprintable(party.class ?? "none")} (${party.priority})` : "-";
}
