// Evaluates one class reference. Only this file maps a block's enforcement to the outcome of a violation.

import { getInjectedName, isClusterDefault } from "../class-list.ts";
import { MALFORMED } from "../json.ts";
import { type BlockViolation, evaluateClassName, findGrant, type NameEvaluation } from "../resolve/evaluate-name.ts";
import { type Block, type ChosenDefault, deniesTemplates, type Resolution } from "../resolve/resolution.ts";
import type { ClassGrantEntry } from "../resources/class-grant.ts";
import { isInjected, readClassFields } from "./class-fields.ts";
import type { ClassReference } from "./class-references.ts";
import type { EvaluationContext } from "./context.ts";
import { type DefaultAction, type FieldOwnership, getDefaultAction } from "./default-action.ts";
import { isExcludedFromDefault, matchDefault } from "./default-conditions.ts";
import {
  appendContact,
  formatExpiryWarning,
  formatMalformedField,
  formatMissingDefault,
  formatRetiredWarning,
  formatViolation,
  type ViolationDetails,
} from "./messages.ts";
import { type AdmissionResult, type ClassFinding, getStaleResources } from "./result.ts";

/** For this long before a grant expires, each use of it gets a warning. */
export const GRANT_NOTICE_MS = 7 * 24 * 3600 * 1000;

/** True if `block` can change the response. Otherwise its findings are only recorded. */
export function isEnforced({ observe }: EvaluationContext, block: Block | undefined): boolean {
  return !observe && block?.enforcement !== "audit";
}

/** Returns the result for `reference`, whose name is evaluated as it will be stored. */
export function evaluateReference(
  context: EvaluationContext,
  resolution: Resolution,
  reference: ClassReference,
  chosenBy?: ViolationDetails["chosenBy"],
): AdmissionResult {
  const { kind, subject, field, name, inTemplate, serviceAccount } = reference;
  if (name === MALFORMED) {
    const findings = selectReportedViolations(
      resolution.blocks.map((block) => ({ block, rule: "malformed" })),
      reference,
    ).map((violation) =>
      createViolationFinding(context, violation, reference, formatMalformedField(violation.block, field)),
    );
    return { findings, staleResources: getStaleResources(findings.some(isDenial), kind) };
  }
  // Only the priority attributes that the API server copies from a class are trusted, and it copies none into a template.
  const attributes = inTemplate || chosenBy ? undefined : kind.getObjectPriority?.(subject);
  const evaluation = evaluateClassName(resolution, name, { attributes, serviceAccount });
  if (evaluation.allowed) {
    return {
      findings: [createAllowedFinding(context, reference, name, evaluation)],
      warnings: getDeprecationWarnings(context, resolution, field, name, evaluation.grant),
    };
  }
  const origin =
    chosenBy ?? (!inTemplate && isInjected(kind, resolution.classes, subject, reference) ? "cluster" : undefined);
  const expiredGrant = findGrant(resolution.expiredGrants, kind, name, serviceAccount);
  const findings = selectReportedViolations(evaluation.violations, reference).map((violation) => {
    const message = formatViolation({
      ...violation,
      resolution,
      field,
      name,
      attributes,
      chosenBy: origin,
      expiredGrant,
    });
    return {
      ...createViolationFinding(context, violation, reference, message),
      requested: name,
      ...(expiredGrant && { expiredGrant: expiredGrant.name }),
    };
  });
  if (findings.some(isDenial)) return { findings, staleResources: getStaleResources(true, kind) };
  return { findings, warnings: getDeprecationWarnings(context, resolution, field, name, evaluation.grant) };
}

/** Returns the result for `reference` in a template or manifest, after the defaults of Kubernetes and Classgate. */
export function evaluateTemplateReference(
  context: EvaluationContext,
  resolution: Resolution,
  reference: ClassReference,
): AdmissionResult {
  const { name, field } = reference;
  const chosen = getDefaultForManifest(context, resolution, reference.subject);
  const replaces =
    typeof name === "string" &&
    field.endsWith(reference.kind.classFields[0].field) &&
    chosen &&
    // The API server fills a schema's default into a template too, and a controller copies it from there.
    getReplacement(resolution, chosen, name, reference.inTemplate ? "Update" : "Apply") === "replace";
  if (name !== null && !replaces) return evaluateReference(context, resolution, { ...reference, inTemplate: true });
  if (chosen === undefined) return evaluateClusterDefault(context, resolution, reference);
  const defaulted = reportDefault(context, resolution, chosen, reference, typeof name === "string" ? name : null);
  if (defaulted.findings.some(isViolation)) return defaulted;
  // A default passes every block under `deny`, but may violate one under `warn` or `audit`.
  const { findings, warnings = [] } = evaluateReference(context, resolution, {
    ...reference,
    name: chosen.name,
    inTemplate: true,
  });
  return { ...defaulted, warnings, findings: [...defaulted.findings, ...findings.filter(isViolation)] };
}

/** Returns the default that applies to a template or manifest, in which the client wrote every name. */
function getDefaultForManifest(
  context: EvaluationContext,
  resolution: Resolution,
  subject: unknown,
): ChosenDefault | undefined {
  const chosen = resolution.default ?? resolution.auditDefault;
  if (chosen === undefined || isExcludedFromDefault(resolution.kind, subject)) return undefined;
  const match = matchDefault(context, resolution, chosen, subject, (other, otherDefault) =>
    readClassFields(other.kind.classFields, subject).every(
      ({ field, name }) =>
        field === other.kind.classFields[0].field &&
        typeof name === "string" &&
        replacesTyped(other, otherDefault, name),
    ),
  );
  return match === "match" ? chosen : undefined;
}

