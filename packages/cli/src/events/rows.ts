import {
  type AuditEvent,
  type DecisionData,
  type EntryState,
  eventTypes,
  type Gap,
  type GapV2,
  type PolicyChange,
} from "@classgate/audit-events";
import { escapeUnprintable, quote } from "@classgate/policy";
import { getStateCodec } from "@classgate/policy-history";
import { formatPartyPath, formatPreemptorPath } from "../preemptions/text.ts";
import { describeDifferences } from "./differences.ts";
import { truncateToSeconds } from "./time.ts";

/** Rows are streamed, so the widths are fixed. A longer cell shifts the rest of its row. */
const COLUMN_WIDTHS = [20, 14, 11, 36, 20, 0];

export const TABLE_HEADER = formatLine(["TIME", "GROUP", "EVENT", "OBJECT", "USER", "DETAIL"]);

export function formatEventRow(event: AuditEvent): string {
  return formatLine([truncateToSeconds(event.time), ...getEventCells(event)]);
}

function formatLine(texts: readonly (string | null)[]): string {
  return texts.map((text, index) => escapeUnprintable(text || "-").padEnd(COLUMN_WIDTHS[index] ?? 0)).join("   ");
}

type Cells = [group: string | null, event: string, object: string | null, user: string | null, detail: string];

function getEventCells({ type, data }: AuditEvent): Cells {
  switch (type) {
    case eventTypes.decision:
      return getDecisionCells(data);
    case eventTypes.change:
    case eventTypes.changeV2:
    case eventTypes.changeV3:
      return getChangeCells(data);
    case eventTypes.baseline:
    case eventTypes.baselineV2:
    case eventTypes.baselineV3:
      return getEntryCells("baseline", data, data.current, null);
    case eventTypes.baselineEnd:
      return [
        null,
        "baseline",
        null,
        null,
        `ends, with ${data.entries + (data.entriesV2 ?? 0) + (data.entriesV3 ?? 0)} entries`,
      ];
    case eventTypes.preemption: {
      const detail = `by ${formatPreemptorPath(data)}${data.node ? ` on ${data.node}` : ""}${data.verified ? "" : " (unverified)"}`;
      return [data.victim.group, "preempted", formatPartyPath(data.victim), null, detail];
    }
    case eventTypes.gap:
      return [data.tenant, "gap", null, null, describeGap(data)];
    case eventTypes.gapV2:
      return [null, "gap", null, null, describeGap(data)];
  }
}

function getDecisionCells(decision: DecisionData): Cells {
  const { tenant, outcome, object, user, classKind, requested, applied, grant, also = [] } = decision;
  const name = applied ?? requested;
  const summary = classKind === null ? "" : `${classKind} ${name === null ? "none" : quote(name)} `;
  const objectPath = `${object.namespace}/${object.kind.toLowerCase()}/${object.name ?? `${object.generateName ?? ""}*`}`;
  const reasons = [decision, ...also].map(({ rule, policy, enforced }) => {
    const owner = policy === undefined ? "" : ` of ClassPolicy ${quote(policy)}`;
    return `${rule}${owner}${enforced ? "" : ", not enforced"}`;
  });
  const reasonText = grant
    ? `ClassGrant ${quote(grant.name)}${grant.expires ? ` until ${grant.expires}` : ""}`
    : reasons.join("; ");
  return [decision.group ?? tenant, outcome, objectPath, user, `${summary}(${reasonText})`];
}

function getChangeCells(change: PolicyChange): Cells {
  const { resource, previous, current } = change;
  const event = previous === null ? "added" : current === null ? "removed" : "changed";
  // Most creates and deletes of namespaces do not call admission.
  const isUserExpected = getStateCodec(resource)?.authored && (resource !== "namespaces" || event === "changed");
  const user = change.user ?? (isUserExpected ? "(unknown)" : null);
  const [tenant, , object, , state] = getEntryCells(event, change, current ?? previous, user);
  const differences = previous && current && describeDifferences(previous, current);
  const generation = current && "generation" in current ? `generation ${current.generation}: ` : "";
  return [tenant, event, object, user, differences ? generation + differences : state];
}

function getEntryCells(
  event: string,
  { resource, name, current }: Pick<PolicyChange, "resource" | "name" | "current">,
  latest: EntryState | null,
  user: string | null,
): Cells {
  const codec = getStateCodec(resource);
  const tenant = latest && (codec?.holder(name, latest).tenant ?? null);
  return [tenant, event, `${resource}/${name}`, user, (current && codec?.describe(current)) ?? ""];
}

export function describeGap(gap: Gap | GapV2): string {
  if ("publisher" in gap) {
    const { source, hostname } = gap.publisher;
    return `events from ${gap.from} until ${gap.to} may be missing: ${quote(source)} on ${quote(hostname)} disconnected`;
  }
  const { reason, tenant, namespace, subjects, lost, from, to } = gap;
  const summary = `${lost ?? "some"} events${from === null ? "" : ` from ${from}`} until ${to}`;
  const owner = tenant !== null ? `tenant ${quote(tenant)}` : namespace ? `namespace ${quote(namespace)}` : "no tenant";
  if (reason === "overflow") return `${summary} of ${owner} were dropped because the buffer was full`;
  return subjects
    ? `${summary} of ${owner} were evicted from the full stream`
    : `${summary} were evicted from the full stream, most of which belongs to ${owner}`;
}
