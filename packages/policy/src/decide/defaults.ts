// Decides whether a default replaces an object's value. It replaces an absent class, and a cluster default that
// Kubernetes or a webhook injected. A name that the client wrote stays, unless the block sets `replaceClusterDefault`.
import { isClusterDefault } from "../class-list.ts";
import { formatFieldPath } from "../fields/path.ts";
import { getValueAt, type Path } from "../json.ts";
import type { ClassKind } from "../kinds/kind.ts";
import { evaluateClassName } from "../resolve/evaluate-name.ts";
import type { ChosenDefault, Resolution } from "../resolve/resolution.ts";
import {
  getFieldReferences,
  getNameOwnership,
  getServiceAccount,
  isEnabled,
  isUnowned,
  meetsCondition,
  readClassFields,
} from "./class-fields.ts";
import type { EvaluationContext } from "./context.ts";
import type { DefaultAction } from "./default-action.ts";
import { isExcludedFromDefault, matchDefault } from "./default-conditions.ts";
import { getReplacement, isEnforced, isViolation, reportDefault } from "./evaluate.ts";
import { formatEmptyFieldWarning } from "./messages.ts";
import type { FieldEdit } from "./patch.ts";
import { getResourceLayout } from "./resource-layout.ts";
import { type AdmissionResult, type ClassRequest, getStaleResources } from "./result.ts";
import { extractTemplates } from "./templates.ts";

export function isDefaultable(kind: ClassKind, request: ClassRequest): boolean {
  return (
    acceptsDefault(kind, request.object) &&
    (isDefaultableOperation(kind, request) || getRemovedName(kind, request) !== undefined)
  );
}

function acceptsDefault(kind: ClassKind, object: unknown): boolean {
  return isEnabled(kind, object) && !isExcludedFromDefault(kind, object);
}

function isDefaultableOperation(kind: ClassKind, { operation, object, oldObject }: ClassRequest): boolean {
  const { defaultedOn, classFields } = kind;
  if (operation === "CREATE") return defaultedOn.includes("create");
  if (defaultedOn.includes("enable") && !isEnabled(kind, oldObject)) return true;
  return (
    defaultedOn.includes("clear") &&
    readClassFields(classFields, object).length === 0 &&
    readClassFields(classFields, oldObject).length > 0
  );
}

/** Returns the old value of the defaulted field, if the update removes or changes it. */
function getRemovedName(
  { defaultedOn, classFields: [{ path }] }: ClassKind,
  { object, oldObject }: ClassRequest,
): unknown {
  const oldName = defaultedOn.includes("resend") ? getValueAt(oldObject, path) : undefined;
  return oldName === getValueAt(object, path) ? undefined : oldName;
}

/** Returns the value that `chosen` could replace in `request`. Any other update keeps only a default that is stored. */
function getDefaultableName(
  { kind }: Resolution,
  chosen: ChosenDefault | undefined,
  request: ClassRequest,
): string | null | undefined {
  const isEligible =
    isDefaultableOperation(kind, request) || (chosen !== undefined && getRemovedName(kind, request) === chosen.name);
  return isEligible && acceptsDefault(kind, request.object) ? getReplaceableName(kind, request.object) : undefined;
}

/** Returns the value of the defaulted field, or null if it is absent. Undefined if `object` names a class elsewhere. */
function getReplaceableName(kind: ClassKind, object: unknown): string | null | undefined {
  const [reference, second] = getFieldReferences(kind, object);
  if (second || reference?.field !== kind.classFields[0].field) return undefined;
  const { name } = reference;
  return name === null || (typeof name === "string" && name !== "") ? name : undefined;
}

function findDefaultAction(
  resolution: Resolution,
  chosen: ChosenDefault,
  name: string | null,
  object: unknown,
): DefaultAction {
  if (name === null) return "replace";
  return getReplacement(resolution, chosen, name, getNameOwnership(resolution.kind, object));
}

