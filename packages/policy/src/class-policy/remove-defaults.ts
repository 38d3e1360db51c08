import { toSortedNames } from "../rules/block.ts";
import { hasMatchers, listDefaultNames, type Rule } from "../rules/rule.ts";

/**
 * Returns the restrictions of a ClassPolicy's `rule` without its defaults, or undefined if it has only defaults.
 * A block allows its own defaults, so their names are added to the allow list.
 */
export function removeDefaults(rule: Rule): Rule | undefined {
  const { default: _default, defaults: _defaults, replaceClusterDefault: _replaces, ...restrictions } = rule;
  const names = listDefaultNames(rule);
  if (names.length === 0) return rule;
  if (hasMatchers(rule)) return { ...restrictions, allowed: toSortedNames([...(rule.allowed ?? []), ...names]) };
  return Object.keys(restrictions).some((field) => field !== "enforcement") ? restrictions : undefined;
}
