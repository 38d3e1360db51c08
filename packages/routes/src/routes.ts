// The routes for creates. An object must pass every block that applies, so each rule gets its own entries, and the
// webhook is called if any of them matches.

import { FALSE, TRUE } from "@classgate/cel";
import {
  type ClassKind,
  computeDigest,
  formatGroupResource,
  getCachedDigest,
  type SelectorTerms,
  toTerms,
} from "@classgate/policy";
import type { LRUCache } from "lru-cache";
import {
  type ConditionContext,
  createRouteConditions,
  type RouteCondition,
  type RouteRule,
} from "./conditions/blocks.ts";
import { isOversized } from "./conditions/names.ts";
import type { Reference } from "./conditions/references.ts";
import { combineUpdates, needsUpdateRoute } from "./conditions/updates.ts";
import type { GrantAssignment, GrantedClass } from "./grants.ts";
import { routeLimits } from "./limits.ts";
import type { Scope, ScopeOwner } from "./scopes.ts";
import { mergeSelectors } from "./selectors.ts";
import type { Yield } from "./time-slice.ts";
import { STAGES } from "./webhook.ts";

/** One webhook entry. */
export interface Route extends RouteCondition {
  /** A readable part of the entry's name, and a key that makes the name unique within the stage. */
  readonly label: string;
  readonly key: string;
  readonly terms: SelectorTerms;
  /** The rules whose blocks the expression contains. */
  readonly group?: RuleGroup;
}

/** Scopes with equal blocks whose selectors differ in the values of one key. */
export interface RuleGroup extends Omit<RouteRule, "grants"> {
  readonly label: string;
  readonly key: string;
  readonly terms: SelectorTerms;
  readonly blocksDigest: string;
  readonly owners: readonly ScopeOwner[];
}

export type ConditionCache = LRUCache<string, readonly RouteCondition[]>;

/** A block with no `default` gets an entry for each item of `defaults`, up to these numbers. */
const MAX_DEFAULTS_ITEMS = 4;
const MAX_DEFAULTS_SCOPES = 512;
/** An entry without its condition, with a typical CA bundle. */
const ENTRY_BYTES = 2048;

/** Merges `scopes` into groups, after adding one for each default that applies only under a selector of its own. */
export async function groupScopes(scopes: readonly Scope[]): Promise<RuleGroup[]> {
  let remainingScopes = MAX_DEFAULTS_SCOPES;
  const expanded = scopes.flatMap((scope) => {
    const defaultedKinds: ClassKind[] = [];
    const defaultsScopes = scope.blocks.flatMap(({ rule }) => {
      const { defaults = [] } = rule.source;
      if (rule.findDefault(undefined) || defaults.length > Math.min(MAX_DEFAULTS_ITEMS, remainingScopes)) {
        defaultedKinds.push(rule.kind);
        return [];
      }
      remainingScopes -= defaults.length;
      return defaults.map(({ namespaceSelector }) => {
        const terms = [...scope.terms, ...toTerms(namespaceSelector)];
        return { ...scope, terms, defaultedKinds: [rule.kind], isDefaultsOnly: true };
      });
    });
    return [{ ...scope, defaultedKinds, isDefaultsOnly: false }, ...defaultsScopes];
  });
  const groups = await mergeSelectors(expanded, ({ blocksDigest, defaultedKinds, isDefaultsOnly, owner }) =>
    [blocksDigest, isDefaultsOnly, "hasInvalidSelector" in owner, ...defaultedKinds.map(({ key }) => key)].join(),
  );
  return groups.map(({ key, terms, members }) => {
    const [{ owner, isTenant, blocks, blocksDigest, defaultedKinds, isDefaultsOnly }] = members;
    const label = isTenant ? "tenants" : `policy-${owner.name}`;
    const owners = members.map((member) => member.owner);
    return { label, key, terms, blocks, blocksDigest, defaultedKinds, isDefaultsOnly, owners };
  });
}

export interface RuleRoutes {
  readonly routes: readonly Route[];
  /** The groups with a block that calls the webhook whatever class an object names. */
  readonly unconditionalGroups: readonly RuleGroup[];
  /** Why the conditions of a group could not be used. */
  readonly errors: ReadonlyMap<RuleGroup, string>;
}

export interface RuleRouteOptions {
  readonly grants: GrantAssignment<RuleGroup>["byGroup"];
  /** The API server's message, by the `blocksDigest` of each rule whose condition it has rejected. */
  readonly rejections: ReadonlyMap<string, string>;
  readonly cache: ConditionCache;
  readonly yieldIfDue: Yield;
}

