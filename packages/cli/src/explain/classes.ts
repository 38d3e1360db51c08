// Explains each class reference of one object: where its class comes from, and what each rule does with it.
import {
  type ClassFinding,
  type ClassUse,
  type Enforcement,
  formatTime,
  getQuotaGroup,
  isUndecided,
  listClassUses,
  type Manifest,
  type NamespaceEntry,
  type PolicyStore,
  priority,
  type Resolution,
  type RuleSource,
  resolveNamespace,
  validate,
} from "@classgate/policy";
import { listKindsForResource, toSubmittedObject } from "@classgate/scanner";
import { getCapsuleFindings } from "../check/capsule-rules.ts";
import { evaluateFileObject, findResource } from "../check/evaluate.ts";
import type { CheckContext } from "../check/object-checker.ts";
import type { FileObject } from "../manifests/objects.ts";

/** From the least to the most severe. `undecided` depends on an object that the files lack, or on Capsule's rules. */
const RESULTS = ["allowed", "warned", "undecided", "denied"] as const;
export type Result = (typeof RESULTS)[number];

/** `injected` is a class that no client wrote, and that is neither a rule's default nor the cluster's any more. */
export type ClassSource =
  { type: "author" | "clusterDefault" | "injected" | "none" } | { type: "default"; rule: RuleSource; field: string };

export interface ReferenceExplanation {
  classKind: string;
  field: string;
  inTemplate: boolean;
  className: string | null;
  source: ClassSource;
  /** The ClassQuotas that may have replaced the class of `source`. A stored pod does not record that. */
  overflowQuotas?: string[];
  /** In the order of evaluation. `rule` is the part of the block that decides. */
  rules: (RuleSource & { enforcement: Enforcement; passed: boolean; rule: string })[];
  /** The grant without which the class would not pass. */
  grant?: { name: string; expires?: string };
  result: Result;
  messages: string[];
}

export interface ClassExplanation {
  result: Result;
  /** Messages that belong to no reference, such as that the namespace's Tenant is missing. */
  messages: string[];
  references: ReferenceExplanation[];
}

export interface ExplainContext extends Omit<CheckContext, "missingClasses" | "namespace"> {
  namespace: string;
  /** True if `policy` was read from a cluster, so that a class or Tenant that it lacks does not exist. */
  isComplete: boolean;
  /** True if the object was read from a cluster, and so has already been defaulted. */
  isStored: boolean;
}

export function getWorstResult(results: readonly Result[]): Result {
  return RESULTS.findLast((result) => results.includes(result)) ?? "allowed";
}

/** Returns the explanation of `fileObject` in `context.namespace`, whatever namespace the object names. */
export function explainClasses(fileObject: FileObject, context: ExplainContext): ClassExplanation {
  const { policy, installation, namespace, now, isComplete, isStored } = context;
  const options = { namespace, now, jobKinds: installation.jobKinds, contact: installation.contact };
  const { group, object } = fileObject;
  const resource = findResource(policy, fileObject, options.jobKinds) ?? "";
  const manifest: Manifest = { ...options, group, resource, object };
  const evaluation = evaluateFileObject(policy, fileObject, options);
  const entry = policy.getNamespace(namespace);
  if (evaluation === undefined) return { result: "allowed", messages: [], references: [] };
  if (evaluation.missing || entry === undefined) {
    const messages = listMessages(evaluation.findings);
    return { result: isComplete ? "denied" : "undecided", messages, references: [] };
  }

  const storedFindings = isStored
    ? validate(policy, { ...manifest, operation: "CREATE", stored: true }, false).findings
    : [];
  const writtenUses = isStored
    ? listClassUses(policy, { ...manifest, object: toSubmittedObject(object, listKindsForResource(policy, manifest)) })
    : undefined;
  const references = listUses(policy, manifest, evaluation.findings).flatMap((use): ReferenceExplanation[] => {
    const { kind, field, name, inTemplate } = use;
    const resolution = resolveNamespace(policy, entry, kind, now);
    const isFinal = isStored && !inTemplate;
    const matchesUse = (finding: ClassFinding): boolean => finding.classKind === kind.kind && finding.field === field;
    const storedMatches = isFinal ? storedFindings.filter(matchesUse) : [];
    // A denial drops the findings of the allowed references, so those come from the manifest.
    const findings = storedMatches.length > 0 ? storedMatches : evaluation.findings.filter(matchesUse);
    const isWritten = writtenUses?.some((each) => each.field === field && each.name === name) ?? true;
    const choice = isFinal
      ? explainStoredName(resolution, name, isWritten)
      : explainNewName(resolution, name, findings);
    if (choice.className === null && findings.length === 0) return [];

    const attributes = isFinal ? kind.getObjectPriority?.(object) : undefined;
    const rules = resolution.blocks.map(({ origin, enforcement, rule }) => {
      const evaluated = rule.evaluate(choice.className, attributes);
      return { ...origin, enforcement, passed: evaluated.allowed, rule: evaluated.rule };
    });
    const isPodPriority = isFinal && resource === "pods" && kind.kind === priority.kind;
    const overflowQuotas = isPodPriority ? listOverflowQuotas(policy, entry, name) : [];
    const notes = evaluation.notes.filter((note) => note.field === field).map(({ message }) => message);
    return [
      {
        ...{ classKind: kind.kind, field, inTemplate, ...choice, rules, ...describeGrant(findings) },
        ...(overflowQuotas.length > 0 && { overflowQuotas }),
        result: getWorstResult(findings.map((finding) => getFindingResult(finding, isComplete))),
        messages: [...listMessages(findings), ...notes],
      },
    ];
  });
  const capsuleFindings = getCapsuleFindings({ ...fileObject, namespace }, context);
  return {
    result: getWorstResult([
      ...references.map(({ result }) => result),
      ...capsuleFindings.map(() => "undecided" as const),
    ]),
    messages: capsuleFindings.map(({ message }) => message),
    references,
  };
}

