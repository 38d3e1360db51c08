// Builds CEL expressions and folds constants. Users' text enters an expression only through `toLiteral`.
import { EACH_ITEM, type LabelRequirement } from "@classgate/policy";

export type Cel = string;

export const TRUE: Cel = "true";
export const FALSE: Cel = "false";

/** The excluded words are tokens of CEL, and cannot follow a dot. */
const IDENTIFIER = /^(?!(in|true|false|null)$)[A-Za-z]\w*$/;

type Literal = string | number | readonly string[] | Readonly<Record<string, string | number>>;

/** Returns `value` as a CEL literal, whose syntax includes JSON's. Throws for a lone surrogate, which CEL rejects. */
export function toLiteral(value: Literal): Cel {
  const literal = JSON.stringify(value);
  // JSON escapes a surrogate only if it has no partner.
  if (!literal.includes("\\ud")) return literal;
  const texts = typeof value === "object" ? Object.entries(value).flat() : [value];
  const invalid = texts.find((text) => typeof text === "string" && !text.isWellFormed());
  if (invalid !== undefined) throw new RangeError(`${JSON.stringify(invalid)} is not well-formed Unicode`);
  return literal;
}

function joinOperands(operator: string, identity: Cel, absorbing: Cel, operands: readonly Cel[]): Cel {
  const remaining = operands.filter((operand, index) => operand !== identity && operands.indexOf(operand) === index);
  if (remaining.includes(absorbing)) return absorbing;
  return remaining.length > 1 ? `(${remaining.join(operator)})` : (remaining[0] ?? identity);
}

export function allOf(operands: readonly Cel[]): Cel {
  return joinOperands(" && ", TRUE, FALSE, operands);
}

export function anyOf(operands: readonly Cel[]): Cel {
  return joinOperands(" || ", FALSE, TRUE, operands);
}

export function not(operand: Cel): Cel {
  return operand === TRUE ? FALSE : operand === FALSE ? TRUE : `!(${operand})`;
}

export function ifElse(condition: Cel, ifTrue: Cel, ifFalse: Cel): Cel {
  if (ifTrue === ifFalse || condition === TRUE) return ifTrue;
  if (condition === FALSE) return ifFalse;
  if (ifTrue === FALSE) return allOf([not(condition), ifFalse]);
  return ifFalse === FALSE ? allOf([condition, ifTrue]) : `(${condition} ? ${ifTrue} : ${ifFalse})`;
}

export function isIn(value: Cel, values: readonly string[]): Cel {
  return values.length > 0 ? `${value} in ${toLiteral(values)}` : FALSE;
}

/**
 * Returns the value of the case whose name equals `subject`. Cases with the same value share a branch. Without a
 * `fallback`, `subject` must equal one of the names, so the last branch needs no comparison.
 */
export function switchOn(subject: Cel, cases: readonly { name: string; value: Cel }[], fallback?: Cel): Cel {
  const branches = [...Map.groupBy(cases, ({ value }) => value)];
  return branches.reduceRight(
    (otherwise, [value, group]) =>
      ifElse(
        isIn(
          subject,
          group.map(({ name }) => name),
        ),
        value,
        otherwise,
      ),
    fallback ?? branches.at(-1)?.[0] ?? FALSE,
  );
}

const accessors = new WeakMap<readonly string[], string>();

/** Returns the value at `path` below `root`, as an optional. */
export function selectPath(root: Cel, path: readonly string[]): Cel {
  const toAccessor = (key: string): string => (IDENTIFIER.test(key) ? `.?${key}` : `[?${toLiteral(key)}]`);
  return root + accessors.getOrInsertComputed(path, () => path.map(toAccessor).join(""));
}

export function hasPath(root: Cel, path: readonly string[]): Cel {
  return `${selectPath(root, path)}.hasValue()`;
}

/**
 * Returns whether every value that is present at `pattern` meets `predicate`. An evaluation over the API server's cost
 * limit fails the request, so the result is false for a list of more than `maxItems`.
 */
export function forEveryValue(
  root: Cel,
  pattern: readonly string[],
  predicate: (value: Cel) => Cel,
  maxItems: number,
): Cel {
  if (pattern.length === 0) return predicate(root);
  const index = pattern.indexOf(EACH_ITEM);
  if (index < 0) return anyOf([not(hasPath(root, pattern)), predicate(`${selectPath(root, pattern)}.value()`)]);
  const itemPattern = pattern.slice(index + 1);
  const item = `i${itemPattern.length}`;
  const itemCondition = forEveryValue(item, itemPattern, predicate, maxItems);
  const list = `${selectPath(root, pattern.slice(0, index))}.orValue([])`;
  return itemCondition === TRUE ? TRUE : `(size(${list}) <= ${maxItems} && ${list}.all(${item}, ${itemCondition}))`;
}

/** Returns whether the map `labels` meets every one of a label selector's `terms`. */
export function matchesTerms(labels: Cel, terms: readonly LabelRequirement[]): Cel {
  return allOf(
    terms.map(({ key, operator, values = [] }) => {
      const isPresent = `${toLiteral(key)} in ${labels}`;
      const hasValue = operator.endsWith("In") ? isIn(`${labels}[${toLiteral(key)}]`, values) : TRUE;
      const matches = allOf([isPresent, hasValue]);
      return operator === "In" || operator === "Exists" ? matches : not(matches);
    }),
  );
}
