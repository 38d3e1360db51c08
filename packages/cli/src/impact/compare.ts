import { isDeepStrictEqual } from "node:util";
import {
  type ClassFinding,
  type ClassUse,
  evaluateManifest,
  listClassUses,
  type Manifest,
  type PolicyStore,
} from "@classgate/policy";
import { listKindsForResource, toSubmittedObject } from "@classgate/scanner";

/**
 * `warned`: violates a rule under `enforcement: warn` or `audit`. `already*`: the current policy has the same result.
 * `classMissing`: passes every rule, but references a class that would be deleted.
 */
export type ViolationChangeType = "refused" | "warned" | "alreadyRefused" | "alreadyWarned" | "classMissing";

export type ImpactChange =
  | ({ type: ViolationChangeType; className: string | null } & Pick<
      ClassFinding,
      "classKind" | "rule" | "origin" | "message"
    >)
  | { type: "default"; classKind: string | null; from: string | null; to: string | null };

/** A policy and the time at which to evaluate it. */
export interface PolicyAtTime {
  policy: PolicyStore;
  now: number;
}

export interface PolicyComparison {
  live: PolicyAtTime;
  proposed: PolicyAtTime;
  /** Rules that are stored but not enforced, as in observe mode, deny nothing yet. */
  enforcing: boolean;
}

type FieldChange = [field: string | null, ImpactChange];

/** Returns the violations and changed defaults that re-creating `stored` would have under the `proposed` policy. */
export function computeChanges({ live, proposed, enforcing }: PolicyComparison, stored: Manifest): FieldChange[] {
  const manifest = {
    ...stored,
    object: toSubmittedObject(stored.object, listKindsForResource(proposed.policy, stored)),
  };
  const evaluateUnder = ({ policy, now }: PolicyAtTime): readonly ClassFinding[] =>
    evaluateManifest(policy, { ...manifest, now }).findings;
  const before = enforcing ? evaluateUnder(live) : [];
  const after = evaluateUnder(proposed);
  const changes = after.flatMap((finding) => classifyViolation(finding, before, after));
  for (const use of listClassUses(live.policy, manifest)) {
    if (isFieldDenied(after, use.field)) continue;
    const { kind, field } = use;
    const from = isFieldDenied(before, field) ? use.name : getEffectiveClass(use, live.policy, before);
    const to = getEffectiveClass(use, proposed.policy, after);
    if (to && live.policy.get(kind.resource, to) && !proposed.policy.get(kind.resource, to)) {
      changes.push([field, { type: "classMissing", classKind: kind.kind, className: to, rule: "deleted" }]);
    } else if (from !== to) changes.push([field, { type: "default", classKind: kind.kind, from, to }]);
  }
  return changes;
}

function classifyViolation(
  finding: ClassFinding,
  before: readonly ClassFinding[],
  after: readonly ClassFinding[],
): FieldChange[] {
  const { field, classKind, requested, applied, rule, origin, message } = finding;
  if (message === undefined) return [];
  const toChanges = (type: ViolationChangeType): FieldChange[] => [
    [field, { type, classKind, className: requested ?? applied, rule, origin, message }],
  ];
  if (isDenial(finding)) return toChanges(isFieldDenied(before, field) ? "alreadyRefused" : "refused");
  if (isFieldDenied(after, field)) return [];
  const isSame = (old: ClassFinding): boolean =>
    old.field === field && old.message !== undefined && isDeepStrictEqual(old.origin, origin);
  return toChanges(!isFieldDenied(before, field) && before.some(isSame) ? "alreadyWarned" : "warned");
}

/** A violation in a template only produces a warning, but under `deny` the objects created from it are denied. */
function isDenial({ message, enforcement = "deny" }: ClassFinding): boolean {
  return message !== undefined && enforcement === "deny";
}

/** A finding with no field is about the whole object. */
function isFieldDenied(findings: readonly ClassFinding[], field: string | null): boolean {
  return findings.some((finding) => isDenial(finding) && (finding.field ?? field) === field);
}

/** Returns the class of a field after defaulting. */
function getEffectiveClass(
  { kind, field, name }: ClassUse,
  policy: PolicyStore,
  findings: readonly ClassFinding[],
): string | null {
  const defaulted = findings.find((each) => each.field === field && each.outcome === "defaulted" && each.enforced);
  return defaulted?.applied ?? name ?? policy.getClassList(kind.resource).getInjectedDefault()?.name ?? null;
}
