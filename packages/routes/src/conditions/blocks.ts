// The match conditions of one Tenant's or policy's blocks. Each is true if admission might deny, change, warn about or
// record the object because of one of those blocks.

import {
  allOf,
  anyOf,
  type Cel,
  FALSE,
  ifElse,
  isBuiltIn,
  isIn,
  isWellFormed,
  not,
  readName,
  TRUE,
  toLiteral,
} from "@classgate/cel";
import type { Block, ClassDefinitionEntry, ClassKind, PolicyStore } from "@classgate/policy";
import { deniesTemplates } from "@classgate/policy";
import type { RouteSettings } from "../chart-input.ts";
import type { GrantedClass } from "../grants.ts";
import type { Stage } from "../webhook.ts";
import { hasDefaultAction, listClusterDefaults, takesDefault } from "./defaults.ts";
import { allowsNoClass, createNamePredicate } from "./names.ts";
import {
  type CallCondition,
  combineReferences,
  dispatchByResource,
  forEveryName,
  isAddedResource,
  isPod,
  type Reference,
} from "./references.ts";
import { combineUpdates, isNameChanged, needsUpdateRoute } from "./updates.ts";

export interface ConditionContext {
  readonly policy: PolicyStore;
  readonly settings: RouteSettings;
  readonly references: readonly Reference[];
  /** The definitions from which `references` were listed. */
  readonly definitions: readonly ClassDefinitionEntry[];
}

export interface RouteRule {
  readonly blocks: readonly Block[];
  readonly grants: readonly GrantedClass[];
  /** The kinds for which the blocks have a default in every namespace that the route selects. */
  readonly defaultedKinds: readonly ClassKind[];
  /** True if the route only adds the defaults of a `defaults` item to the route of the same blocks. */
  readonly isDefaultsOnly: boolean;
}

export interface RouteCondition extends CallCondition {
  readonly stage: Stage;
  /** True if admission cannot deny the object because of these blocks. */
  readonly failsOpen: boolean;
  /**
   * Set for what only ClassDefinitions need: creates of the resources that they add, updates, and deletions of classes.
   * Those have entries of their own, so that a definition does not change the entry of a resource that it does not name.
   */
  readonly target?: "referrers" | "updates" | "deletions" | undefined;
}

/** The API server copies the deprecated field `serviceAccount` into this one. */
const SERVICE_ACCOUNT: Cel = 'object.?spec.?serviceAccountName.orValue("")';
/** Names are not validated before mutation, and concatenating long strings could exceed the cost limit. */
const isShort = (text: Cel): Cel => `size(${text}) <= 320`;

/** Returns the conditions of `rule` for both stages. One whose expression is `false` needs no entry. */
export function createRouteConditions(context: ConditionContext, rule: RouteRule): RouteCondition[] {
  const byTarget = Map.groupBy(context.references, ({ resource }) =>
    isAddedResource(resource) ? ("referrers" as const) : undefined,
  );
  const creates = Array.from(byTarget, ([target, references]) =>
    createCreateConditions({ ...context, references }, rule).map((condition) => ({ ...condition, target })),
  );
  return [...creates.flat(), ...(rule.isDefaultsOnly ? [] : createUpdateConditions(context, rule))];
}

/** An update calls the webhook if it changes a name, unless every name is certain to pass without a warning. */
function createUpdateConditions(context: ConditionContext, rule: RouteRule): RouteCondition[] {
  const { skipWebhook } = context.settings;
  // An update has no timestamp to compare with an expiry.
  const grants = rule.grants.filter(({ expires }) => expires === undefined);
  const getBlock = (reference: Reference): Block => findBlock(context, rule, reference) as Block;
  const createExpression = (reference: Reference): Cel => {
    const block = getBlock(reference);
    const retired = block.rule.classes.list().flatMap(({ name, replacedBy }) => (replacedBy ? name : []));
    const passes = allOf([
      isAllowed(block, grants, reference, "validating"),
      forEveryName(reference, block.rule.classes, (name) => not(isIn(name, retired)), TRUE),
    ]);
    return allOf([isNameChanged(reference.kind), skipWebhook ? not(passes) : TRUE]);
  };
  const byFailureMode = Map.groupBy(
    context.references.filter((reference) => needsUpdateRoute(reference) && findBlock(context, rule, reference)),
    (reference) => skipWebhook && !canDeny(context, getBlock(reference), reference),
  );
  return Array.from(byFailureMode, ([failsOpen, covered]) => ({
    stage: "validating",
    target: "updates",
    failsOpen,
    ...combineUpdates(covered, createExpression),
  }));
}