/** True if `chosen` replaces the cluster default `name` of unclear ownership, which would be denied or warned about. */
export function shouldReplaceClusterDefault(
  resolution: Resolution,
  chosen: ChosenDefault,
  name: string,
  serviceAccount: string | undefined,
): boolean {
  const { violations } = evaluateClassName(resolution, name, { serviceAccount });
  return violations.some(({ block }) => block.enforcement !== "audit" || block === chosen.block);
}

/** True if `mutate` would write `chosen` into the object if its block were enforced. */
export function wouldApplyDefault(
  context: EvaluationContext,
  resolution: Resolution,
  chosen: ChosenDefault,
  request: ClassRequest,
): boolean {
  const name = getDefaultableName(resolution, chosen, request);
  if (name === undefined || matchRequest(context, resolution, chosen, request) !== "match") return false;
  const action = findDefaultAction(resolution, chosen, name, request.object);
  return (
    action === "replace" ||
    (action === "unclear" &&
      shouldReplaceClusterDefault(resolution, chosen, name as string, getServiceAccount(request, request.object)))
  );
}

/** An update only restores a stored name, which needs no match. */
function matchRequest(
  context: EvaluationContext,
  resolution: Resolution,
  chosen: ChosenDefault,
  request: ClassRequest,
): ReturnType<typeof matchDefault> {
  if (request.operation !== "CREATE") return "match";
  return matchDefault(context, resolution, chosen, request.object, (other, otherDefault) =>
    wouldApplyDefault(context, other, otherDefault, request),
  );
}

/** True if mutation should have written `chosen` into an object that reaches validation with no class. */
export function isDefaultRequired(
  context: EvaluationContext,
  resolution: Resolution,
  chosen: ChosenDefault,
  request: ClassRequest,
): boolean {
  const { kind, classes } = resolution;
  const { object } = request;
  // Mutation has reported a default whose class does not exist.
  if (kind.derivedFields && !classes.get(chosen.name) && chosen.block.enforcement !== "deny") return false;
  // A webhook that met `enabledBy` may have run after mutation.
  const isEnabledByClient =
    kind.enabledBy?.some((condition) => meetsCondition(condition, object) && !isUnowned(condition.path, object)) ??
    true;
  return isEnabledByClient && wouldApplyDefault(context, resolution, chosen, request);
}

/**
 * Returns the edit that restores an earlier default when an update omits it, as replacing an object from its own file
 * does. Kubernetes would deny the change of an immutable field.
 */
function restoreEarlierDefault(
  context: EvaluationContext,
  resolution: Resolution,
  request: ClassRequest,
): FieldEdit | undefined {
  const { kind, default: chosen } = resolution;
  const [{ path }] = kind.classFields;
  const name = getRemovedName(kind, request);
  if (context.observe || !chosen || typeof name !== "string" || !isUnowned(path, request.oldObject)) return undefined;
  const requested = getReplaceableName(kind, request.object);
  const isReplaced =
    requested !== undefined && findDefaultAction(resolution, chosen, requested, request.object) === "replace";
  return isReplaced ? { path, name } : undefined;
}

/** Returns the result of defaulting the class field of `request.object`, excluding its templates. */
export function applyClassDefault(
  context: EvaluationContext,
  resolution: Resolution,
  request: ClassRequest,
): AdmissionResult {
  const { kind } = resolution;
  const { object } = request;
  const chosen = resolution.default ?? resolution.auditDefault;
  const name = resolution.governed ? getDefaultableName(resolution, chosen, request) : undefined;
  if (name === undefined) {
    const edit = restoreEarlierDefault(context, resolution, request);
    return { findings: [], edits: edit ? [edit] : [] };
  }
  const action = chosen ? findDefaultAction(resolution, chosen, name, object) : "keep";
  if (chosen === undefined || action === "keep")
    return {
      findings: [],
      staleResources: getStaleResources(couldRefreshApplyDefault(context, resolution, request, name), kind),
    };
  const match = matchRequest(context, resolution, chosen, request);
  if (match !== "match") {
    const mayBeStale = match === "unknown" && isEnforced(context, chosen.block);
    return {
      findings: [],
      staleResources: getStaleResources(mayBeStale, kind, kind.defaultMatches?.otherKind ?? kind),
    };
  }

  const [{ field, path }] = kind.classFields;
  if (action === "replace" || name === null) {
    const paths = name === null ? [path] : [path, ...findTemplateCopies(context, kind, request, name)];
    return writeDefault(context, resolution, chosen, paths, name, kind.derivedFields);
  }
  const replaces = shouldReplaceClusterDefault(resolution, chosen, name, getServiceAccount(request, object));
  const result = replaces
    ? writeDefault(context, resolution, chosen, [path], name, kind.derivedFields)
    : { findings: [] };
  if (!isEnforced(context, chosen.block) || result.findings.some(isViolation)) return result;
  // The client may have written the name, and it may have been allowed a moment ago.
  return {
    ...result,
    warnings: [formatEmptyFieldWarning(chosen, field, name, replaces)],
    staleResources: getStaleResources(replaces, kind),
  };
}

