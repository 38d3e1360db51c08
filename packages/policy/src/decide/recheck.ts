// The API server reads a namespace's labels again for each webhook entry, so a request that is matched during a
// relabelling can miss every entry of one stage. Mutation cannot deny in place of validation, since a later webhook may
// make the object valid. It labels the object, and one entry calls the webhook for that label in every namespace.

import { includesResource } from "../governed.ts";
import type { ClassKind } from "../kinds/kind.ts";
import { priority } from "../kinds/priority.ts";
import { RECHECK_LABEL } from "../labels.ts";
import type { PolicyStore } from "../policy-store.ts";
import { resolveNamespace } from "../resolve/resolve.ts";
import { mutate } from "./mutate.ts";
import { listReferrers, routedResources } from "./referrers.ts";
import { getResourceLayout } from "./resource-layout.ts";
import type { AdmissionResult, ClassRequest } from "./result.ts";
import { validate } from "./validate.ts";

const RECHECK_EDIT = { path: ["metadata", "labels", RECHECK_LABEL], name: "true" };

/** Returns the result of `mutate`, and also labels a new object that `validate` would deny. */
export function mutateAndMark(policy: PolicyStore, request: ClassRequest, observe: boolean): AdmissionResult {
  const mutation = mutate(policy, request, observe);
  const result = { ...mutation, findings: mutation.findings.filter(({ enforced }) => enforced) };
  const reachesValidation = !observe && result.denial === undefined && result.missing === undefined;
  const isRouted = includesResource(routedResources, request) || includesResource(listReferrers(policy), request);
  if (!reachesValidation || request.operation !== "CREATE" || !isRouted) return result;

  const defaulted = result.findings.filter(({ outcome }) => outcome === "defaulted");
  const isNotDefaulted = ({ kind }: ClassKind): boolean => !defaulted.some(({ classKind }) => classKind === kind);
  const { denial, staleResources = [] } = validate(policy, request, observe, isNotDefaulted);
  if (denial === undefined) return result;
  // If the cache were only stale, the object would be stored with the label.
  return {
    ...result,
    edits: [...(result.edits ?? []), RECHECK_EDIT],
    staleResources: [...new Set([...(result.staleResources ?? []), ...staleResources])],
  };
}

/**
 * Returns the result of `validate`, with findings for the defaults that observe mode or `audit` leaves unapplied.
 * Mutation does not record those: several entries can call it for one object, which has no UID yet to deduplicate by.
 */
export function validateWithUnappliedDefaults(
  policy: PolicyStore,
  request: ClassRequest,
  observe: boolean,
): AdmissionResult {
  const result = validate(policy, request, observe);
  if (!hasUnappliedDefault(policy, request, observe)) return result;
  const { findings, tenant } = mutate(policy, request, observe);
  const unapplied = findings.filter(({ enforced }) => !enforced);
  return unapplied.length === 0 ? result : { tenant, ...result, findings: [...unapplied, ...result.findings] };
}

/** True if a kind that `mutate` can default in `request` has a default that `observe` or `audit` leaves unapplied. */
function hasUnappliedDefault(policy: PolicyStore, request: ClassRequest, observe: boolean): boolean {
  const namespace = policy.getNamespace(request.namespace);
  if (namespace === undefined) return false;
  const now = request.now ?? Date.now();
  const isUnapplied = (kind: ClassKind): boolean => {
    const resolution = resolveNamespace(policy, namespace, kind, now);
    return resolution.auditDefault !== undefined || (observe && resolution.default !== undefined);
  };
  // A queued job gets the default PriorityClass in its templates.
  return isUnapplied(priority) || getResourceLayout(policy, request, request.jobKinds).kinds.some(isUnapplied);
}
