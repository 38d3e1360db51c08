import { createFieldError, type FieldError } from "../fields/error.ts";
import { asList, asObject, asString, asStringMap, isObject } from "../json.ts";
import { listDocumentKinds } from "../kinds/custom.ts";
import { limits } from "../limits.ts";
import type { Rule, Rules } from "../rules/rule.ts";
import type { Labels } from "../selector.ts";
import { omitUnenforcedFields } from "../tenant/capsule.ts";
import { type CapsuleRule, parseCapsuleRules, trimCapsuleRules } from "../tenant/capsule-rules.ts";
import { pickNamespaceLabels, readNamespaceLabels } from "../tenant/namespace-labels.ts";
import { type Owner, readStatusOwners } from "../tenant/owners.ts";
import { parseTenant } from "../tenant/parse.ts";
import { RULE_ANNOTATIONS } from "../tenant/rules.ts";
import {
  getIdentity,
  getLabelLimitError,
  getSizeLimitError,
  MAX_PROBLEMS,
  type ObjectIdentity,
  omitNullish,
  type PolicyResource,
  pickKeys,
} from "./resource.ts";

export interface TenantEntry extends ObjectIdentity {
  /** Absent if it has none. */
  labels?: Labels;
  owners: readonly Owner[];
  /** Owners that Capsule lists in the status. They may list the tenant's classes, and get nothing else from Classgate. */
  statusOwners?: readonly Owner[];
  forceTenantPrefix: boolean;
  /** The labels of its members' new namespaces. Absent if there are none, and null if they are invalid. */
  namespaceLabels?: Labels | null;
  rules: Rules;
  /** The class rules under `spec.rules`, which only Capsule evaluates. Absent if there are none. */
  capsuleRules?: readonly CapsuleRule[];
  /** Why part of the stored Tenant could not be used. Empty for a valid one. */
  problems: readonly FieldError[];
}

export const tenants: PolicyResource<"tenants", TenantEntry> = {
  group: "capsule.clastix.io",
  versions: ["v1beta2", "v1beta1", "v1alpha1"],
  resource: "tenants",
  kind: "Tenant",
  metadataOnly: false,

  getRelevantPart(object) {
    const { metadata, spec, status } = asObject(object);
    const { name, uid, generation, labels, annotations } = asObject(metadata);
    const owners = readStatusOwners(status);
    const part = {
      metadata: omitNullish({ name, uid, generation, labels, annotations: pickKeys(annotations, RULE_ANNOTATIONS) }),
      ...(spec !== undefined && { spec: getRelevantSpec(spec) }),
      ...(owners.length > 0 && { status: { owners } }),
    };
    const closed =
      getLabelLimitError("Tenant", metadata) ??
      getSizeLimitError("Tenant", metadata, "rules and owners", part, limits.specBytes);
    return closed ? { metadata: omitNullish({ name, uid, generation, closed }) } : part;
  },

  toEntry(part, tenantLabel) {
    const metadata = asObject(part.metadata);
    const closed = asString(metadata.closed);
    if (closed) return { ...getIdentity(part), owners: [], forceTenantPrefix: false, ...createDenyAllRules(closed) };
    const { owners, forceTenantPrefix, rules, errors } = parseTenant(part);
    const labels = asStringMap(metadata.labels);
    const statusOwners = asList(asObject(part.status).owners) as Owner[];
    const namespaceLabels = readNamespaceLabels(part, tenantLabel);
    const capsuleRules = parseCapsuleRules(asObject(part.spec).rules);
    return {
      ...getIdentity(part),
      ...(Object.keys(labels).length > 0 && { labels }),
      owners,
      ...(statusOwners.length > 0 && { statusOwners }),
      forceTenantPrefix,
      ...(namespaceLabels !== undefined && { namespaceLabels }),
      rules,
      ...(capsuleRules.length > 0 && { capsuleRules }),
      problems: errors.slice(0, MAX_PROBLEMS),
    };
  },

  isEntry: ({ owners, statusOwners = [], problems, rules }) =>
    isRules(rules) &&
    [owners, statusOwners].every((list) => Array.isArray(list) && list.every(isObject)) &&
    Array.isArray(problems),
};

function getRelevantSpec(spec: unknown): unknown {
  if (!isObject(spec)) return spec;
  const rules = trimCapsuleRules(asObject(spec).rules);
  return { ...asObject(omitUnenforcedFields(spec)), ...pickNamespaceLabels(spec), ...(rules && { rules }) };
}

export function isRules(rules: unknown): boolean {
  return isObject(rules) && Object.values(rules).every(isObject);
}

/** Returns deny-all rules for every kind, since rules that were not parsed could have covered any. */
export function createDenyAllRules(reason: string): { rules: Rules; problems: FieldError[] } {
  const rule: Rule = { enforcement: "deny", invalid: { reason, hasDefault: true } };
  return {
    rules: Object.fromEntries(listDocumentKinds().map(({ resource }) => [resource, rule])),
    problems: [createFieldError("FieldValueTooLong", [], reason)],
  };
}
