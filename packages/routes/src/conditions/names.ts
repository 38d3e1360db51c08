// Which names one block allows, in CEL. A property test compares the result with `CompiledRule.decide`.
import { allOf, anyOf, type Cel, FALSE, isIn, not, selectPath, TRUE, toLiteral } from "@classgate/cel";
import { type CompiledRule, MAX_NAME_LENGTH, matchesLabelSelector, type Rule } from "@classgate/policy";
import { routeLimits } from "../limits.ts";
import type { Stage } from "../webhook.ts";
import type { Reference } from "./references.ts";

const PRIORITY = selectPath("object", ["spec", "priority"]);
const PREEMPTION_POLICY = selectPath("object", ["spec", "preemptionPolicy"]);

/** The fields of a rule that this file accounts for. A new field fails the type check until it is handled. */
type HandledField =
  | ("allowed" | "allowedRegex" | "selector" | "denied" | "deniedRegex" | "maxValue" | "allowPreemption" | "invalid")
  | ("default" | "defaults" | "replaceClusterDefault" | "denyTemplates" | "enforcement");
type HandledRule = keyof Rule extends HandledField ? Rule : never;

const sizes = new WeakMap<Rule, number>();

export function isOversized({ source }: CompiledRule): boolean {
  return sizes.getOrInsertComputed(source, () => JSON.stringify(source).length) > routeLimits.blockBytes;
}

/** Returns a function that builds the condition under which `rule` is certain to allow a name at `reference`. */
export function createNamePredicate(rule: CompiledRule, reference: Reference, stage: Stage): (name: Cel) => Cel {
  const source: HandledRule = rule.source;
  if (source.invalid || isOversized(rule)) return () => FALSE;
  const { kind, type } = reference;
  const { allowed = [], denied = [], selector } = source;
  const classes = rule.classes.list();
  const defaults = Array.from(rule.listDefaults(), ({ name }) => name);
  const hasLimits = source.maxValue !== undefined || source.allowPreemption === false;
  const hasRegex = Boolean(source.allowedRegex || source.deniedRegex);
  // A regex for each item of a list could exceed the cost limit, and only some objects carry their class's value.
  if (
    hasLimits
      ? !kind.getObjectPriority || type === "template"
      : hasRegex && (type === "extendedResource" || kind.classFields.some(({ repeats }) => repeats))
  ) {
    const known = new Set([...classes.map(({ name }) => name), ...allowed, ...defaults]);
    const passing = [...known].filter((name) => rule.evaluate(name).allowed);
    return (name) => isIn(name, passing);
  }

  const overLimit = classes.flatMap(({ name, closed }) => (closed ? name : []));
  const selected = selector ? classes.filter(({ labels }) => matchesLabelSelector(selector, labels)) : [];
  const listed = [...new Set([...allowed, ...selected.map(({ name }) => name)])];
  return (name) => {
    const matches = rule.allowsUnmatched ? TRUE : anyOf([isIn(name, listed), matchesRegex(name, source.allowedRegex)]);
    return allOf([
      // `size` counts bytes here, of which a name has at least as many as UTF-16 code units.
      hasRegex ? `size(bytes(${name})) <= ${MAX_NAME_LENGTH}` : TRUE,
      not(isIn(name, [...denied, ...overLimit])),
      not(matchesRegex(name, source.deniedRegex)),
      anyOf([isIn(name, defaults), allOf([matches, isWithinLimits(source, stage)])]),
    ]);
  };
}

/** Returns the condition under which `rule` is certain to allow an object that names no class. */
export function allowsNoClass(rule: CompiledRule, stage: Stage): Cel {
  const { kind, source } = rule;
  if (!rule.evaluate(null).allowed) return FALSE;
  return kind.getObjectPriority ? isWithinLimits({ maxValue: source.maxValue }, stage) : TRUE;
}

function matchesRegex(name: Cel, regex: string | undefined): Cel {
  return regex ? `${name}.matches(${toLiteral(regex)})` : FALSE;
}

/** A default removes both fields, and Kubernetes sets them again before validation. So only mutation allows their absence. */
function isWithinLimits(
  { maxValue, allowPreemption }: { maxValue?: number | undefined; allowPreemption?: false },
  stage: Stage,
): Cel {
  const isMutating = stage === "mutating";
  // A priority is an int32, and `maxValue` can be outside CEL's range of integers.
  const limit = Math.floor(Math.min(Math.max(maxValue ?? 0, -(2 ** 32)), 2 ** 32));
  return allOf([
    maxValue === undefined ? TRUE : `${PRIORITY}.orValue(${isMutating ? limit : limit + 1}) <= ${limit}`,
    allowPreemption === false ? `${PREEMPTION_POLICY}.orValue(${isMutating ? '"Never"' : '""'}) == "Never"` : TRUE,
  ]);
}
