// Which namespaces and classes a ClassQuota covers.

import { EXEMPT_LABEL } from "../labels.ts";
import type { NamespaceEntry } from "../resources/namespace.ts";
import { matchesLabelSelector } from "../selector.ts";
import { listSelectorKeys } from "../selector-index.ts";
import { quote } from "../text.ts";
import { quotaKinds } from "./kinds.ts";
import type { ClassMatcher, QuotaSpec } from "./parse.ts";

export type LabelledNamespace = Pick<NamespaceEntry, "name" | "labels">;

/**
 * Returns the group of `namespace`, or undefined if `quota` does not apply there. The group is "" without `groupBy`, and
 * for a namespace in which that label is absent or empty.
 */
export function getQuotaGroup(
  { namespaceSelector, groupBy }: Pick<QuotaSpec, "namespaceSelector" | "groupBy">,
  { name, labels }: LabelledNamespace,
  excludedNamespaces: readonly string[],
): string | undefined {
  if (excludedNamespaces.includes(name) || Object.hasOwn(labels, EXEMPT_LABEL)) return undefined;
  if (!matchesLabelSelector(namespaceSelector, labels)) return undefined;
  return groupBy !== undefined && Object.hasOwn(labels, groupBy) ? labels[groupBy] : "";
}

/** Returns the keys of the namespace labels that decide whether `quota` applies, and in which group. */
export function listQuotaLabelKeys({ namespaceSelector, groupBy }: QuotaSpec): string[] {
  const keys = listSelectorKeys(namespaceSelector);
  return [...new Set(groupBy === undefined ? keys : [...keys, groupBy])];
}

/** True if `matcher` selects an object that has the classes `classNames` of its kind and, for a pod, `priority`. */
export function matchesClasses(
  { names, minValue }: ClassMatcher,
  classNames: readonly string[],
  priority = 0,
): boolean {
  if (minValue !== undefined) return priority >= minValue;
  return classNames.some((name) => names?.includes(name) ?? true);
}

/** Returns a phrase for `group`, such as `group team="shop"`. */
export function describeQuotaGroup({ groupBy }: Pick<QuotaSpec, "groupBy">, group: string): string {
  if (groupBy === undefined) return "all of its namespaces";
  return group === "" ? `the namespaces without the label ${groupBy}` : `group ${groupBy}=${quote(group)}`;
}

/** Returns a phrase for the classes of `matcher`, such as `PriorityClass "gold" or "platinum"`. */
export function describeClassMatcher({ key, names, minValue }: ClassMatcher): string {
  const { kind } = quotaKinds[key].kind;
  if (minValue !== undefined) return `priority ${minValue} or more`;
  return names ? `${kind} ${names.map(quote).join(" or ")}` : `any ${kind}`;
}
