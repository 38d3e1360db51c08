// Resolves only the default, for many namespaces, and optionally as if a ClassPolicy had been stored.

import { LRUCache } from "lru-cache";
import type { ClassKind } from "../kinds/kind.ts";
import { memoizeByRevision, type PolicyStore } from "../policy-store.ts";
import type { ClassPolicyEntry } from "../resources/class-policy.ts";
import type { NamespaceEntry } from "../resources/namespace.ts";
import { type Rule, toSupportedRule } from "../rules/rule.ts";
import { toTerms } from "../selector-index.ts";
import { getApplicableBlocks, replaceMisappliedBlocks, selectDefaults } from "./blocks.ts";
import type { ChosenDefault } from "./resolution.ts";
import { canSelect, getExclusion, ScopeIndex } from "./scope.ts";

/** In characters, over all keys. That is about 100 for each of 10,000 namespaces. */
const MAX_CACHED_KEY_LENGTH = 1_000_000;

export type DefaultResolver = (namespace: NamespaceEntry, kind: ClassKind) => ChosenDefault | undefined;

/**
 * Returns a resolver for the current state of `policy`, with `candidate` in place of the ClassPolicy of its name.
 * Namespaces that no selector can tell apart share one result. The resolver is valid until `policy.revision` changes.
 */
export function createDefaultResolver(policy: PolicyStore, candidate?: ClassPolicyEntry): DefaultResolver {
  const index = new ScopeIndex(policy, candidate);
  const selectedValues = getSelectedValues(policy, candidate);
  const results = new LRUCache<string, { chosen: ChosenDefault | undefined }>({
    maxSize: MAX_CACHED_KEY_LENGTH,
    sizeCalculation: (_result, key) => key.length,
  });

  return (namespace, kind) => {
    const { labels, tenant, closed } = namespace;
    const signature = Object.entries(labels)
      .filter(([key]) => selectedValues.has(key))
      .map(([key, value]) => (selectedValues.get(key)?.has(value) ? [key, value] : [key]));
    const key = JSON.stringify([kind.resource, tenant, closed, getExclusion(policy, namespace), signature]);
    let result = results.get(key);
    if (result === undefined) {
      const scope = index.getNamespaceScope(namespace);
      const blocks = replaceMisappliedBlocks(policy, scope, getApplicableBlocks(policy, scope, kind, closed), labels);
      result = { chosen: selectDefaults(blocks, labels).default };
      results.set(key, result);
    }
    return result.chosen;
  };
}

/** Returns the resolver for the rules as they are stored. */
export const getStoredResolver = memoizeByRevision((policy) => createDefaultResolver(policy));

/** Returns each namespace label key that a selector names, with the values that selectors compare it to. */
function getSelectedValues(policy: PolicyStore, candidate: ClassPolicyEntry | undefined): Map<string, Set<string>> {
  const policies = [...policy.list("classpolicies"), ...(candidate ? [candidate] : [])].filter(canSelect);
  const defaults = [...policies, ...policy.listTenants()]
    .flatMap(({ rules }) => Object.values(rules) as Rule[])
    .flatMap((rule) => (rule.defaults ? (toSupportedRule(rule).defaults ?? []) : []));
  const selectedValues = new Map<string, Set<string>>();
  for (const { namespaceSelector } of [...policies, ...defaults]) {
    for (const { key, values = [] } of toTerms(namespaceSelector ?? {})) {
      const known = selectedValues.getOrInsertComputed(key, () => new Set());
      for (const value of values) known.add(value);
    }
  }
  return selectedValues;
}
