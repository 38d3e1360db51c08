import {
  asObject,
  asString,
  classDefinitions,
  classPolicies,
  formatTenantDeletionDenial,
  getClassApi,
  getClassDeletionWarning,
  getDefinitionDeletionDenial,
  includesResource,
  listOwnedNamespaces,
  tenants,
} from "@classgate/policy";
import type { HandlerDependencies } from "./dependencies.ts";
import { type AdmissionRequest, type AdmissionResponse, createForbiddenStatus, type Handler } from "./review.ts";

/** How many of a Tenant's namespaces are refreshed before a denial. */
const MAX_REFRESHED_NAMESPACES = 20;

/**
 * Returns a handler that warns on deleting a default class, and denies the deletion of a ClassDefinition that a block
 * names or of a Tenant whose namespaces would be deleted with it.
 */
export function createDeletionHandler({ config, source, refresh }: HandlerDependencies): Handler<AdmissionRequest> {
  return async ({ resource, oldObject }, context) => {
    // When a whole collection is deleted, the request has no name.
    const name = asString(asObject(oldObject?.metadata).name);
    const kinds = source.policy.classKinds.filter((kind) =>
      includesResource([getClassApi(kind) ?? []].flat(), resource),
    );
    if (kinds.length > 0)
      return { warnings: kinds.flatMap((kind) => getClassDeletionWarning(source.policy, kind, name) ?? []) };
    if (includesResource([classDefinitions], resource)) {
      // A block may have been added or removed a moment ago.
      await refresh({ lists: [tenants.resource, classPolicies.resource] });
      return createDeletionResponse(getDefinitionDeletionDenial(source.policy, name), context.observe);
    }
    if (!includesResource([tenants], resource) || config.besideCapsule) return {};

    // The references may have been removed a moment ago.
    const cachedOwned = listOwnedNamespaces(source.policy, name).slice(0, MAX_REFRESHED_NAMESPACES);
    await Promise.all(cachedOwned.map((namespace) => refresh({ namespace })));
    const owned = cachedOwned.length > 0 ? listOwnedNamespaces(source.policy, name) : [];
    return createDeletionResponse(
      owned.length > 0 ? formatTenantDeletionDenial(name, owned) : undefined,
      context.observe,
    );
  };
}

function createDeletionResponse(message: string | undefined, observe: boolean): AdmissionResponse {
  if (message === undefined) return {};
  return observe ? { warnings: [message] } : { status: createForbiddenStatus(message) };
}
