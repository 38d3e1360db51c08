// The annotations that the catalog adds to a class.
import {
  type ClassAdmission,
  type ClassEntry,
  evaluateClassName,
  formatTime,
  formatTruncatedList,
  getAdmittedNames,
  getTenantDefault,
  type Resolution,
} from "@classgate/policy";
import type { Membership } from "./memberships.ts";

export const DEFAULT_ANNOTATION = "classgate.dev/default";
export const WARNING_ANNOTATION = "classgate.dev/warning";
export const ONLY_IN_ANNOTATION = "classgate.dev/only-in";
export const GRANT_ANNOTATION = "classgate.dev/grant";

const MAX_LISTED_NAMES = 3;

/** Where and how a caller can use a class. */
interface ClassAvailability {
  /** The namespaces that allow it, or undefined if all namespaces of one Tenant do. */
  onlyIn: (readonly string[])[] | undefined;
  /** The least restricted way in which it is allowed. */
  best: ClassAdmission;
}

/** Returns a function that returns the annotations of a class, or undefined if the caller may not use it. */
export function createAnnotator(
  memberships: readonly Membership[],
): (entry: ClassEntry) => Record<string, string> | undefined {
  const availabilityByClass = getAvailabilityByClass(memberships);
  const defaults = Map.groupBy(
    memberships.flatMap((membership) => [...getDefaultScopes(membership)]),
    ([name]) => name,
  );

  return ({ name, replacedBy }) => {
    const availability = availabilityByClass.get(name);
    if (!availability) return undefined;
    const { warned, grant } = availability.best;
    const defaultScopes = defaults.get(name)?.map(([, scope]) => scope);
    const isEverywhere = memberships.every((membership, index) => defaultScopes?.[index] === membership.name);
    const warning = warned ? "not allowed, but not yet refused" : replacedBy && `being replaced by ${replacedBy}`;
    const until = grant?.expires === undefined ? "" : ` until ${formatTime(grant.expires)}`;
    return {
      ...(defaultScopes && { [DEFAULT_ANNOTATION]: isEverywhere ? "true" : formatNames(defaultScopes) }),
      ...(warning && { [WARNING_ANNOTATION]: warning }),
      ...(availability.onlyIn && { [ONLY_IN_ANNOTATION]: formatNames(availability.onlyIn.flat().sort()) }),
      ...(grant && { [GRANT_ANNOTATION]: grant.name + until }),
    };
  };
}

function getAvailabilityByClass(memberships: readonly Membership[]): Map<string, ClassAvailability> {
  const availabilityByClass = new Map<string, ClassAvailability>();
  for (const { namespacesByResolution } of memberships) {
    const admitted = Array.from(namespacesByResolution, ([resolution, namespaces]) => ({
      names: getAdmittedNames(resolution),
      namespaces,
    }));
    for (const { names, namespaces } of admitted) {
      for (const [name, admission] of names) {
        const availability = availabilityByClass.getOrInsertComputed(name, () => ({ onlyIn: [], best: admission }));
        if (rankRestriction(admission) < rankRestriction(availability.best)) availability.best = admission;
        if (availability.onlyIn && admitted.every((other) => other.names.has(name))) availability.onlyIn = undefined;
        availability.onlyIn?.push(namespaces);
      }
    }
  }
  return availabilityByClass;
}

function rankRestriction({ warned, grant }: ClassAdmission): number {
  return warned ? 2 : Number(grant !== undefined);
}

/** Returns the default classes of `membership`, each mapped to a description of where it applies. */
function getDefaultScopes(membership: Membership): Map<string, string> {
  const { name: owner, isOwnNamespace, general, namespacesByResolution } = membership;
  const defaults = new Map<string, string>();
  const resolutions = isOwnNamespace ? [general] : [...namespacesByResolution.keys()];
  if (!isOwnNamespace) {
    const tenantBlocks = general.blocks.filter(
      ({ origin, enforcement }) => origin.kind === "Tenant" && enforcement !== "audit",
    );
    const names = [
      ...tenantBlocks.flatMap(({ rule }) => [...rule.listDefaults()]),
      ...resolutions.map((each) => each.default),
    ];
    for (const each of names) if (each) defaults.set(each.name, `${owner} (some namespaces)`);
  }
  const commonDefault =
    (isOwnNamespace ? general.default?.name : getTenantDefault(membership)) ?? getAllowedClusterDefault(resolutions);
  return commonDefault === undefined ? defaults : defaults.set(commonDefault, owner);
}

/** Returns the cluster's default class, if any of `resolutions` allows it. */
function getAllowedClusterDefault(resolutions: readonly Resolution[]): string | undefined {
  const name = resolutions[0]?.classes.getInjectedDefault()?.name;
  return name !== undefined && resolutions.some((each) => evaluateClassName(each, name).admitted) ? name : undefined;
}

function formatNames(names: readonly string[]): string {
  return formatTruncatedList(names, MAX_LISTED_NAMES);
}
