import { type PolicySpec, parseClassPolicy, SELECTORS } from "../class-policy/parse.ts";
import type { FieldError } from "../fields/error.ts";
import { asObject, asString, type JsonObject } from "../json.ts";
import { limits } from "../limits.ts";
import {
  getIdentity,
  getJsonByteLength,
  getSizeLimitError,
  MAX_PROBLEMS,
  type ObjectIdentity,
  omitNullish,
  type PolicyResource,
  pickKeys,
} from "./resource.ts";
import { createDenyAllRules, isRules } from "./tenant.ts";

export interface ClassPolicyEntry extends ObjectIdentity, PolicySpec {
  /** Why part of the stored policy could not be used. Empty for a valid one. */
  problems: readonly FieldError[];
}

export const CLASSGATE_API = { group: "classgate.dev", versions: ["v1alpha1"], metadataOnly: false };

export function getSpecPart(kind: string, object: unknown): JsonObject {
  const { metadata, spec } = asObject(object);
  const { name, uid, generation } = asObject(metadata);
  const closed = getSizeLimitError(kind, metadata, "spec", spec, limits.specBytes);
  return omitNullish({ metadata: omitNullish({ name, uid, generation, closed }), spec: closed ? null : spec });
}

/** Returns the entry for `part`. Its problems are the first few `errors`, or the size limit that `part` exceeds. */
export function toSpecEntry<Spec>(
  part: JsonObject,
  { spec, errors }: { spec: Spec; errors: readonly FieldError[] },
): ObjectIdentity & Spec & { problems: FieldError[] } {
  const closed = asString(asObject(part.metadata).closed);
  const problems: FieldError[] = closed
    ? [{ type: "FieldValueTooLong", field: "", message: closed }]
    : errors.slice(0, MAX_PROBLEMS);
  return { ...getIdentity(part), ...spec, problems };
}

export const classPolicies: PolicyResource<"classpolicies", ClassPolicyEntry> = {
  ...CLASSGATE_API,
  resource: "classpolicies",
  kind: "ClassPolicy",
  getRelevantPart(object) {
    const part = getSpecPart("ClassPolicy", object);
    if (!asObject(part.metadata).closed) return part;
    // A policy over the size limit keeps its selectors, so that it denies only where it applies.
    const selectors = pickKeys(asObject(object).spec, SELECTORS);
    return selectors && getJsonByteLength(selectors) <= limits.labelBytes ? { ...part, spec: selectors } : part;
  },
  toEntry(part) {
    const closed = asString(asObject(part.metadata).closed);
    return { ...toSpecEntry(part, parseClassPolicy(part)), ...(closed && createDenyAllRules(closed)) };
  },
  isEntry: ({ rules, weight, problems }) => isRules(rules) && typeof weight === "number" && Array.isArray(problems),
};
