import { type AuditEvent, type EntryState, eventTypes, type Gap, type GapV2 } from "@classgate/audit-events";
import { getStateCodec } from "@classgate/policy-history";

/** The filters that no NATS subject can express. */
export interface ContentFilter {
  class?: string | undefined;
  namespace?: string | undefined;
  group?: string | undefined;
  user?: string | undefined;
}

interface EventReferences {
  classes: readonly (string | null)[];
  namespaces: readonly string[];
  groups?: readonly (string | null | undefined)[];
  user?: string | null | undefined;
}

/** `isInScope` is true if `event` is already known to concern the filter's namespace and group. */
export function matchesFilter(event: AuditEvent, filter: ContentFilter, isInScope = false): boolean {
  if ((filter.class ?? filter.namespace ?? filter.group ?? filter.user) === undefined) return true;
  const { classes, namespaces, groups = [], user } = getEventReferences(event);
  return (
    (filter.class === undefined || classes.includes(filter.class)) &&
    (isInScope || filter.namespace === undefined || namespaces.includes(filter.namespace)) &&
    (isInScope || filter.group === undefined || groups.includes(filter.group)) &&
    (filter.user === undefined || user === filter.user)
  );
}

function getEventReferences({ type, data }: AuditEvent): EventReferences {
  switch (type) {
    case eventTypes.decision:
      return {
        classes: [data.requested, data.applied],
        namespaces: [data.object.namespace],
        user: data.user,
        groups: [data.group ?? data.tenant],
      };
    case eventTypes.change:
    case eventTypes.changeV2:
    case eventTypes.changeV3:
      return { ...getStateReferences(data, [data.previous, data.current]), user: data.user };
    case eventTypes.baseline:
    case eventTypes.baselineV2:
    case eventTypes.baselineV3:
      return getStateReferences(data, [data.current]);
    case eventTypes.preemption: {
      const parties = [data.victim, data.preemptor].filter((party) => party !== null);
      return {
        classes: parties.map((party) => party.class),
        namespaces: parties.map(({ namespace }) => namespace),
        groups: parties.map(({ group }) => group),
      };
    }
    case eventTypes.baselineEnd:
    case eventTypes.gap:
    case eventTypes.gapV2:
      return { classes: [], namespaces: [] };
  }
}

function getStateReferences(
  { resource, name }: { resource: string; name: string },
  states: readonly (EntryState | null)[],
): EventReferences {
  const codec = getStateCodec(resource);
  const present = states.filter((state) => state !== null);
  return {
    classes: present.flatMap((state) => codec?.classes(name, state) ?? []),
    namespaces: present.flatMap((state) => codec?.namespaces(name, state) ?? []),
  };
}

/** True if the events lost in `gap` may include events of `tenant` and `namespace`. */
export function mayAffectScope(gap: Gap | GapV2, tenant: string | undefined, namespace: string | undefined): boolean {
  if ("publisher" in gap) return true;
  if (gap.reason === "evicted" && gap.subjects === undefined) return true;
  if (tenant !== undefined && gap.tenant !== tenant) return false;
  return namespace === undefined || gap.namespace === undefined || gap.namespace === namespace;
}
