// The mutating stage: a new pod that does not fit a ClassQuota gets the item's overflowClass. A pod has no UID yet, so
// nothing is reserved. Validation decides, and denies a pod whose share was taken in between.
import {
  type AdmissionResult,
  asObject,
  asString,
  type ClassRequest,
  type FieldEdit,
  isMirrorPodCreation,
  type JsonObject,
  type PolicyStore,
  pods,
  priority,
  quote,
  validate,
} from "@classgate/policy";
import { getObjectUsage, isQuotaConsumer, type ObjectUsage, type QuotaViolation } from "@classgate/quota";
import type { HandlerDependencies } from "../dependencies.ts";
import { getClassFields } from "./findings.ts";
import type { LedgerClient } from "./ledger-client.ts";
import { type QuotaOutcome, QuotaReview } from "./review.ts";
import type { QuotaContext } from "./validate.ts";

/** A limit that the pod exceeds with `usage`. */
interface Excess {
  readonly outcome: QuotaOutcome;
  readonly violation: QuotaViolation;
  readonly usage: ObjectUsage;
}

const [{ path: CLASS_PATH, field: CLASS_FIELD }] = priority.classFields;

/** Returns `result` with an edit of the PriorityClass, if the pod fits only at an overflow class that it may use. */
export async function applyOverflowClass(
  { source, ledgers, refresh }: HandlerDependencies,
  request: ClassRequest,
  context: QuotaContext,
  result: AdmissionResult,
): Promise<AdmissionResult> {
  const isNewPod = request.operation === "CREATE" && isQuotaConsumer(request) && request.resource === pods.resource;
  if (!ledgers || !isNewPod || context.observe || isMirrorPodCreation(request)) return result;
  if (!source.policy.getNamespace(request.namespace)) await refresh({ namespace: request.namespace });
  const pod = applySpecEdits(source.policy, asObject(request.object), result.edits ?? []);
  const overflow = await findOverflow(source, ledgers, { ...request, object: pod }, context);
  if (!overflow) return result;

  const { className, outcome, violation, usage } = overflow;
  const finding = {
    ...getClassFields(violation.item, usage),
    outcome: "defaulted",
    enforced: true,
    applied: className,
    rule: "quotaOverflow",
    quota: { name: outcome.quota.name, group: outcome.group },
  } as const;
  const otherEdits = (result.edits ?? []).filter(({ path }) => path.join(".") !== CLASS_FIELD);
  return {
    ...result,
    edits: [...otherEdits, createClassEdit(className)],
    findings: [...result.findings, finding],
    warnings: [...(result.warnings ?? []), `This pod gets PriorityClass ${quote(className)}. ${violation.message}`],
  };
}

/** Follows overflow classes until the pod fits. Returns that class and the first violation, or undefined to change nothing. */
async function findOverflow(
  source: { readonly policy: PolicyStore },
  ledgers: LedgerClient,
  request: ClassRequest,
  context: QuotaContext,
): Promise<(Excess & { className: string }) | undefined> {
  const createReview = (object: JsonObject): { usage: ObjectUsage; review: QuotaReview } => {
    // The API server resets the status and the deletion time of a new pod only after mutation.
    const usage = getObjectUsage("pods", { spec: object.spec }) as ObjectUsage;
    // With `canDeny: false` each check has the shorter timeout, which suits an entry that fails open.
    const options = { ...context, namespace: request.namespace, object: {}, usage, canDeny: false };
    return { usage, review: new QuotaReview(source, ledgers, options) };
  };
  let pod = asObject(request.object);
  let first: Excess | undefined;
  for (const visited = new Set<string>(); ;) {
    const className = asString(asObject(pod.spec).priorityClassName);
    const { usage, review } = createReview(pod);
    const quotas = review.listMatchingQuotas().filter(({ enforcement }) => enforcement === "deny");
    const canOverflow = quotas.some(({ items }) => items.some(({ overflowClass }) => overflowClass !== undefined));
    if (!first && !canOverflow) return undefined;
    if (!mayUseClass(source.policy, { ...request, object: pod })) return undefined;
    const exceeded = (await review.check(quotas)).flatMap((outcome) =>
      outcome.violations.map((violation) => ({ outcome, violation, usage })),
    );
    if (exceeded.length === 0) return first && { ...first, className };
    visited.add(className);
    const isUsable = (name = ""): boolean =>
      !visited.has(name) && source.policy.get(priority.resource, name) !== undefined;
    const next = exceeded.find(({ violation }) => isUsable(violation.item.overflowClass));
    if (!next) return undefined;
    first ??= next;
    pod = applySpecEdits(source.policy, pod, [createClassEdit(next.violation.item.overflowClass as string)]);
  }
}

function mayUseClass(policy: PolicyStore, request: ClassRequest): boolean {
  return validate(policy, request, false, (kind) => kind === priority).denial === undefined;
}

function createClassEdit(name: string): FieldEdit {
  return { path: CLASS_PATH, name, removedFields: priority.derivedFields };
}

/** Returns `pod` as validation will see it: with the class names of `edits`, and with the priority of its class. */
function applySpecEdits(policy: PolicyStore, pod: JsonObject, edits: readonly FieldEdit[]): JsonObject {
  const spec: Record<string, unknown> = { ...asObject(pod.spec) };
  for (const { path, name, removedFields = [] } of edits.filter(({ path }) => path[0] === "spec")) {
    spec[path[1] as string] = name;
    for (const field of removedFields) delete spec[field];
  }
  const { value, preempts } = policy.get(priority.resource, asString(spec.priorityClassName)) ?? {};
  const derived =
    value === undefined ? {} : { priority: value, preemptionPolicy: preempts ? "PreemptLowerPriority" : "Never" };
  return { ...pod, spec: { ...derived, ...spec } };
}