/** Returns the routes of `groups`. A group whose conditions fail or exceed a limit keeps its selector and loses those. */
export async function createRuleRoutes(
  context: ConditionContext,
  groups: readonly RuleGroup[],
  { grants, rejections, cache, yieldIfDue }: RuleRouteOptions,
): Promise<RuleRoutes> {
  const { policy, settings } = context;
  const listClasses = () => policy.classKinds.map(({ resource }) => policy.listClasses(resource));
  const classes = listClasses();
  const contextDigest = computeDigest([
    settings,
    classes.map(getCachedDigest),
    context.definitions.map(getCachedDigest),
  ]);
  const getConditions = (group: RuleGroup, granted: readonly GrantedClass[] = []): readonly RouteCondition[] => {
    const key = [contextDigest, group.key, granted.length > 0 && computeDigest(granted)].join();
    const cached = cache.get(key);
    if (cached) return cached;
    const conditions = createRouteConditions(context, { ...group, grants: granted }).filter(
      ({ expression }) => expression !== FALSE,
    );
    const size = conditions.reduce((sum, { expression }) => sum + expression.length, key.length);
    // A class can change while the plan yields. These conditions then do not belong to `contextDigest`.
    if (listClasses().every((list, index) => list === classes[index])) cache.set(key, conditions, { size });
    return conditions;
  };

  const routes: Route[] = [];
  const unconditional: Route[] = [];
  const unconditionalGroups = new Set(groups.filter(({ blocks }) => blocks.some(({ rule }) => isOversized(rule))));
  const errors = new Map<RuleGroup, string>();
  let remainingBytes: number = routeLimits.totalConditionBytes;
  // A policy selects more namespaces than a Tenant, so policies get the space first.
  for (const group of groups.toReversed()) {
    const { label, key, terms, blocksDigest, owners } = group;
    let conditions: readonly RouteCondition[] | undefined;
    try {
      // The blocks of a policy with an invalid selector depend on the other blocks of each namespace.
      const canHaveConditions =
        remainingBytes > 0 && !rejections.has(blocksDigest) && !("hasInvalidSelector" in (owners[0] ?? {}));
      conditions = canHaveConditions ? getConditions(group, grants.get(group)) : undefined;
    } catch (error) {
      errors.set(group, (error as Error).message);
    }
    const rejection = rejections.get(blocksDigest);
    if (rejection !== undefined) errors.set(group, rejection);
    if (conditions?.every((condition) => condition.target || isWithinLimit(condition))) {
      if (!conditions.every(isWithinLimit)) unconditionalGroups.add(group);
      conditions = conditions.map(dropOversizedExpression);
      routes.push(...conditions.map((condition) => ({ ...condition, label, key, terms, group })));
      remainingBytes -= conditions.reduce((bytes, { expression }) => bytes + expression.length + ENTRY_BYTES, 0);
    } else {
      unconditionalGroups.add(group);
      unconditional.push(...createUnconditionalRoutes(context, group));
    }
    await yieldIfDue();
  }
  const merged = await mergeSelectors(unconditional, ({ stage, failsOpen, resources, expression }) =>
    JSON.stringify([stage, failsOpen, resources.map(formatGroupResource), expression]),
  );
  routes.push(...merged.map(({ key, terms, members: [route] }) => ({ ...route, key, terms })));
  return { routes: routes.reverse(), unconditionalGroups: [...unconditionalGroups], errors };
}

function createUnconditionalRoutes({ references, settings }: ConditionContext, { blocks, terms }: RuleGroup): Route[] {
  const covered = references.filter(
    ({ kind }) => !settings.skipWebhook || blocks.some(({ rule }) => rule.kind.resource === kind.resource),
  );
  const failsOpen = settings.skipWebhook && blocks.every(({ enforcement }) => enforcement !== "deny");
  return createCatchAllRoutes(covered, "unconditional", terms).map((route) => ({ ...route, failsOpen }));
}

/**
 * Returns routes that call the webhook in the namespaces that meet `terms`: for every create of the resources of
 * `references`, and for each change of a name that the chart's entries do not cover.
 */
export function createCatchAllRoutes(
  references: readonly Reference[],
  label: string,
  terms: SelectorTerms,
  key = "",
): Route[] {
  const resources = [...new Set(references.map(({ resource }) => resource))];
  const updates = combineUpdates(references.filter(needsUpdateRoute));
  const common = { failsOpen: false, label, key, terms };
  const routes: Route[] = [
    ...STAGES.map((stage) => ({ ...common, stage, resources, expression: TRUE })),
    { ...common, ...updates, stage: "validating", target: "updates" },
  ];
  return routes.filter((route) => route.resources.length > 0).map(dropOversizedExpression);
}

function isWithinLimit({ expression }: RouteCondition): boolean {
  return expression.length <= routeLimits.expressionLength;
}

function dropOversizedExpression<T extends RouteCondition>(condition: T): T {
  return isWithinLimit(condition) ? condition : { ...condition, expression: TRUE };
}
