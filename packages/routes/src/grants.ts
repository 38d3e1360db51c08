// A match condition cannot read a namespace's labels, so it lists the names of each grant's namespaces.
import {
  type ClassGrantEntry,
  type ClassKind,
  countGrantCandidates,
  type HasSelectorTerms,
  isValidGrant,
  listGrantedNamespaces,
  type NamespaceEntry,
  type PolicyStore,
  SelectorIndex,
} from "@classgate/policy";
import { routeLimits } from "./limits.ts";
import type { Yield } from "./time-slice.ts";

/** One class that a grant allows in one namespace. */
export interface GrantedClass {
  readonly resource: ClassKind["resource"];
  readonly name: string;
  readonly namespace: string;
  readonly serviceAccount: string | undefined;
  readonly expires: number | undefined;
}

export interface GrantAssignment<T> {
  readonly byGroup: ReadonlyMap<T, readonly GrantedClass[]>;
  /** The classes of the assigned grants that expire. */
  readonly expiring: readonly GrantedClass[];
  /** The namespaces whose labels the result depends on. */
  readonly namespaces: ReadonlySet<string>;
  /** The number of grants that exceeded a limit in some group. */
  readonly omittedCount: number;
}

/** More than fit in `totalGrantBytes`. */
const MAX_LISTED_NAMESPACES = 200_000;

/** Quotes, separators and an expiry time. */
const getOverheadBytes = ({ expires }: ClassGrantEntry): number => (expires === undefined ? 5 : 28);

interface SizedGrant {
  readonly grant: ClassGrantEntry;
  readonly namespaces: readonly NamespaceEntry[];
  readonly bytes: number;
}

/**
 * Assigns each of `grants` to the `groups` that select its namespaces now, and for which `isNeeded` is true. The
 * smallest grants come first, so that a wide grant cannot displace the network add-on's.
 */
export async function assignGrants<T extends HasSelectorTerms>(
  { policy, grants, now }: { policy: PolicyStore; grants: readonly ClassGrantEntry[]; now: number },
  groups: readonly T[],
  isNeeded: (group: T, granted: GrantedClass) => boolean,
  yieldIfDue: Yield,
): Promise<GrantAssignment<T>> {
  const active = grants.filter((grant) => isValidGrant(grant) && now < (grant.expires ?? Number.POSITIVE_INFINITY));
  const sized = await sortBySize(policy, active, yieldIfDue);
  const index = new SelectorIndex(groups);
  const byGroup = new Map<T, GrantedClass[]>();
  const bytesByGroup = new Map<T, number>();
  const expiring: GrantedClass[] = [];
  const assignedNamespaces = new Set<string>();
  let remainingBytes: number = routeLimits.totalGrantBytes;
  let assignedCount = 0;
  const addToGroup = (group: T, granted: GrantedClass, bytes: number): boolean => {
    if (!isNeeded(group, granted)) return true;
    const groupBytes = (bytesByGroup.get(group) ?? 0) + bytes;
    if (groupBytes > routeLimits.grantBytes || bytes > remainingBytes) return false;
    remainingBytes -= bytes;
    bytesByGroup.set(group, groupBytes);
    byGroup.getOrInsert(group, []).push(granted);
    return true;
  };
  for (const { grant, namespaces, bytes } of sized) {
    if (bytes > routeLimits.grantBytes || index.matchCount > routeLimits.selectorMatches) break;
    let isAssigned = true;
    for (const { name, labels } of namespaces) {
      const selecting = index.find(labels);
      assignedNamespaces.add(name);
      for (const granted of listGrantedClasses(grant, name)) {
        const grantedBytes = [name, granted.name, granted.serviceAccount].join("").length + getOverheadBytes(grant);
        if (grant.expires !== undefined) expiring.push(granted);
        for (const group of selecting) isAssigned = addToGroup(group, granted, grantedBytes) && isAssigned;
      }
      await yieldIfDue();
    }
    if (isAssigned) assignedCount++;
  }
  return { byGroup, expiring, namespaces: assignedNamespaces, omittedCount: active.length - assignedCount };
}

/** Returns `grants` with their namespaces, smallest first. It leaves out those too wide to be listed. */
async function sortBySize(
  policy: PolicyStore,
  grants: readonly ClassGrantEntry[],
  yieldIfDue: Yield,
): Promise<SizedGrant[]> {
  const counted = grants.map((grant) => ({ grant, count: countGrantCandidates(policy, grant) }));
  const sized: SizedGrant[] = [];
  let remainingNamespaces: number = MAX_LISTED_NAMESPACES;
  for (const { grant, count } of counted.sort((a, b) => a.count - b.count)) {
    remainingNamespaces -= count;
    if (remainingNamespaces < 0) break;
    sized.push(measureGrant(policy, grant));
    await yieldIfDue();
  }
  return sized.sort((a, b) => a.bytes - b.bytes || (a.grant.name < b.grant.name ? -1 : 1));
}

function measureGrant(policy: PolicyStore, grant: ClassGrantEntry): SizedGrant {
  const { serviceAccounts = [""] } = grant;
  const namespaces = listGrantedNamespaces(policy, grant);
  const lists = [Object.values(grant.classes).flat(), serviceAccounts, namespaces.map(({ name }) => name)];
  const keyCount = lists.reduce((count, { length }) => count * length, 1);
  const keyBytes = lists.reduce((bytes, list) => bytes + list.join("").length / list.length, getOverheadBytes(grant));
  return { grant, namespaces, bytes: keyCount && keyCount * keyBytes };
}

function listGrantedClasses({ classes, serviceAccounts, expires }: ClassGrantEntry, namespace: string): GrantedClass[] {
  const granted: GrantedClass[] = [];
  for (const [resource, names = []] of Object.entries(classes) as [
    ClassKind["resource"],
    readonly string[] | undefined,
  ][])
    for (const name of names)
      for (const serviceAccount of serviceAccounts ?? [undefined])
        granted.push({ resource, name, namespace, serviceAccount, expires });
  return granted;
}
