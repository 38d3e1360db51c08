// A user who can set a label that a ClassPolicy, ClassQuota or ClassGrant reads can choose which rules apply.

import { listQuotaLabelKeys } from "./class-quota/match.ts";
import { compareStrings } from "./compare.ts";
import { EXEMPT_LABEL, NAME_LABEL } from "./labels.ts";
import { memoizeByRevision, type PolicyStore } from "./policy-store.ts";
import { canSelect } from "./resolve/scope.ts";
import type { ClassPolicyEntry } from "./resources/class-policy.ts";
import type { ValidationWarning } from "./rules/validation.ts";
import { listSelectorKeys } from "./selector-index.ts";
import { quote } from "./text.ts";

export interface GuardedLabel {
  readonly key: string;
  /** `deny` if a block of a policy, or a quota, that reads it has enforcement `deny`, or if a grant reads it. */
  readonly enforcement: "deny" | "warn";
  /** The names of the policies, quotas and grants that read it with that enforcement. */
  readonly policies: readonly string[];
}

/** True for the name, exempt and tenant labels, which are guarded whatever selects on them. */
function isBuiltInLabel(policy: PolicyStore, key: string): boolean {
  return [NAME_LABEL, EXEMPT_LABEL, policy.tenantLabel].includes(key);
}

/** Returns the namespace labels that any rule reads, or only `entries`, sorted by key and without the built-in ones. */
export function listGuardedLabels(policy: PolicyStore, entries?: readonly ClassPolicyEntry[]): GuardedLabel[] {
  const policiesByKey = new Map<string, Record<GuardedLabel["enforcement"], string[]>>();
  const addKeys = (name: string, keys: readonly string[], denies: boolean): void => {
    for (const key of new Set(keys)) {
      if (isBuiltInLabel(policy, key)) continue;
      policiesByKey.getOrInsertComputed(key, () => ({ deny: [], warn: [] }))[denies ? "deny" : "warn"].push(name);
    }
  };
  for (const { name, namespaceSelector, rules } of (entries ?? policy.list("classpolicies")).filter(canSelect)) {
    const denies = Object.values(rules).some((rule) => rule?.enforcement === "deny");
    addKeys(name, listSelectorKeys(namespaceSelector ?? {}), denies);
  }
  for (const quota of entries ? [] : policy.list("classquotas"))
    addKeys(quota.name, listQuotaLabelKeys(quota), quota.enforcement === "deny");
  // An expired grant counts, since it can be extended.
  for (const { name, namespaceSelector } of entries ? [] : policy.list("classgrants"))
    if (namespaceSelector) addKeys(name, listSelectorKeys(namespaceSelector), true);
  return Array.from(policiesByKey, ([key, names]): GuardedLabel => {
    const enforcement = names.deny.length > 0 ? "deny" : "warn";
    return { key, enforcement, policies: names[enforcement].sort() };
  }).sort((a, b) => compareStrings(a.key, b.key));
}

const getDenyGuardedKeys = memoizeByRevision(
  (policy) => new Set(listGuardedLabels(policy).flatMap(({ key, enforcement }) => (enforcement === "deny" ? key : []))),
);

/** Returns a notice, after `prefix`, that the label `key` becomes guarded under `enforcement`. */
export function createGuardNotice(prefix: string, key: string, enforcement = "deny"): ValidationWarning {
  const effect =
    enforcement === "deny"
      ? "only label editors can set or change it"
      : "anyone but a label editor who changes it is warned";
  return { text: `${prefix}the namespace label ${quote(key)} is now guarded: ${effect}`, notice: true };
}

/** Returns a notice for each of `keys` that `policy` does not guard under `deny` yet. */
export function getGuardNotices(policy: PolicyStore, keys: readonly string[], prefix = ""): ValidationWarning[] {
  return keys
    .filter((key) => !isBuiltInLabel(policy, key) && !getDenyGuardedKeys(policy).has(key))
    .map((key) => createGuardNotice(prefix, key));
}