/** Returns the references of `manifest`, and those that only `findings` has: the specs embedded in a custom resource. */
function listUses(policy: PolicyStore, manifest: Manifest, findings: readonly ClassFinding[]): ClassUse[] {
  const uses = new Map(listClassUses(policy, manifest).map((use) => [`${use.kind.kind} ${use.field}`, use]));
  for (const { classKind, field, requested } of findings) {
    const kind = policy.classKinds.find((each) => each.kind === classKind);
    if (kind && field !== null)
      uses.getOrInsert(`${classKind} ${field}`, { kind, field, name: requested, inTemplate: true, ranksJob: false });
  }
  return [...uses.values()];
}

/** Returns the names of the quotas under `deny` that cover `namespace` and have the overflowClass `className`. */
function listOverflowQuotas(policy: PolicyStore, namespace: NamespaceEntry, className: string | null): string[] {
  return policy
    .list("classquotas")
    .filter(
      ({ enforcement, items }) => enforcement === "deny" && items.some((item) => item.overflowClass === className),
    )
    .filter((quota) => getQuotaGroup(quota, namespace, policy.excludedNamespaces) !== undefined)
    .map(({ name }) => name);
}

type ClassChoice = Pick<ReferenceExplanation, "className" | "source">;

function explainStoredName(
  { classes, default: chosen }: Resolution,
  name: string | null,
  isWritten: boolean,
): ClassChoice {
  if (name === null || isWritten) return { className: name, source: { type: name === null ? "none" : "author" } };
  if (name === chosen?.name)
    return { className: name, source: { type: "default", rule: chosen.block.origin, field: chosen.rule } };
  return { className: name, source: { type: classes.get(name)?.clusterDefault ? "clusterDefault" : "injected" } };
}

function explainNewName(resolution: Resolution, name: string | null, findings: readonly ClassFinding[]): ClassChoice {
  const chosen = resolution.default;
  if (chosen && findings.some(({ applied, enforced }) => enforced && applied === chosen.name))
    return { className: chosen.name, source: { type: "default", rule: chosen.block.origin, field: chosen.rule } };
  if (name !== null) return { className: name, source: { type: "author" } };
  const className = resolution.classes.getInjectedDefault()?.name ?? null;
  return { className, source: { type: className === null ? "none" : "clusterDefault" } };
}

function describeGrant(findings: readonly ClassFinding[]): Pick<ReferenceExplanation, "grant"> {
  const grant = findings.find((finding) => finding.grant)?.grant;
  if (grant === undefined) return {};
  return { grant: { name: grant.name, ...(grant.expires !== undefined && { expires: formatTime(grant.expires) }) } };
}

/** A template's violation under `deny` counts as denied, because the objects that are created from it are. */
function getFindingResult(finding: ClassFinding, isComplete: boolean): Result {
  if (finding.message === undefined) return "allowed";
  if (!isComplete && isUndecided(finding)) return "undecided";
  return (finding.enforcement ?? "deny") === "deny" ? "denied" : "warned";
}

function listMessages(findings: readonly ClassFinding[]): string[] {
  return findings.flatMap(({ message }) => message ?? []);
}
