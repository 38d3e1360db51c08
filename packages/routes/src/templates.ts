// The chart's entry for workloads fails open. It enforces `denyTemplates` while admission runs, and these entries, which
// fail closed, enforce it during an outage. Their conditions let a workload that names allowed classes skip them.
import { anyOf, type Cel, FALSE, not, TRUE } from "@classgate/cel";
import {
  type Block,
  deniesTemplates,
  getUsedClassKinds,
  governedResources,
  type SelectorTerms,
} from "@classgate/policy";
import type { ChartInput } from "./chart-input.ts";
import { type ConditionContext, isGranted } from "./conditions/blocks.ts";
import { createNamePredicate } from "./conditions/names.ts";
import { dispatchByResource, forEveryName, type Reference } from "./conditions/references.ts";
import { createEntryName, type RouteEntry } from "./entries.ts";
import type { GrantedClass } from "./grants.ts";
import { routeLimits } from "./limits.ts";
import type { RuleGroup, RuleRouteOptions } from "./routes.ts";
import { mergeSelectors } from "./selectors.ts";
import { createNamespaceSelector } from "./webhook.ts";

export interface TemplateRoute {
  readonly key: string;
  readonly terms: SelectorTerms;
  readonly expression: Cel;
  readonly group?: RuleGroup;
}

/** Each entry repeats the chart's long condition. Further rules share entries that call the webhook for every workload. */
const MAX_CONDITIONAL_ROUTES = 64;

const WORKLOADS = governedResources.filter(({ template, kueueOnly }) => template && !kueueOnly);

/** Returns a route for each of `groups` that has a block with `denyTemplates` under `deny`. */
export async function createTemplateRoutes(
  context: ConditionContext,
  groups: readonly RuleGroup[],
  { grants, rejections, yieldIfDue }: Omit<RuleRouteOptions, "cache">,
): Promise<TemplateRoute[]> {
  if (context.settings.observe) return [];
  const routes: TemplateRoute[] = [];
  const unconditional: RuleGroup[] = [];
  for (const group of groups.filter(({ isDefaultsOnly, blocks }) => !isDefaultsOnly && blocks.some(deniesTemplates))) {
    const canHaveCondition = routes.length < MAX_CONDITIONAL_ROUTES && !rejections.has(group.blocksDigest);
    const expression = canHaveCondition ? createCondition(context, group, grants.get(group) ?? []) : TRUE;
    if (expression === TRUE || expression.length > routeLimits.expressionLength) unconditional.push(group);
    else if (expression !== FALSE) routes.push({ key: group.key, terms: group.terms, expression, group });
    await yieldIfDue();
  }
  const merged = await mergeSelectors(unconditional, () => "");
  return [...routes, ...merged.map(({ key, terms }) => ({ key: `unconditional ${key}`, terms, expression: TRUE }))];
}

/** Returns whether a template of the workload may violate a block of `group` that denies templates. */
function createCondition(
  { policy, settings }: ConditionContext,
  group: RuleGroup,
  granted: readonly GrantedClass[],
): Cel {
  // An update has no timestamp to compare with an expiry.
  const grants = granted.filter(({ expires }) => expires === undefined);
  const mayViolate = (reference: Reference, { rule: { source }, origin }: Block): Cel => {
    const rule = policy.compile(reference.kind, source, origin.kind);
    const isNameAllowed = createNamePredicate(rule, reference, "validating");
    const passes = (name: Cel): Cel => anyOf([isNameAllowed(name), isGranted(grants, reference, "validating", name)]);
    const passesWithoutClass =
      rule.findDefault(undefined) !== undefined ||
      rule.evaluate(rule.classes.getInjectedDefault()?.name ?? null).allowed;
    return not(forEveryName(reference, rule.classes, passes, passesWithoutClass ? TRUE : FALSE));
  };
  const blocks = group.blocks.filter(deniesTemplates);
  return dispatchByResource(WORKLOADS, (resource) =>
    anyOf(
      resource.templates.flatMap(({ path, creates }) =>
        getUsedClassKinds(creates, settings.jobKinds, policy.classKinds).flatMap((kind) => {
          const block = blocks.find(({ rule }) => rule.kind.resource === kind.resource);
          return block ? mayViolate({ resource, kind, type: "template", root: path }, block) : [];
        }),
      ),
    ),
  ).expression;
}

/** Returns `routes` as copies of the chart's entry for workloads that fail closed. */
export function renderTemplateRoutes(
  { settings, entries }: ChartInput,
  routes: readonly TemplateRoute[],
): RouteEntry[] {
  const template = entries.find(({ role }) => role === "templates")?.webhook;
  if (!template) return [];
  return routes.map(({ key, terms, expression, group }) => ({
    group,
    webhook: {
      ...template,
      name: createEntryName("deny", key, template),
      failurePolicy: "Fail",
      namespaceSelector: createNamespaceSelector(terms, settings.excludedNamespaces),
      matchConditions: [...(template.matchConditions ?? []), { name: "may-violate-a-block", expression }],
    },
  }));
}
