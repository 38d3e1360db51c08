import { subscribe } from "@classgate/audit-reader";
import type { Bus } from "@classgate/bus";
import { escapeUnprintable, getNamespaceStatus, type PolicyStore, quote } from "@classgate/policy";
import { reconstructPolicyAt } from "@classgate/policy-history";
import { printLines, printWarning } from "../terminal/print.ts";
import { formatTable } from "../terminal/table.ts";
import { formatJsonLine } from "./json-line.ts";
import { listPastRecords, type PastPolicyFilter } from "./past-records.ts";

/** Baselines are a day apart. */
export const LOOK_BACK_MS = 25 * 3600_000;
/** Events that were buffered during an outage are stored after newer events. */
const LOOK_AHEAD_MS = 3600_000;

/** Prints which classes could be used where at `time`, by resolving the recorded policy. */
export async function showPastPolicy(bus: Bus, time: Date, filter: PastPolicyFilter, json: boolean): Promise<void> {
  async function* readHistory(since: Date | undefined) {
    for await (const event of subscribe(bus, { category: "policy", since, follow: false })) {
      if (Date.parse(event.time) > time.getTime() + LOOK_AHEAD_MS) return;
      yield event;
    }
  }
  const past =
    (await reconstructPolicyAt(readHistory(new Date(time.getTime() - LOOK_BACK_MS)), time)) ??
    (await reconstructPolicyAt(readHistory(undefined), time));
  if (past === undefined)
    throw new Error(`the audit stream has no complete baseline from before ${time.toISOString()}`);
  if (past.incomplete)
    printWarning(`some changes after the baseline of ${past.baselineTime} are missing from the stream`);

  const { policy } = past;
  if (filter.tenant !== undefined && !policy.getTenant(filter.tenant)) {
    throw new Error(`there was no Tenant ${quote(filter.tenant)} at that time`);
  }
  const records = listPastRecords(policy, time.getTime(), filter);
  if (records.length === 0) process.stderr.write(`${describeEmptyResult(policy, time.getTime(), filter)}\n`);
  if (json) return printLines(records.map(formatJsonLine));
  const rows = records.flatMap(({ tenant, namespaces, classes }) =>
    classes.map(({ kind, enforcement, allowed, default: defaultClass }) => ({
      tenant: escapeUnprintable(tenant ?? "-"),
      kind,
      enforcement: enforcement ?? "no rule",
      allowed:
        escapeUnprintable(allowed.map((name) => (name === defaultClass ? `${name} (default)` : name)).join(", ")) ||
        "-",
      namespaces: escapeUnprintable(namespaces.join(", ")) || "-",
    })),
  );
  if (rows.length > 0) printLines([formatTable(rows)]);
}

const STATUS_DESCRIPTIONS = {
  exempt: "was exempt",
  excluded: "was excluded",
  unselected: "had no tenant, and no ClassPolicy selected it",
  tenantMissing: "named a Tenant that did not exist",
};

function describeEmptyResult(policy: PolicyStore, now: number, filter: PastPolicyFilter): string {
  if (filter.namespace !== undefined) {
    const entry = policy.getNamespace(filter.namespace);
    const namespaceStatus = entry && getNamespaceStatus(policy, entry, now);
    const reason =
      namespaceStatus === "governed"
        ? undefined
        : namespaceStatus
          ? STATUS_DESCRIPTIONS[namespaceStatus]
          : "was absent or not governed";
    if (reason) return `At that time, namespace ${quote(filter.namespace)} ${reason}.`;
  }
  return (filter.class ?? filter.namespace) ? "No rules of that time match." : "Nothing was governed at that time.";
}
