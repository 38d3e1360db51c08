// Handles an object that can name a class: evaluates it, refreshes what may be stale, evaluates again and responds.

import {
  type AdmissionResult,
  type ClassResource,
  classQuotas,
  createPatch,
  mutateAndMark,
  NO_CLASS_FIELDS,
  quote,
  validateWithUnappliedDefaults,
} from "@classgate/policy";
import type { HandlerDependencies } from "./dependencies.ts";
import { applyOverflowClass } from "./quotas/overflow.ts";
import { enforceQuotas, isSelectedByQuota } from "./quotas/validate.ts";
import {
  type AdmissionResponse,
  createForbiddenStatus,
  createUnavailableStatus,
  type Handler,
  type Stage,
  type WriteRequest,
} from "./review.ts";

/** There is no cached result to fall back on for a missing namespace or Tenant, so its uncached read is retried. */
const MAX_ATTEMPTS_WHEN_MISSING = 3;
const MAX_ANNOTATED_FINDINGS = 20;

/** Returns a handler that defaults or validates the classes that an object names, according to `stage`. */
export function createClassHandler(stage: Stage, dependencies: HandlerDependencies): Handler {
  const { config, source, refresh, record } = dependencies;
  const { jobKinds, contact, maxStaleness } = config;
  const evaluateRequest = stage === "mutate" ? mutateAndMark : validateWithUnappliedDefaults;
  const applyQuotas = stage === "mutate" ? applyOverflowClass : enforceQuotas;

  return async (request, context) => {
    const startedAt = performance.now();
    const { operation, namespace, object, oldObject, userInfo } = request;
    const { group, resource } = request.resource;
    const classRequest = { operation, group, resource, namespace, object, oldObject, userInfo, jobKinds, contact };
    const evaluate = (): AdmissionResult => {
      const result = evaluateRequest(source.policy, classRequest, context.observe);
      const isUngoverned = result.missing === "label" || result.missing === "namespace";
      // If a rule governs the namespace after all, its own entry calls the webhook too.
      return context.isQuotaEntry && isUngoverned ? { findings: [], failOpen: result.failOpen === true } : result;
    };

    // The API server matched the selector of a ClassQuota, so a cache in which none matches is stale.
    if (context.isQuotaEntry && !isSelectedByQuota(source.policy, namespace))
      await refresh({ namespace, lists: [classQuotas.resource] });
    let result = evaluate();
    if (maxStaleness !== undefined && source.ageMs > maxStaleness * 1000) {
      result = createUnavailableResult(namespace, result, "stale", `its policy is older than ${maxStaleness} s`);
    } else if (needsRefresh(stage, result)) {
      result = await refreshAndEvaluate(refresh, namespace, result, evaluate);
    }
    if (result.denial === undefined && source.policy.count(classQuotas.resource) > 0) {
      const quotaContext = {
        reviewId: request.uid,
        dryRun: request.dryRun === true,
        observe: context.observe,
        startedAt,
      };
      result = await applyQuotas(dependencies, classRequest, quotaContext, result);
    }
    if (!request.dryRun && result.findings.length > 0) record(request, result, context);
    return createResponse(request, result);
  };
}

/** A violation that is only warned about or recorded does not wait for an uncached read. */
function needsRefresh(stage: Stage, { staleResources, missing, denial }: AdmissionResult): boolean {
  return staleResources !== undefined && (stage === "mutate" || missing !== undefined || denial !== undefined);
}

/** An uncached read can return a rule that depends on another class kind, so this repeats until each is refreshed. */
async function refreshAndEvaluate(
  refresh: HandlerDependencies["refresh"],
  namespace: string,
  first: AdmissionResult,
  evaluate: () => AdmissionResult,
): Promise<AdmissionResult> {
  const refreshed = new Set<ClassResource>();
  const getUnrefreshed = (result: AdmissionResult): ClassResource[] =>
    (result.staleResources ?? []).filter((list) => !refreshed.has(list));
  for (let result = first, failures = 0; ;) {
    const lists = getUnrefreshed(result);
    const failure = await refresh({ namespace, lists });
    // Even if the read failed, the watch may have delivered the missing object.
    result = evaluate();
    if (failure === undefined) {
      for (const list of lists) refreshed.add(list);
      if (getUnrefreshed(result).length === 0) return result;
    } else if (!result.missing) return result;
    else if (result.failOpen || ++failures === MAX_ATTEMPTS_WHEN_MISSING) {
      const subject = result.missing === "tenant" ? "its Tenant" : "it";
      return createUnavailableResult(
        namespace,
        result,
        "unconfirmed",
        `this replica does not know ${subject} yet, and ${failure}`,
      );
    }
  }
}

/** Returns the result that replaces `result` when the policy is unavailable for `reason`. */
function createUnavailableResult(
  namespace: string,
  result: AdmissionResult,
  rule: string,
  reason: string,
): AdmissionResult {
  if (result.failOpen) return { findings: [] };
  const message = `Classgate cannot decide for namespace ${quote(namespace)} now: ${reason}. Try again.`;
  const finding = { outcome: "refused", enforced: true, ...NO_CLASS_FIELDS, rule, message } as const;
  return { findings: [finding], tenant: result.tenant, denial: message, isRetryable: true };
}

function createResponse({ object, namespace }: WriteRequest, result: AdmissionResult): AdmissionResponse {
  const { denial, edits, warnings, tenant } = result;
  const auditAnnotations = createAuditAnnotations(result);
  if (denial === undefined) return { patch: edits && createPatch(object, edits), warnings, auditAnnotations };
  const status = result.isRetryable ? createUnavailableStatus(denial) : createForbiddenStatus(denial);
  return { status, rateLimitKey: tenant ? `tenants/${tenant.name}` : namespace, warnings, auditAnnotations };
}

/** Returns annotations for the API server's audit log, which prefixes each key with the webhook's name. */
function createAuditAnnotations({ tenant, findings }: AdmissionResult): Record<string, string> | undefined {
  let annotations: Record<string, string> | undefined;
  for (const { outcome, enforced, classKind, applied, message } of findings.slice(0, MAX_ANNOTATED_FINDINGS)) {
    if (outcome === "allowed") continue;
    annotations ??= tenant ? { tenant: tenant.name } : {};
    const key = enforced ? outcome : `unenforced-${outcome}`;
    const text = message ?? `${classKind} ${applied}`;
    annotations[key] = key in annotations ? `${annotations[key]}; ${text}` : text;
  }
  return annotations;
}