/** Returns the paths to which a webhook copied `name`, as Kueue's does in the pod template of a workload that it queues. */
function findTemplateCopies(
  { policy }: EvaluationContext,
  kind: ClassKind,
  request: ClassRequest,
  name: string,
): Path[] {
  const [{ path }] = kind.classFields;
  return extractTemplates(getResourceLayout(policy, request, request.jobKinds), request.object)
    .filter(({ kinds, subject }) => kinds.includes(kind) && getValueAt(subject, path) === name)
    .map((template) => [...template.path, ...path])
    .filter((copy) => isUnowned(copy.map(String), request.object));
}

/** Defaults the templates at `paths`, because Kueue ranks a job before any pod exists that could get a default. */
export function applyJobPriorityDefault(
  context: EvaluationContext,
  resolution: Resolution,
  paths: readonly Path[],
): AdmissionResult {
  const { kind, classes } = resolution;
  const chosen = resolution.default ?? resolution.auditDefault;
  if (chosen) return writeDefault(context, resolution, chosen, paths, null);
  const isDenied = !evaluateClassName(resolution, classes.getInjectedDefault()?.name ?? null).admitted;
  return { findings: [], staleResources: getStaleResources(isDenied && !context.observe, kind) };
}

function writeDefault(
  context: EvaluationContext,
  resolution: Resolution,
  chosen: ChosenDefault,
  paths: readonly Path[],
  replaced: string | null,
  removedFields?: readonly string[],
): AdmissionResult {
  const result = reportDefault(
    context,
    resolution,
    chosen,
    { field: formatFieldPath(paths[0] ?? []), binding: true },
    replaced,
  );
  if (!isEnforced(context, chosen.block) || result.findings.some(isViolation)) return result;
  return {
    ...result,
    edits: paths.map((path) => ({ path, name: chosen.name, removedFields })),
    staleResources: getStaleResources(resolution.skippedUnknownDefault, resolution.kind),
  };
}

/**
 * True if a stale cache may lack the default, or the annotation on the cluster default, that would make this object
 * valid. A refresh during validation would come too late for a patch.
 */
function couldRefreshApplyDefault(
  context: EvaluationContext,
  resolution: Resolution,
  request: ClassRequest,
  name: string | null,
): boolean {
  const { kind, classes, default: chosen } = resolution;
  const { object } = request;
  if (context.observe || name === chosen?.name) return false;
  const ownership = name === null ? "unowned" : getNameOwnership(kind, object);
  const isInjected = ownership === "unowned" || ownership === "untracked";
  const isReplaceable =
    ownership !== "Update" || kind.isDefaultedBySchema || chosen?.block.rule.source.replaceClusterDefault;
  if (!isReplaceable) return false;
  if (
    isInjected &&
    (resolution.skippedUnknownDefault ||
      (chosen && name !== null && !isClusterDefault(resolution, name) && !classes.get(name)))
  )
    return true;
  return !evaluateClassName(resolution, name, {
    attributes: kind.getObjectPriority?.(object),
    serviceAccount: getServiceAccount(request, object),
  }).admitted;
}
