// Validates an object that contains rules, for both admission and `classgate check`.

import { isDeepStrictEqual } from "node:util";
import { parseClassDefinition } from "./class-definition/parse.ts";
import { validateClassDefinition } from "./class-definition/validate.ts";
import { parseClassGrant } from "./class-grant/parse.ts";
import { validateClassGrant } from "./class-grant/validate.ts";
import { parseClassPolicy } from "./class-policy/parse.ts";
import { validateClassPolicy } from "./class-policy/validate.ts";
import { quotaLimits } from "./class-quota/limits.ts";
import { parseClassQuota } from "./class-quota/parse.ts";
import { validateClassQuota } from "./class-quota/validate.ts";
import { createFieldError, type FieldError } from "./fields/error.ts";
import { asObject, asString } from "./json.ts";
import { getPrunedNullErrors } from "./last-applied.ts";
import { limits } from "./limits.ts";
import type { PolicyStore } from "./policy-store.ts";
import { classDefinitions } from "./resources/class-definition.ts";
import { classGrants } from "./resources/class-grant.ts";
import { classPolicies } from "./resources/class-policy.ts";
import { classQuotas } from "./resources/class-quota.ts";
import { pickKeys } from "./resources/resource.ts";
import { getRelevantPart } from "./resources/table.ts";
import { tenants } from "./resources/tenant.ts";
import { toValidationResult, type ValidationResult, validateTopLevelFields } from "./rules/validation.ts";
import { parseTenant } from "./tenant/parse.ts";
import { RULE_ANNOTATIONS } from "./tenant/rules.ts";
import { validateTenant } from "./tenant/validate.ts";

/** The resources that contain rules, and so are validated on create and update. */
export const ruleResources = [tenants, classPolicies, classGrants, classQuotas, classDefinitions] as const;
export type RuleResource = (typeof ruleResources)[number]["resource"];

const PARSERS = {
  tenants: parseTenant,
  classpolicies: parseClassPolicy,
  classgrants: parseClassGrant,
  classquotas: parseClassQuota,
  classdefinitions: parseClassDefinition,
};
const VALIDATORS = {
  classpolicies: validateClassPolicy,
  classgrants: validateClassGrant,
  classquotas: validateClassQuota,
  classdefinitions: validateClassDefinition,
};
const MAX_COUNTS = {
  classpolicies: limits.policies,
  classgrants: limits.grants,
  classquotas: quotaLimits.quotas,
  classdefinitions: limits.definitions,
};

export interface ValidationOptions {
  readonly policy: PolicyStore;
  readonly besideCapsule: boolean;
  /** Set for an update. */
  readonly oldObject?: unknown;
  /** In milliseconds. Defaults to the current time. */
  readonly now?: number | undefined;
}

export function validatePolicyObject(
  resource: RuleResource,
  object: unknown,
  options: ValidationOptions,
): ValidationResult {
  const { policy, besideCapsule, oldObject, now = Date.now() } = options;
  const getLimitError = (value: unknown): string =>
    asString(asObject(getRelevantPart(resource, value, policy.tenantLabel).metadata).closed);
  const closed = getLimitError(object);
  const tooLarge = closed ? [createFieldError("FieldValueTooLong", [], closed)] : [];
  const prunedNulls = getPrunedNullErrors(object, oldObject, PARSERS[resource]);
  // An invalid stored object can still lose a finalizer or gain a label.
  if (oldObject && isDeepStrictEqual(getAuthoredPart(object), getAuthoredPart(oldObject))) {
    return toValidationResult([...prunedNulls, ...(getLimitError(oldObject) ? [] : tooLarge)], []);
  }
  if (resource === "tenants") {
    const { errors, warnings } = validateTenant(object, policy, besideCapsule);
    return toValidationResult([...mergeErrors(prunedNulls, errors), ...tooLarge], warnings);
  }
  const { errors, warnings } = VALIDATORS[resource](object, policy, now);
  const tooMany = oldObject ? [] : validateObjectCount(resource, object, policy);
  return toValidationResult(
    [...mergeErrors(prunedNulls, errors), ...validateTopLevelFields(object), ...tooLarge, ...tooMany],
    warnings,
  );
}

/** A required field that was null is reported once, as null and not also as absent. */
function mergeErrors(prunedNulls: readonly FieldError[], errors: readonly FieldError[]): FieldError[] {
  const nullFields = new Set(prunedNulls.map(({ field }) => field));
  return [...prunedNulls, ...errors.filter(({ field }) => !nullFields.has(field))];
}

function getAuthoredPart(object: unknown): unknown {
  const { metadata, status: _status, ...body } = asObject(object);
  return [body, pickKeys(asObject(metadata).annotations, RULE_ANNOTATIONS)];
}

function validateObjectCount(resource: keyof typeof MAX_COUNTS, object: unknown, policy: PolicyStore): FieldError[] {
  const maxCount = MAX_COUNTS[resource];
  const name = asString(asObject(asObject(object).metadata).name);
  if (policy.count(resource) < maxCount || policy.get(resource, name)) return [];
  return [
    createFieldError(
      "FieldValueForbidden",
      ["metadata", "name"],
      `a cluster may have at most ${maxCount} ${resource}: delete or merge some`,
    ),
  ];
}