function createCreateConditions(context: ConditionContext, rule: RouteRule): RouteCondition[] {
  const { settings } = context;
  const stages = settings.observe ? (["validating"] as const) : (["mutating", "validating"] as const);
  const references = context.references.filter((reference) => findBlock(context, rule, reference));
  return stages.flatMap((stage) => {
    if (!settings.skipWebhook) return { stage, failsOpen: false, ...callUnlessGranted(context, rule, stage) };
    const byFailureMode = Map.groupBy(
      references,
      (reference) => !canDeny(context, findBlock(context, rule, reference) as Block, reference),
    );
    return Array.from(byFailureMode, ([failsOpen, covered]) => {
      const grants = rule.grants.filter(({ expires }) => expires === undefined || !failsOpen);
      // Built-in resources with the same fields, such as Pods and PodGroups, share one expression.
      const expressions = new Map<ClassKind, Map<string, Cel>>();
      const createExpression = (reference: Reference): Cel => {
        const block = findBlock(context, rule, reference) as Block;
        const mayDefault = mayApplyDefault(context, rule, block, reference, stage);
        // Mutation marks what validation would deny, and has nothing to add to a warning.
        if (rule.isDefaultsOnly || (failsOpen && stage === "mutating")) return mayDefault;
        return anyOf([not(isAllowed(block, grants, reference, stage)), mayDefault]);
      };
      const hasAccounts = grants.some(({ serviceAccount }) => serviceAccount !== undefined);
      const condition = combineReferences(covered, (reference) => {
        const { kind, type, root, resource } = reference;
        const key = `${type} ${root} ${isBuiltIn(resource)} ${hasAccounts && isPod(resource)}`;
        return expressions
          .getOrInsertComputed(kind, () => new Map())
          .getOrInsertComputed(key, () => createExpression(reference));
      });
      return { stage, failsOpen, ...condition };
    });
  });
}

/** Returns the block for `reference`, compiled for the variant of the kind that applies there. */
function findBlock({ policy }: ConditionContext, { blocks }: RouteRule, { kind }: Reference): Block | undefined {
  const block = blocks.find(({ rule }) => rule.kind.resource === kind.resource);
  if (block === undefined || block.rule.kind === kind) return block;
  return { ...block, rule: policy.compile(kind, block.rule.source, block.origin.kind) };
}

function canDeny({ settings }: ConditionContext, block: Block, { type }: Reference): boolean {
  return (type === "template" ? deniesTemplates(block) : block.enforcement === "deny") && !settings.observe;
}

/** With `skipWebhook` off, only an object that uses a permanent grant and passes the blocks skips the webhook. */
function callUnlessGranted(context: ConditionContext, rule: RouteRule, stage: Stage): CallCondition {
  const grants = rule.grants.filter(({ expires }) => expires === undefined);
  const byResource = Map.groupBy(context.references, ({ resource }) => resource);
  return dispatchByResource([...byResource.keys()], (resource) => {
    const references = byResource.get(resource) ?? [];
    const usesGrant = references.map((reference) => {
      if (reference.type === "template" || !grants.some(({ resource }) => resource === reference.kind.resource))
        return FALSE;
      const classes = context.policy.getClassList(reference.kind.resource);
      const isOther = (name: Cel): Cel => not(isGranted(grants, reference, stage, name));
      return allOf([isWellFormed(resource, reference.kind), not(forEveryName(reference, classes, isOther, TRUE))]);
    });
    const passesBlocks = references.map((reference) => {
      const block = findBlock(context, rule, reference);
      if (!block || anyOf(usesGrant) === FALSE) return TRUE;
      return allOf([
        isAllowed(block, grants, reference, stage),
        not(mayApplyDefault(context, rule, block, reference, stage)),
      ]);
    });
    return not(allOf([anyOf(usesGrant), ...passesBlocks]));
  });
}

