import { withCluster } from "../cluster/cluster.ts";
import { readInstallation } from "../cluster/webhooks.ts";
import { formatJsonLine } from "../events/json-line.ts";
import { parseTime } from "../events/time.ts";
import type { ClusterFlags } from "../flags.ts";
import { getGroupLabel } from "../installation.ts";
import { formatCount, printLines, printWarning } from "../terminal/print.ts";
import { hasBusCredentials, type PreemptionList, readPreemptions, readStoredPreemptions } from "./read.ts";
import { formatCases, formatTotals } from "./text.ts";
import { sumByGroupPair } from "./totals.ts";

export interface PreemptionsFlags extends ClusterFlags {
  namespace?: string;
  group?: string;
  groupBy?: string;
  since?: string;
  output: "table" | "json";
}

export async function showPreemptions(flags: PreemptionsFlags): Promise<void> {
  const { namespace, group } = flags;
  const { source, cases: allCases } = await readFromSource(flags);
  const cases = allCases.filter(
    ({ victim, preemptor }) => group === undefined || [victim.group, preemptor?.group].includes(group),
  );
  const totals = sumByGroupPair(cases);
  const unverifiedCount = cases.filter(({ verified }) => !verified).length;
  if (flags.output === "json") return printLines([formatJsonLine({ source, totals, unverifiedCount, cases })]);

  const showsCases = (namespace ?? group) !== undefined && cases.length > 0;
  const tables = [totals.length > 0 && formatTotals(totals), showsCases && formatCases(cases)].filter(Boolean);
  if (tables.length > 0) printLines([tables.join("\n\n")]);
  const notes = [
    cases.length === 0 && "No preemptions found.",
    unverifiedCount > 0 && `The totals exclude ${formatCount(unverifiedCount, "report")} that could not be verified.`,
    source === "events" && "Read from the cluster's Events, which expire after an hour by default.",
  ];
  printLines(
    notes.filter((note) => note !== false),
    process.stderr,
  );
}

function readFromSource(flags: PreemptionsFlags): Promise<PreemptionList> {
  const { namespace, groupBy } = flags;
  const since = flags.since === undefined ? undefined : parseTime("--since", flags.since);
  if (hasBusCredentials()) {
    if (groupBy !== undefined)
      printWarning("--group-by has no effect on the audit stream, which has the recorded groups");
    return readStoredPreemptions({ since, namespace });
  }
  return withCluster(flags, async (client) => {
    const groupLabel = groupBy ?? getGroupLabel(await readInstallation(client, {}, "--group-by"));
    return readPreemptions(client, { groupLabel, since, namespace });
  });
}
