import type { KubeObject } from "@classgate/kube";
import { getUnenforcedFieldErrors, isClassResource, namespaces, type Resource, tenants } from "@classgate/policy";

/** The fields of an object that this service needs in addition to its rules. */
export interface ObjectDetails {
  readonly uid: string | undefined;
  readonly terminating: boolean;
  readonly status?: unknown;
  /** A Tenant's stored fields that only Capsule enforces. */
  readonly unenforced?: readonly string[];
}

const MAX_UNENFORCED_FIELDS = 30;

export function extractTenancyDetails(
  resource: Resource,
  object: KubeObject & { status?: unknown },
): ObjectDetails | undefined {
  if (isClassResource(resource)) return undefined;
  const { uid, deletionTimestamp } = object.metadata;
  const common = { uid, terminating: deletionTimestamp !== undefined };
  if (resource === namespaces.resource) return common;
  const errors = resource === tenants.resource ? getUnenforcedFieldErrors(object) : [];
  return {
    ...common,
    status: object.status,
    unenforced: errors.slice(0, MAX_UNENFORCED_FIELDS).map(({ field }) => field),
  };
}
