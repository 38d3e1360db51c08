import type { GroupResource } from "../governed.ts";
import type { ClassKind, ClassResource } from "../kinds/kind.ts";
import type { Block } from "../resolve/resolution.ts";
import type { TenantEntry } from "../resources/tenant.ts";
import type { Enforcement } from "../rules/rule.ts";
import type { FieldEdit } from "./patch.ts";

export interface ClassRequest extends GroupResource {
  operation: "CREATE" | "UPDATE";
  namespace: string;
  /** Untrusted JSON. */
  object: unknown;
  oldObject?: unknown;
  /** The client, as the API server authenticated it. */
  userInfo?: { username: string; groups?: readonly string[] | null | undefined } | undefined;
  /**
   * The kinds to which `workloadPriorityClasses` applies. If unset: the default kinds, and any resource that is not
   * otherwise governed, since only the operator's list can have made the API server call the webhook for it.
   */
  jobKinds?: readonly GroupResource[] | undefined;
  /** Appended to each denial whose policy has no contact. */
  contact?: string | undefined;
  /** True to evaluate the object as stored, without the defaults that it would get now. */
  stored?: boolean | undefined;
  /** In milliseconds. Defaults to `Date.now()`. */
  now?: number | undefined;
}

export interface ClassFinding {
  /** A `violation` is admitted: under `warn`, `audit` or observe mode, or in a template or mirror pod. */
  outcome: "allowed" | "defaulted" | "refused" | "violation";
  /** False under `audit` and in observe mode, where this is only what `deny` would have done. */
  enforced: boolean;
  /** Such as "PriorityClass". Null if the namespace or its Tenant is missing. */
  classKind: string | null;
  field: string | null;
  requested: string | null;
  applied: string | null;
  /** What decided, such as `allowed`, `defaults[1]`, `maxValue`, `notListed`, `grant` or `tenantMissing`. */
  rule: string;
  /** The owner of the deciding block, and its enforcement. Without a block, a violation is treated as under `deny`. */
  origin?: Block["origin"] | undefined;
  enforcement?: Enforcement | undefined;
  /** The grant without which the name would not pass. */
  grant?: { name: string; expires?: number | undefined } | undefined;
  /** The ClassQuota that the object does not fit, and its group there. */
  quota?: { name: string; group: string } | undefined;
  /** For a denial or a violation: the name of a grant that would allow the class if it had not expired. */
  expiredGrant?: string;
  /** Set for a denial or a violation, and only then. */
  message?: string;
}

/** The result for one class reference, or for a whole object once `aggregateResults` has merged those. */
export interface AdmissionResult {
  readonly findings: readonly ClassFinding[];
  readonly warnings?: readonly string[];
  /** The fields that mutation writes. `createPatch` converts them to a JSON Patch. */
  readonly edits?: readonly FieldEdit[] | undefined;
  /**
   * Set if a stale cache could have produced this result. The caller must refresh these resources, the namespace and
   * its rules, and evaluate again.
   */
  readonly staleResources?: readonly ClassResource[] | undefined;

  // Only an object's result has the remaining fields.
  readonly tenant?: TenantEntry | undefined;
  /** The message with which the request is denied. */
  readonly denial?: string | undefined;
  /** True if the request is denied because the policy is unavailable, so that the client should retry it. */
  readonly isRetryable?: boolean;
  /**
   * What the cache lacks; `label` is any reason to govern the namespace. The other fields apply once an uncached read
   * has shown the same: a missing namespace or Tenant is denied, and a missing label is allowed.
   */
  readonly missing?: "namespace" | "label" | "tenant" | undefined;
  /** True to allow the request if the policy is unavailable. */
  readonly failOpen?: boolean;
}

/** The result for a request that has no class reference, in any namespace. */
export const ALLOWED_RESULT: AdmissionResult = {
  findings: [],
  warnings: [],
  edits: undefined,
  denial: undefined,
  failOpen: true,
};

/** The fields of a finding that is about a namespace or its Tenant, and not about a class. */
export const NO_CLASS_FIELDS = { classKind: null, field: null, requested: null, applied: null };

/** Returns the `staleResources` of a result that depends on the classes of `kinds`, or undefined unless `mayBeStale`. */
export function getStaleResources(mayBeStale: boolean, ...kinds: ClassKind[]): ClassResource[] | undefined {
  return mayBeStale ? kinds.flatMap(({ resource, nameOnly }) => (nameOnly ? [] : [resource])) : undefined;
}
