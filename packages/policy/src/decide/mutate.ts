import { priority } from "../kinds/priority.ts";
import type { PolicyStore } from "../policy-store.ts";
import { aggregateResults, createUngovernedResult } from "./aggregate.ts";
import { findUnrankedPaths } from "./class-references.ts";
import { createEvaluationContext } from "./context.ts";
import { applyClassDefault, applyJobPriorityDefault, isDefaultable } from "./defaults.ts";
import { isMirrorPodCreation } from "./mirror-pod.ts";
import { getResourceLayout } from "./resource-layout.ts";
import { type AdmissionResult, ALLOWED_RESULT, type ClassRequest } from "./result.ts";

/** Returns the edits that apply the namespace's defaults to `request.object`. `validate` evaluates the names later. */
export function mutate(policy: PolicyStore, request: ClassRequest, observe: boolean): AdmissionResult {
  if (isMirrorPodCreation(request)) return ALLOWED_RESULT;
  const { operation, object } = request;
  const layout = getResourceLayout(policy, request, request.jobKinds);
  const kinds = layout.kinds.filter((kind) => isDefaultable(kind, request));
  const unrankedPaths = operation === "CREATE" ? findUnrankedPaths(layout, object) : [];
  if (kinds.length + unrankedPaths.length === 0) return ALLOWED_RESULT;

  const context = createEvaluationContext(policy, request, observe);
  if ("absent" in context) {
    const result = createUngovernedResult(context, unrankedPaths.length > 0 ? [...kinds, priority] : kinds, true);
    // In observe mode the request goes on to validation, which records this.
    return observe ? { ...result, findings: [] } : result;
  }
  const results = kinds.map((kind) => applyClassDefault(context, context.resolve(kind), request));
  if (unrankedPaths.length > 0)
    results.push(applyJobPriorityDefault(context, context.resolve(priority), unrankedPaths));
  return aggregateResults(context, results, true);
}
