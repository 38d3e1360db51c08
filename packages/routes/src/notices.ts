// Fail-open routes for warnings and events that no block causes. Each serves the whole cluster.

import { allOf, FALSE, isIn, isWellFormed, not, TRUE } from "@classgate/cel";
import { type ClassKind, formatGroupResource, NAME_LABEL } from "@classgate/policy";
import type { ConditionContext } from "./conditions/blocks.ts";
import { hasDefaultAction } from "./conditions/defaults.ts";
import { type CallCondition, combineReferences, forEveryName } from "./conditions/references.ts";
import type { GrantedClass } from "./grants.ts";
import { routeLimits } from "./limits.ts";
import type { Route, RuleGroup } from "./routes.ts";
import { findCommonTerms, mergeSelectors } from "./selectors.ts";

/**
 * Returns the fail-open routes for retired classes, grants that expire, cluster defaults under server-side apply, and
 * deletions of custom classes.
 */
export async function createNoticeRoutes(
  context: ConditionContext,
  groups: readonly RuleGroup[],
  expiring: readonly GrantedClass[],
): Promise<Route[]> {
  const { policy, settings } = context;
  const governedKinds = new Set(groups.flatMap(({ blocks }) => blocks.map(({ rule }) => rule.kind.resource)));
  const defaultedKinds = new Set(settings.observe ? [] : groups.flatMap((group) => group.defaultedKinds));
  const terms = findCommonTerms(groups);
  const retired = namesAnyClass(context, (kind) =>
    governedKinds.has(kind.resource)
      ? policy.listClasses(kind.resource).flatMap(({ name, replacedBy }) => (replacedBy ? name : []))
      : [],
  );
  // With `skipWebhook` off, only a permanent grant skips the webhook.
  const byNamespace = (settings.skipWebhook ? expiring : []).map((granted) => ({
    granted,
    terms: [{ key: NAME_LABEL, operator: "In" as const, values: [granted.namespace] }],
  }));
  const notices: Omit<Route, "failsOpen">[] = [
    { ...hasUnclearName(context, defaultedKinds), stage: "mutating", label: "cluster-defaults", key: "", terms },
    { ...matchClassDeletions(context), stage: "validating", target: "deletions", label: "classes", key: "", terms: [] },
    { ...retired, stage: "validating", label: "retired", key: "", terms },
    ...(await mergeSelectors(byNamespace, () => "")).map(({ key, terms, members }) => ({
      ...namesAnyClass(context, ({ resource }) => [
        ...new Set(members.flatMap(({ granted }) => (granted.resource === resource ? granted.name : []))),
      ]),
      stage: "validating" as const,
      label: "expiring-grants",
      key,
      terms,
    })),
  ];
  return notices
    .filter(({ expression }) => expression !== FALSE)
    .map((notice) => ({
      ...notice,
      failsOpen: true,
      ...(notice.expression.length > routeLimits.expressionLength && { expression: TRUE }),
    }));
}

/** Deleting a default or a successor gets a warning. The chart's entry covers the built-in kinds. */
function matchClassDeletions({ definitions }: ConditionContext): CallCondition {
  const apis = definitions.flatMap(({ classResource }) => classResource ?? []);
  const byName = new Map(apis.map((api) => [formatGroupResource(api), api]));
  const resources = [...byName.keys()].sort().flatMap((name) => byName.get(name) ?? []);
  return { resources, expression: resources.length > 0 ? TRUE : FALSE };
}

/** Returns the condition under which an object names a class that `listNames` returns for its kind. */
function namesAnyClass(
  { policy, references }: ConditionContext,
  listNames: (kind: ClassKind) => readonly string[],
): CallCondition {
  return combineReferences(references, (reference) => {
    const { kind } = reference;
    const names = listNames(kind);
    const withoutClass = kind.withoutClass === "asEmpty" && names.includes("") ? FALSE : TRUE;
    return not(
      forEveryName(reference, policy.getClassList(kind.resource), (name) => not(isIn(name, names)), withoutClass),
    );
  });
}

/** Returns the condition under which it is unclear whether the author or Kubernetes wrote a cluster default. */
function hasUnclearName({ policy, references }: ConditionContext, kinds: ReadonlySet<ClassKind>): CallCondition {
  return combineReferences(references, ({ kind, type, resource }) => {
    if (type !== "field" || !kinds.has(kind)) return FALSE;
    return allOf([
      isWellFormed(resource, kind),
      hasDefaultAction(kind, policy.getClassList(kind.resource), false, "unclear"),
    ]);
  });
}
