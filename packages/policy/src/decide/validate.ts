import type { ClassKind } from "../kinds/kind.ts";
import type { PolicyStore } from "../policy-store.ts";
import type { Resolution } from "../resolve/resolution.ts";
import { aggregateResults, createUngovernedResult } from "./aggregate.ts";
import {
  type ClassReference,
  extractChangedReferences,
  extractClassReferences,
  resolveReference,
} from "./class-references.ts";
import { createEvaluationContext, type EvaluationContext } from "./context.ts";
import { isDefaultRequired, wouldApplyDefault } from "./defaults.ts";
import {
  canDeny,
  evaluateClusterDefault,
  evaluateReference,
  evaluateTemplateReference,
  isDenial,
  isViolation,
  reportUnappliedDefault,
} from "./evaluate.ts";
import { isMirrorPod, isMirrorPodCreation } from "./mirror-pod.ts";
import { getResourceLayout } from "./resource-layout.ts";
import { type AdmissionResult, ALLOWED_RESULT, type ClassRequest } from "./result.ts";

/** Returns the result for every class that the mutated object and its templates name, or for those in `filterKind`. */
export function validate(
  policy: PolicyStore,
  request: ClassRequest,
  observe: boolean,
  filterKind?: (kind: ClassKind) => boolean,
): AdmissionResult {
  const { operation, object, oldObject } = request;
  const layout = getResourceLayout(policy, request, request.jobKinds);
  const extracted =
    operation === "CREATE"
      ? extractClassReferences(layout, object)
      : extractChangedReferences(layout, object, oldObject);
  const selected = filterKind ? extracted.filter(({ kind }) => filterKind(kind)) : extracted;
  const references = isMirrorPodCreation(request)
    ? selected.map((reference) => ({ ...reference, binding: false, inMirrorPod: true }))
    : selected;
  if (references.length === 0) return ALLOWED_RESULT;

  let binding = references.some((reference) => reference.binding);
  const context = createEvaluationContext(policy, request, observe);
  if ("absent" in context)
    return createUngovernedResult(
      context,
      references.map(({ kind }) => kind),
      binding,
    );

  const results: AdmissionResult[] = [];
  for (const reference of references) {
    const resolution = context.resolve(reference.kind);
    const resolved = resolveReference(resolution, reference);
    binding ||= resolution.blocks.some((block) => canDeny(block, reference));
    if (resolved) results.push(validateReference(context, resolution, resolved, request));
  }
  return aggregateResults(context, results, binding);
}

function validateReference(
  context: EvaluationContext,
  resolution: Resolution,
  reference: ClassReference,
  request: ClassRequest,
): AdmissionResult {
  // Mutation applied no default in observe mode or under `audit`, but the object is recorded as if it had.
  const unapplied = context.observe ? (resolution.default ?? resolution.auditDefault) : resolution.auditDefault;
  if (reference.inTemplate && !reference.ranksJob)
    return omitDefaultFindings(evaluateTemplateReference(context, resolution, reference));

  const actual = reference.ranksJob
    ? evaluateClusterDefault(context, resolution, reference)
    : evaluateReference(context, resolution, reference);
  const isNeverMutated = request.stored ? isMirrorPod(request) : isMirrorPodCreation(request);
  if (isNeverMutated || !(request.stored || context.observe)) {
    const chosen = resolution.default;
    const isMissing = chosen && reference.name === null && !reference.inTemplate && !actual.staleResources;
    if (isMissing && isDefaultRequired(context, resolution, chosen, request))
      return addViolation(actual, reportUnappliedDefault(context, resolution, chosen, reference));
  }
  if (unapplied === undefined || request.stored || isNeverMutated) return actual;
  if (reference.ranksJob ? request.operation !== "CREATE" : !wouldApplyDefault(context, resolution, unapplied, request))
    return actual;
  const asDefaulted = evaluateReference(context, resolution, { ...reference, name: unapplied.name, inTemplate: true });
  const findings = [
    ...actual.findings.filter(({ enforced }) => enforced),
    ...asDefaulted.findings.filter((finding) => !finding.enforced && isViolation(finding)),
  ];
  return { ...actual, findings };
}

/** Returns `added` with the violations of `actual`. A block that `actual` already reports is not reported twice. */
function addViolation(actual: AdmissionResult, added: AdmissionResult): AdmissionResult {
  const violations = actual.findings.filter(isViolation);
  const isReported = violations.some(({ origin }) => added.findings.some((finding) => finding.origin === origin));
  return isReported ? actual : { ...added, findings: [...added.findings, ...violations] };
}

/** A template's defaults are recorded when its objects get them. A warning does not wait for an uncached read. */
function omitDefaultFindings(result: AdmissionResult): AdmissionResult {
  const findings = result.findings.filter(({ outcome }) => outcome !== "defaulted");
  return { ...result, findings, staleResources: findings.some(isDenial) ? result.staleResources : undefined };
}
