import {
  type MissingReference,
  type RuleResource,
  type ValidationResult,
  validatePolicyObject,
} from "@classgate/policy";
import { discoverScopeErrors } from "./definition-scopes.ts";
import type { HandlerDependencies } from "./dependencies.ts";
import { createValidationResponse, type Handler } from "./review.ts";

/** Returns a handler that rejects an invalid object of `resource`, and warns of likely mistakes. */
export function createPolicyObjectHandler(
  resource: RuleResource,
  { config, source, refresh, client }: HandlerDependencies,
): Handler {
  const refreshReference = (reference: MissingReference): Promise<unknown> =>
    refresh("list" in reference ? { lists: [reference.list] } : reference);

  return async (request, context) => {
    const { object, oldObject } = request;
    const validateObject = (): ValidationResult =>
      validatePolicyObject(resource, object, { besideCapsule: config.besideCapsule, policy: source.policy, oldObject });
    let result = validateObject();
    // An object that is not cached may have been created a moment ago, by the same `kubectl apply`.
    if (result.missing.length > 0) {
      await Promise.all(result.missing.map(refreshReference));
      result = validateObject();
    }
    const needsDiscovery = client && resource === "classdefinitions" && result.errors.length === 0;
    const errors = needsDiscovery ? await discoverScopeErrors(client, object) : result.errors;
    return createValidationResponse(request, context, errors, [...result.notices, ...result.warnings]);
  };
}
