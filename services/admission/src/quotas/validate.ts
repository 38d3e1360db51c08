// The validating stage: an object that passes the class rules must also fit every ClassQuota.
import { isDeepStrictEqual } from "node:util";
import {
  type AdmissionResult,
  type ClassQuotaEntry,
  type ClassRequest,
  classQuotas,
  EXEMPT_LABEL,
  getQuotaGroup,
  isMirrorPodCreation,
  type PolicyStore,
  quote,
} from "@classgate/policy";
import { getObjectUsage, getUpdatedUsage, isQuotaConsumer, matchesItem, type ObjectUsage } from "@classgate/quota";
import type { HandlerDependencies } from "../dependencies.ts";
import { addQuotaOutcomes } from "./findings.ts";
import { type QuotaOutcome, QuotaReview } from "./review.ts";

/** What the quota steps need to know about a review besides its `ClassRequest`. */
export interface QuotaContext {
  readonly reviewId: string;
  readonly dryRun: boolean;
  readonly observe: boolean;
  readonly startedAt: number;
}

const MAX_NAMESPACE_READS = 3;

/** True if `policy` has the namespace `name` and a ClassQuota that selects it. */
export function isSelectedByQuota(policy: PolicyStore, name: string): boolean {
  const namespace = policy.getNamespace(name);
  const isSelecting = (quota: ClassQuotaEntry): boolean =>
    namespace !== undefined && getQuotaGroup(quota, namespace, policy.excludedNamespaces) !== undefined;
  return policy.list(classQuotas.resource).some(isSelecting);
}

/** Returns `result` with the findings of the quotas. Unless it then denies, the object's usage is reserved. */
export async function enforceQuotas(
  dependencies: HandlerDependencies,
  request: ClassRequest,
  context: QuotaContext,
  result: AdmissionResult,
): Promise<AdmissionResult> {
  const { source, ledgers, refresh, config } = dependencies;
  const { namespace, object, oldObject } = request;
  if (!ledgers || !isQuotaConsumer(request) || source.policy.excludedNamespaces.includes(namespace)) return result;
  const usage = oldObject
    ? getUpdatedUsage(request.resource, object, oldObject)
    : getObjectUsage(request.resource, object);
  if (!usage) return result;
  const previous = oldObject ? getObjectUsage(request.resource, oldObject) : undefined;
  const canDeny = !context.observe && !isMirrorPodCreation(request);
  const review = new QuotaReview(source, ledgers, {
    ...context,
    namespace,
    object,
    oldObject,
    usage,
    previous,
    canDeny,
  });
  if (review.listMatchingQuotas().length === 0) return result;

  const isDenial = (outcome: QuotaOutcome): boolean => review.isDenial(outcome);
  const evaluate = async (): Promise<QuotaOutcome[]> =>
    (await checkNamespace(dependencies, namespace, review, usage)) ??
    (context.dryRun ? review.check() : review.reserve());
  const getInputs = (): unknown[] => [source.policy.getNamespace(namespace), review.listMatchingQuotas()];
  const inputs = getInputs();
  let outcomes = await evaluate();
  // A limit may have been raised, or the namespace relabelled, a moment ago.
  if (outcomes.some((outcome) => isDenial(outcome) && outcome.violations.length > 0)) {
    await refresh({ namespace, lists: [classQuotas.resource] });
    if (!isDeepStrictEqual(inputs, getInputs())) outcomes = await evaluate();
  }
  const tenant = result.tenant ?? source.policy.getTenant(source.policy.getNamespace(namespace)?.tenant ?? "");
  return addQuotaOutcomes({ ...result, tenant }, outcomes, {
    usage,
    observe: context.observe,
    contact: config.contact,
    isDenial,
  });
}

/** Returns an outcome for each matching quota if the labels of `name` are not known, so that any of them could apply. */
async function checkNamespace(
  { source, refresh }: HandlerDependencies,
  name: string,
  review: QuotaReview,
  usage: ObjectUsage,
): Promise<QuotaOutcome[] | undefined> {
  let readFailure: string | undefined;
  for (let count = 0; count < MAX_NAMESPACE_READS && !source.policy.getNamespace(name); count++)
    readFailure = await refresh({ namespace: name });
  const namespace = source.policy.getNamespace(name);
  if (namespace && (!namespace.closed || Object.hasOwn(namespace.labels, EXEMPT_LABEL))) return undefined;
  const createOutcome = (quota: ClassQuotaEntry): QuotaOutcome => {
    if (!namespace) {
      const failure = `this replica does not know namespace ${quote(name)}${readFailure ? `, and ${readFailure}` : ""}`;
      return { quota, group: "", violations: [], failure };
    }
    const message = `ClassQuota ${quote(quota.name)} admits nothing here, because ${namespace.closed}.`;
    const items = quota.items.filter((item) => matchesItem(item, usage)).slice(0, 1);
    return { quota, group: "", violations: items.map((item) => ({ item, message })) };
  };
  return review.listMatchingQuotas().map(createOutcome);
}
