// Aggregates the results for each class reference of an object into one admission result.
import type { ClassKind, ClassResource } from "../kinds/kind.ts";
import type { EvaluationContext, UngovernedNamespace } from "./context.ts";
import { appendContact, formatMissingObject } from "./messages.ts";
import type { FieldEdit } from "./patch.ts";
import {
  type AdmissionResult,
  ALLOWED_RESULT,
  type ClassFinding,
  getStaleResources,
  NO_CLASS_FIELDS,
} from "./result.ts";

const MAX_DENIAL_MESSAGES = 5;
const MAX_WARNINGS = 10;

/** Returns the result for an object from the `results` for its references. `binding` is true if any can deny it. */
export function aggregateResults(
  { tenant, observe }: EvaluationContext,
  results: readonly AdmissionResult[],
  binding: boolean,
): AdmissionResult {
  const findings: ClassFinding[] = [];
  const warnings: string[] = [];
  const edits: FieldEdit[] = [];
  let staleResources: Set<ClassResource> | undefined;
  for (const result of results) {
    findings.push(...result.findings);
    if (result.warnings && !observe) warnings.push(...result.warnings);
    if (result.edits) edits.push(...result.edits);
    if (result.staleResources) staleResources = new Set([...(staleResources ?? []), ...result.staleResources]);
  }
  const denials = getMessages(findings, "refused");
  const isDenied = denials.length > 0;
  return {
    failOpen: observe || !binding,
    staleResources: staleResources && [...staleResources],
    denial: isDenied ? truncateMessages(denials, MAX_DENIAL_MESSAGES).join(" ") : undefined,
    edits: isDenied || edits.length === 0 ? undefined : edits,
    warnings: truncateMessages(warnings.concat(getMessages(findings, "violation")), MAX_WARNINGS),
    tenant,
    // A denied object gets no default and none of its names is admitted, so only its violations are recorded.
    findings: isDenied ? findings.filter(({ message }) => message !== undefined) : findings,
  };
}

/**
 * Returns the result for a namespace that the cache does not show as governed. The API server calls the webhook only
 * for governed namespaces, so the cache is probably stale. The result applies if a refresh changes nothing.
 */
export function createUngovernedResult(
  absence: UngovernedNamespace,
  kinds: readonly ClassKind[],
  binding: boolean,
): AdmissionResult {
  const { absent, namespace, tenantName, observe, contact } = absence;
  const missing = absent === "namespace" ? "namespace" : absent === "tenantMissing" ? "tenant" : "label";
  const failOpen = observe || !binding;
  const staleResources = getStaleResources(true, ...new Set(kinds));
  const result: AdmissionResult = { ...ALLOWED_RESULT, missing, failOpen, staleResources };
  if (missing === "label") return result;

  const message = appendContact(formatMissingObject(namespace, tenantName), contact);
  const finding: ClassFinding = {
    outcome: failOpen ? "violation" : "refused",
    enforced: !observe,
    ...NO_CLASS_FIELDS,
    rule: `${missing}Missing`,
    message,
  };
  if (failOpen) return { ...result, warnings: observe ? [] : [message], findings: [finding] };
  return { ...result, denial: message, findings: [finding] };
}

function getMessages(findings: readonly ClassFinding[], expected: ClassFinding["outcome"]): string[] {
  const messages: string[] = [];
  for (const { outcome, enforced, message } of findings)
    if (enforced && message && outcome === expected) messages.push(message);
  return messages;
}

function truncateMessages(messages: string[], maxCount: number): string[] {
  return messages.length <= maxCount
    ? messages
    : [...messages.slice(0, maxCount), `And ${messages.length - maxCount} more.`];
}
