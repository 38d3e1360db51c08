import {
  type AuditEvent,
  type BaselineEnd,
  type BaselineEntry,
  eventTypes,
  type PolicyChange,
} from "@classgate/audit-events";
import { PolicyStore, type Resource } from "@classgate/policy";
import { getStateCodec } from "./state-codecs.ts";

export interface HistoricalPolicy {
  readonly policy: PolicyStore;
  /** When the baseline that it is built on was taken. */
  readonly baselineTime: string;
  /** Whether a change after that baseline is missing from the events. */
  readonly incomplete: boolean;
}

/** A position in the history, ordered by term and then by serial number. */
type Revision = Pick<BaselineEnd, "term" | "serial">;

interface Baseline extends Revision {
  readonly time: string;
  readonly entries: Map<string, BaselineEntry>;
  end?: BaselineEnd;
}

/**
 * Returns the policy at `time`: the last complete baseline before it, plus that term's changes. `events` may be duplicated
 * and out of order. Returns undefined if there is no such baseline.
 */
export async function reconstructPolicyAt(
  events: AsyncIterable<AuditEvent> | Iterable<AuditEvent>,
  time: Date,
): Promise<HistoricalPolicy | undefined> {
  const baselines = new Map<string, Baseline>();
  const changes = new Map<string, PolicyChange>();
  let completeBaseline: Baseline | undefined;

  for await (const event of events) {
    if (!isPolicyEvent(event) || new Date(event.time) > time) continue;
    const { term, serial } = event.data;
    if (completeBaseline && compareRevisions(event.data, completeBaseline) <= 0) continue;
    const id = `${term}/${serial}`;
    if (event.type === eventTypes.change || event.type === eventTypes.changeV2 || event.type === eventTypes.changeV3) {
      changes.set(id, event.data);
      continue;
    }
    const baseline = baselines.getOrInsertComputed(id, () => ({ term, serial, time: event.time, entries: new Map() }));
    if (event.type === eventTypes.baselineEnd) baseline.end = event.data;
    else baseline.entries.set(`${event.data.resource}/${event.data.name}`, event.data);
    if (!isComplete(baseline)) continue;
    completeBaseline = baseline;
    deleteUpTo(completeBaseline, baselines);
    deleteUpTo(completeBaseline, changes);
  }
  return completeBaseline && replayChanges(completeBaseline, [...changes.values()], [...baselines.values()]);
}

function isPolicyEvent(event: AuditEvent): event is Extract<AuditEvent, { type: `dev.classgate.policy.${string}` }> {
  return event.type.startsWith("dev.classgate.policy.");
}

function isComplete({ entries, end }: Baseline): boolean {
  return end !== undefined && entries.size === end.entries + (end.entriesV2 ?? 0) + (end.entriesV3 ?? 0);
}

/** `incompleteBaselines` are later baselines with missing events. */
function replayChanges(
  baseline: Baseline,
  laterChanges: PolicyChange[],
  incompleteBaselines: readonly Revision[],
): HistoricalPolicy {
  const policy = new PolicyStore(baseline.end);
  for (const { resource, name, current } of [...baseline.entries.values(), ...laterChanges.sort(compareRevisions)]) {
    const codec = getStateCodec(resource);
    if (codec) policy.set(resource as Resource, name, current ? codec.toEntry(name, current) : undefined);
  }
  const incomplete = [...laterChanges, ...incompleteBaselines]
    .sort(compareRevisions)
    .some(({ term, serial }, index) => term !== baseline.term || serial !== baseline.serial + index + 1);
  return { policy, baselineTime: baseline.time, incomplete };
}

function deleteUpTo(limit: Revision, revisions: Map<string, Revision>): void {
  for (const [id, revision] of revisions) if (compareRevisions(revision, limit) <= 0) revisions.delete(id);
}

function compareRevisions(a: Revision, b: Revision): number {
  return a.term - b.term || a.serial - b.serial;
}
