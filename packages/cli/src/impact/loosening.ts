// Finds what a proposal allows that is denied now. Evaluating stored objects cannot detect this.
import { isDeepStrictEqual } from "node:util";
import {
  type Block,
  evaluateClassName,
  getListedNames,
  type Resolution,
  resolveNamespace,
  toCustomResource,
} from "@classgate/policy";
import type { PolicyComparison } from "./compare.ts";
import { listReferenceChanges, type ReferenceChange } from "./loosened-references.ts";

/** Namespaces that would be allowed any class of a kind. */
export interface UnrestrictedKind {
  classKind: string;
  namespaces: string[];
}

export interface AllowedClass {
  classKind: string;
  /** Null for the names that a changed regex may allow, in a kind that has no class objects to enumerate. */
  className: string | null;
  /** Set if only pods that run as one of these could use the class. */
  serviceAccounts?: string[];
  /** Set if a grant allows the class until this time, and the proposal allows it for longer. */
  after?: string;
  namespaces: string[];
}

interface LoosenedReference extends ReferenceChange {
  classKind: string;
  /** Those in which a block under `deny` restricts the kind. */
  namespaces: string[];
}

export interface Loosening {
  unrestricted: UnrestrictedKind[];
  newlyAllowed: AllowedClass[];
  loosenedReferences: LoosenedReference[];
}

type AllowedName = Pick<AllowedClass, "className" | "serviceAccounts">;

/** Returns what `comparison.proposed` allows in the namespaces `names` that is denied now, or once a grant expires. */
export function findLoosening(comparison: PolicyComparison, names: ReadonlySet<string>): Loosening {
  const { live, proposed } = comparison;
  const { unrestricted, newlyAllowed } = findLooseningAtOneTime(comparison, names);
  const expiries = live.policy
    .list("classgrants")
    .filter((grant) => !isDeepStrictEqual(grant, proposed.policy.get("classgrants", grant.name)))
    .flatMap(({ expires }) => (expires !== undefined && expires > proposed.now ? expires : []));
  const getKey = ({ classKind, className, serviceAccounts }: AllowedClass, namespace: string): string =>
    JSON.stringify([classKind, className, serviceAccounts, namespace]);
  const reported = new Set(newlyAllowed.flatMap((allowed) => allowed.namespaces.map((name) => getKey(allowed, name))));
  for (const now of new Set(expiries.sort((a, b) => a - b))) {
    const later = { ...comparison, live: { ...live, now }, proposed: { ...proposed, now } };
    for (const allowed of findLooseningAtOneTime(later, names).newlyAllowed) {
      const namespaces = allowed.namespaces.filter((name) => !reported.has(getKey(allowed, name)));
      for (const name of namespaces) reported.add(getKey(allowed, name));
      if (namespaces.length > 0) newlyAllowed.push({ ...allowed, after: new Date(now).toISOString(), namespaces });
    }
  }
  return { unrestricted, newlyAllowed, loosenedReferences: findLoosenedReferences(comparison, names) };
}

/** Omits the references of a deleted definition, because its kind is reported as unrestricted. */
function findLoosenedReferences({ live, proposed }: PolicyComparison, names: ReadonlySet<string>): LoosenedReference[] {
  return live.policy.list("classdefinitions").flatMap((before) => {
    const after = proposed.policy.get("classdefinitions", before.name);
    const kind = live.policy.findClassKind(toCustomResource(before.name));
    const changes = after ? listReferenceChanges(before.references, after.references) : [];
    if (kind === undefined || changes.length === 0) return [];
    const namespaces = [...names].sort().filter((name) => {
      const namespace = live.policy.getNamespace(name);
      return namespace !== undefined && isRestricted(resolveNamespace(live.policy, namespace, kind, live.now));
    });
    return namespaces.length > 0 ? changes.map((change) => ({ classKind: kind.kind, ...change, namespaces })) : [];
  });
}

