import { QUOTA_KEYS } from "../class-quota/kinds.ts";
import { parseClassQuota, type QuotaSpec } from "../class-quota/parse.ts";
import type { FieldError } from "../fields/error.ts";
import { asObject, isObject } from "../json.ts";
import { limits } from "../limits.ts";
import { CLASSGATE_API, getSpecPart, toSpecEntry } from "./class-policy.ts";
import { getJsonByteLength, type ObjectIdentity, type PolicyResource, pickKeys } from "./resource.ts";

export interface ClassQuotaEntry extends ObjectIdentity, QuotaSpec {
  /** Why nothing fits the stored quota. Empty for a valid one. */
  problems: readonly FieldError[];
}

/** True if an object that `quota` covers is denied when the quota cannot be checked. */
export function failsClosed({ enforcement, failurePolicy }: QuotaSpec): boolean {
  return enforcement === "deny" && failurePolicy === "Fail";
}

export const classQuotas: PolicyResource<"classquotas", ClassQuotaEntry> = {
  ...CLASSGATE_API,
  resource: "classquotas",
  kind: "ClassQuota",
  getRelevantPart(object) {
    const part = getSpecPart("ClassQuota", object);
    if (!asObject(part.metadata).closed) return part;
    // A quota over the size limit keeps its selector and its kinds, so that it denies only where it applies.
    const spec = asObject(asObject(object).spec);
    const scope = pickKeys(spec, ["namespaceSelector", "enforcement", "failurePolicy"]);
    const kinds = Object.fromEntries(QUOTA_KEYS.filter((key) => key in spec).map((key) => [key, [{}]]));
    return { ...part, spec: { ...(getJsonByteLength(scope) <= limits.labelBytes && scope), ...kinds } };
  },
  toEntry: (part) => toSpecEntry(part, parseClassQuota(part)),
  isEntry: ({ namespaceSelector, items, problems }) =>
    isObject(namespaceSelector) &&
    Array.isArray(problems) &&
    Array.isArray(items) &&
    items.every((item) => isObject(item) && isObject(item.hard) && QUOTA_KEYS.some((key) => key === item.key)),
};
