import {
  describeFieldError,
  type FieldError,
  getUnenforcedFieldErrors,
  type PolicyStore,
  type RuleResource,
  ruleResources,
  splitFieldPath,
  validatePolicyObject,
} from "@classgate/policy";
import type { FileObject } from "./objects.ts";
import type { InputProblem } from "./problem.ts";

/** An object of one of `ruleResources`. */
export type RuleObject = FileObject & { resource: RuleResource };

export interface RuleObjectValidation {
  /** Errors that change the meaning of its rules. */
  errors: InputProblem[];
  /** Capsule's fields, which change no decision but make a standalone Classgate reject the object. */
  unenforced: InputProblem[];
  warnings: string[];
  /** Informational messages about the side effects of applying it. */
  notices: string[];
}

export function isRuleObject(fileObject: FileObject): fileObject is RuleObject {
  return ruleResources.some(({ resource }) => resource === fileObject.resource);
}

/** Validates `fileObject` as the webhook would, and returns each error with its source location. */
export function validateRuleObject(
  fileObject: RuleObject,
  policy: PolicyStore,
  besideCapsule: boolean,
): RuleObjectValidation {
  const { errors, warnings, notices } = validatePolicyObject(fileObject.resource, fileObject.object, {
    besideCapsule,
    policy,
  });
  const capsuleMessages = new Set(
    fileObject.resource === "tenants" ? getUnenforcedFieldErrors(fileObject.object).map(describeFieldError) : [],
  );
  const toProblem = (error: FieldError): InputProblem => ({
    ...fileObject.getLocation(splitFieldPath(error.field)),
    message: describeFieldError(error),
  });
  const problems = errors.map(toProblem);
  return {
    errors: problems.filter(({ message }) => !capsuleMessages.has(message)),
    unenforced: problems.filter(({ message }) => capsuleMessages.has(message)),
    warnings,
    notices,
  };
}