/** Returns the kinds and classes that `proposed` allows in the namespaces `names`, and that `live` denies there. */
function findLooseningAtOneTime(
  { live, proposed }: PolicyComparison,
  names: ReadonlySet<string>,
): Omit<Loosening, "loosenedReferences"> {
  const affected = [...names].sort().flatMap((name) => live.policy.getNamespace(name) ?? []);
  const unrestricted = new Map<string, UnrestrictedKind>();
  const newlyAllowed = new Map<string, AllowedClass>();
  for (const kind of live.policy.classKinds) {
    const classKind = kind.kind;
    const proposedKind = proposed.policy.findClassKind(kind.resource);
    const namesByFingerprints = new Map<string, AllowedName[]>();
    for (const namespace of affected) {
      const before = resolveNamespace(live.policy, namespace, kind, live.now);
      if (!canDeny(before)) continue;
      const relabelled = proposed.policy.getNamespace(namespace.name) ?? namespace;
      const after = proposedKind && resolveNamespace(proposed.policy, relabelled, proposedKind, proposed.now);
      if (isRestricted(before) && !(after && isRestricted(after)))
        unrestricted.getOrInsert(classKind, { classKind, namespaces: [] }).namespaces.push(namespace.name);
      if (after === undefined) continue;
      const allowedNames = namesByFingerprints.getOrInsertComputed(before.fingerprint + after.fingerprint, () =>
        listNewlyAllowedNames(before, after),
      );
      for (const allowed of allowedNames) {
        const key = JSON.stringify([classKind, allowed]);
        newlyAllowed.getOrInsert(key, { classKind, ...allowed, namespaces: [] }).namespaces.push(namespace.name);
      }
    }
  }
  return { unrestricted: [...unrestricted.values()], newlyAllowed: [...newlyAllowed.values()] };
}

function listNewlyAllowedNames(before: Resolution, after: Resolution): AllowedName[] {
  const candidates = new Set([
    ...after.classes.list().map(({ name }) => name),
    ...getListedNames(after),
    ...before.blocks.flatMap(({ rule }) => rule.source.denied ?? []),
  ]);
  const accounts = [...new Set(after.grants.flatMap(({ serviceAccounts = [] }) => serviceAccounts))].sort();
  const allowedNames = [...candidates].sort().flatMap((className): AllowedName[] => {
    const isCreated = after.classes.get(className) !== undefined && before.classes.get(className) === undefined;
    const isNewlyAllowed = (serviceAccount?: string): boolean =>
      isNameAdmitted(after, className, serviceAccount) &&
      ((isCreated && isRestricted(before)) || !isNameAdmitted(before, className, serviceAccount));
    if (isNewlyAllowed()) return [{ className }];
    const serviceAccounts = accounts.filter(isNewlyAllowed);
    return serviceAccounts.length > 0 ? [{ className, serviceAccounts }] : [];
  });
  return after.kind.nameOnly && mayAllowUnlistedNames(before, after)
    ? [...allowedNames, { className: null }]
    : allowedNames;
}

/** True if `after` admits names that it does not list, and changes or drops a regex or a block of `before`. */
function mayAllowUnlistedNames(before: Resolution, after: Resolution): boolean {
  const blocks = after.blocks.filter(isDenyBlock);
  if (!isRestricted(after) || !blocks.every(({ rule }) => rule.source.allowedRegex ?? rule.allowsUnmatched))
    return false;
  const isPreserved = ({ rule: { source, allowsUnmatched } }: Block): boolean =>
    (allowsUnmatched ||
      (source.allowedRegex !== undefined &&
        blocks.some(({ rule }) => rule.source.allowedRegex === source.allowedRegex))) &&
    (source.deniedRegex === undefined || blocks.some(({ rule }) => rule.source.deniedRegex === source.deniedRegex));
  return !before.blocks.filter(isDenyBlock).every(isPreserved);
}

function isNameAdmitted(resolution: Resolution, name: string, serviceAccount: string | undefined): boolean {
  return resolution.status !== "tenantMissing" && evaluateClassName(resolution, name, { serviceAccount }).admitted;
}

function isDenyBlock({ enforcement }: Block): boolean {
  return enforcement === "deny";
}

function canDeny({ status, blocks }: Resolution): boolean {
  return status === "tenantMissing" || blocks.some(isDenyBlock);
}

/** A ClassPolicy block that only sets defaults returns `unrestricted` for every other name. */
function isRestricted({ status, blocks }: Resolution): boolean {
  return (
    status === "tenantMissing" ||
    blocks.some((block) => isDenyBlock(block) && block.rule.evaluate("").rule !== "unrestricted")
  );
}