/** Returns whether `block` or one of `grants` is certain to allow every name at `reference`. */
function isAllowed({ rule }: Block, grants: readonly GrantedClass[], reference: Reference, stage: Stage): Cel {
  const isNameAllowed = createNamePredicate(rule, reference, stage);
  const isTemplate = reference.type === "template";
  // A template is evaluated with the class that its objects would get, which depends on the other blocks.
  const replaced =
    isTemplate && (rule.source.replaceClusterDefault || rule.kind.isDefaultedBySchema)
      ? listClusterDefaults(rule.kind, rule.classes)
      : [];
  const predicate = (name: Cel): Cel =>
    allOf([anyOf([isNameAllowed(name), isGranted(grants, reference, stage, name)]), not(isIn(name, replaced))]);
  const isEmptyGranted = rule.kind.withoutClass === "asEmpty" ? isGranted(grants, reference, stage, '""') : FALSE;
  const withoutClass = isTemplate ? FALSE : anyOf([allowsNoClass(rule, stage), isEmptyGranted]);
  return forEveryName(reference, rule.classes, predicate, withoutClass);
}

/** Returns whether the default of `block` may be applied, recorded, or found to be missing at `stage`. */
function mayApplyDefault(
  { settings }: ConditionContext,
  { defaultedKinds }: RouteRule,
  { rule, enforcement }: Block,
  { kind, type, resource }: Reference,
  stage: Stage,
): Cel {
  const isDefaulted = kind.defaultedOn.length > 0 && defaultedKinds.some((other) => other.resource === kind.resource);
  if (type !== "field" || !isDefaulted) return FALSE;
  // Validation records a default that is not enforced, and reports an enforced one only if the object has no class.
  const isEnforced = enforcement !== "audit" && !settings.observe;
  if (!isEnforced && stage === "mutating") return FALSE;
  const [onlyDefault, otherDefault] = rule.listDefaults();
  const replacesTyped = rule.source.replaceClusterDefault === true;
  const actions = isEnforced ? (stage === "mutating" ? (["replace"] as const) : []) : (["replace", "unclear"] as const);
  const isReplaced = allOf([
    anyOf(actions.map((action) => hasDefaultAction(kind, rule.classes, replacesTyped, action))),
    onlyDefault && !otherDefault
      ? `${readName("object", kind.classFields[0])} != ${toLiteral(onlyDefault.name)}`
      : TRUE,
  ]);
  return anyOf([not(isWellFormed(resource, kind)), takesDefault(kind, isReplaced)]);
}

/**
 * Returns whether one of `grants` allows `name` in the request's namespace. No namespace or service account contains a
 * space, so a concatenated key is unambiguous.
 */
export function isGranted(
  grants: readonly GrantedClass[],
  { kind, type, resource }: Reference,
  stage: Stage,
  name: Cel,
): Cel {
  if (grants.length === 0) return FALSE;
  const hasServiceAccount = type === "field" && isPod(resource);
  const byAccount = Map.groupBy(
    grants.filter((granted) => granted.resource === kind.resource),
    ({ serviceAccount }) => serviceAccount !== undefined,
  );
  const [forAll, forAccounts] = [byAccount.get(false), hasServiceAccount ? byAccount.get(true) : undefined];
  const account = ifElse(`${SERVICE_ACCOUNT} == ""`, '"default"', SERVICE_ACCOUNT);
  return allOf([
    isShort(name),
    anyOf([
      forAll ? lookUpGrant(forAll, `request.namespace + " " + ${name}`, stage) : FALSE,
      forAccounts
        ? allOf([
            isShort(SERVICE_ACCOUNT),
            lookUpGrant(forAccounts, `request.namespace + " " + ${account} + " " + ${name}`, stage),
          ])
        : FALSE,
    ]),
  ]);
}

/** Only validation sees `creationTimestamp`, which the API server sets, so mutation ignores the expiry. */
function lookUpGrant(grants: readonly GrantedClass[], key: Cel, stage: Stage): Cel {
  const permanent = new Set<string>();
  const expiries = new Map<string, number>();
  for (const { namespace, serviceAccount, name, expires } of grants) {
    const text = serviceAccount === undefined ? `${namespace} ${name}` : `${namespace} ${serviceAccount} ${name}`;
    if (expires === undefined || stage === "mutating") permanent.add(text);
    else expiries.set(text, Math.max(expires, expiries.get(text) ?? 0));
  }
  if (expiries.size === 0) return isIn(key, [...permanent]);
  const timestamps = toLiteral(Object.fromEntries(expiries.entries().map(([text, ms]) => [text, toTimestamp(ms)])));
  return anyOf([isIn(key, [...permanent]), `object.metadata.creationTimestamp < ${timestamps}[?${key}].orValue("")`]);
}

/** Returns `ms` rounded down to a second, in the format of `creationTimestamp`, which compares as text. */
function toTimestamp(ms: number): string {
  return `${new Date(Math.min(ms, Date.UTC(9999, 11, 31))).toISOString().slice(0, 19)}Z`;
}