/** Reports that an object has no class although `chosen` applies to it. */
export function reportUnappliedDefault(
  context: EvaluationContext,
  resolution: Resolution,
  { block }: ChosenDefault,
  reference: ClassReference,
): AdmissionResult {
  const violation = { block, rule: "defaultNotApplied" };
  const { field } = reference;
  const message = formatViolation({
    ...violation,
    resolution,
    field,
    name: null,
    attributes: undefined,
    chosenBy: undefined,
  });
  const finding = createViolationFinding(context, violation, reference, message);
  return { findings: [finding], staleResources: getStaleResources(isDenial(finding), resolution.kind) };
}

/** Returns the result for a `reference` that names no class, which gets the cluster default if there is one. */
export function evaluateClusterDefault(
  context: EvaluationContext,
  resolution: Resolution,
  reference: ClassReference,
): AdmissionResult {
  const name = getInjectedName(resolution) ?? null;
  const chosenBy = name === null ? undefined : reference.ranksJob ? "kueue" : "cluster";
  return evaluateReference(context, resolution, { ...reference, name, inTemplate: true }, chosenBy);
}

/** True if `chosen` replaces `name` even if the client wrote it. */
function replacesTyped(resolution: Resolution, chosen: ChosenDefault, name: string): boolean {
  return getReplacement(resolution, chosen, name, "Update") === "replace";
}

/** Returns what `chosen` does to `name`, whose field has `ownership`. */
export function getReplacement(
  { kind, classes }: Resolution,
  chosen: ChosenDefault,
  name: string,
  ownership: FieldOwnership,
): DefaultAction {
  if (name === chosen.name) return "keep";
  const replacesTyped = chosen.block.rule.source.replaceClusterDefault === true;
  return getDefaultAction(kind, {
    isClusterDefault: isClusterDefault({ kind, classes }, name),
    ownership,
    replacesTyped,
  });
}

/** Returns a finding that `chosen` replaces `replaced`, or a violation if its class must exist and does not. */
export function reportDefault(
  context: EvaluationContext,
  { kind, classes }: Resolution,
  chosen: ChosenDefault,
  location: ReferenceLocation,
  replaced: string | null,
): AdmissionResult {
  const { block, name: applied, rule } = chosen;
  const enforced = isEnforced(context, block);
  if (kind.derivedFields && !classes.get(applied)) {
    const violation = createViolationFinding(
      context,
      { block, rule: "defaultMissing" },
      location,
      formatMissingDefault(chosen, location.field),
    );
    return { findings: [{ ...violation, applied }], staleResources: getStaleResources(enforced, kind) };
  }
  const { origin, enforcement } = block;
  const finding: ClassFinding = {
    outcome: "defaulted",
    enforced,
    classKind: kind.kind,
    field: location.field,
    requested: replaced,
    applied,
    rule,
    origin,
    enforcement,
  };
  return { findings: [finding] };
}

export function isViolation({ message }: ClassFinding): boolean {
  return message !== undefined;
}

export function isDenial({ outcome }: ClassFinding): boolean {
  return outcome === "refused";
}

type ReferenceLocation = Pick<ClassReference, "field" | "binding"> &
  Partial<Pick<ClassReference, "inTemplate" | "inMirrorPod">>;

/** True if a violation of `block` at `location` denies the object, unless observe mode is on. */
export function canDeny(block: Block, { binding, inTemplate, inMirrorPod }: ReferenceLocation): boolean {
  return binding ? block.enforcement === "deny" : inTemplate === true && !inMirrorPod && deniesTemplates(block);
}

/** Returns one violation under `deny`, preferably one that denies, and all under `warn` and `audit`, whose purpose is to report them. */
function selectReportedViolations(
  violations: readonly BlockViolation[],
  location: ReferenceLocation,
): BlockViolation[] {
  const denying =
    violations.find(({ block }) => canDeny(block, location)) ??
    violations.find(({ block }) => block.enforcement === "deny");
  return violations.filter((violation) => violation === denying || violation.block.enforcement !== "deny");
}

function createViolationFinding(
  context: EvaluationContext,
  { block, rule }: BlockViolation,
  location: ReferenceLocation,
  message: string,
): ClassFinding {
  const { origin, enforcement } = block;
  const enforced = isEnforced(context, block);
  return {
    outcome: enforced && canDeny(block, location) ? "refused" : "violation",
    enforced,
    classKind: block.rule.kind.kind,
    field: location.field,
    requested: null,
    applied: null,
    rule,
    origin,
    enforcement,
    message: appendContact(message, block.contact ?? context.contact),
  };
}

function createAllowedFinding(
  context: EvaluationContext,
  { kind, field }: ClassReference,
  requested: string | null,
  { block, rule, grant }: NameEvaluation,
): ClassFinding {
  return {
    outcome: "allowed",
    enforced: isEnforced(context, block),
    classKind: kind.kind,
    field,
    requested,
    applied: null,
    rule,
    origin: block?.origin,
    enforcement: block?.enforcement,
    grant: grant && { name: grant.name, expires: grant.expires },
  };
}

/** Returns warnings that `name` is retired or that its grant expires soon. Blocks under `audit` produce none. */
function getDeprecationWarnings(
  { now }: EvaluationContext,
  { kind, classes, blocks }: Resolution,
  field: string,
  name: string | null,
  grant: ClassGrantEntry | undefined,
): string[] {
  const warnings: string[] = [];
  if (name === null || blocks.every(({ enforcement }) => enforcement === "audit")) return warnings;
  const successor = classes.get(name)?.replacedBy;
  if (successor) warnings.push(formatRetiredWarning(kind.kind, name, successor, field));
  if (grant?.expires !== undefined && grant.expires - now <= GRANT_NOTICE_MS) {
    warnings.push(formatExpiryWarning(kind.kind, name, grant.name, grant.expires));
  }
  return warnings;
}
