import { createFieldError, createNullError, type FieldError } from "../fields/error.ts";
import { validateDnsSubdomain } from "../fields/names.ts";
import { asList, asObject, asString, type JsonObject, type Path } from "../json.ts";
import type { ClassKind } from "../kinds/kind.ts";
import { getRegexError, matchesRegex } from "../regex.ts";
import { parseLabelSelector, validateLabelSelector, validateLabels } from "../selector.ts";
import { getEnforcement, type Rule } from "./rule.ts";

const LABEL_ALIASES = ["matchLabels", "selector", "labelSelector"] as const;
const NAME_MATCHERS = ["allowed", "allowedRegex"] as const;
const MATCHERS = [...NAME_MATCHERS, ...LABEL_ALIASES, "matchExpressions"] as const;

/** Returns the errors in the values of `block`. The schema reports wrong types. */
export function validateBlock(kind: ClassKind, block: JsonObject, path: Path): FieldError[] {
  return [
    ...getNullMatcherErrors(block, path),
    ...validateRegex(asString(block.allowedRegex), [...path, "allowedRegex"]),
    ...validateRegex(asString(block.deniedRegex), [...path, "deniedRegex"]),
    ...validateDeniedNames(block, path),
    ...validateLabelSelector(block, path),
    ...validateLabels(block.selector, [...path, "selector"]),
    ...validateLabels(block.labelSelector, [...path, "labelSelector"]),
    ...validateLabelAliases(block, path),
    ...validateDefault(kind, block, asString(block.default), [...path, "default"]),
    ...asList(block.defaults).flatMap((entry, index) => [
      ...validateDefault(kind, block, asString(asObject(entry).value), [...path, "defaults", index, "value"]),
      ...validateLabelSelector(asObject(entry).namespaceSelector, [...path, "defaults", index, "namespaceSelector"]),
    ]),
  ];
}

function hasMatcherField(block: JsonObject): boolean {
  return MATCHERS.some((field) => block[field] !== undefined && block[field] !== null);
}

/** Matchers form a union, so a null list or regex is harmless beside another matcher. Older Capsule clients write one. */
function getNullMatcherErrors(block: JsonObject, path: Path): FieldError[] {
  if (hasMatcherField(block)) return [];
  return NAME_MATCHERS.filter((field) => block[field] === null).map((field) => createNullError([...path, field]));
}

export function validateRegex(regex: string, path: Path): FieldError[] {
  const problem = regex === "" ? undefined : getRegexError(regex);
  return problem === undefined ? [] : [createFieldError("FieldValueInvalid", path, problem, regex)];
}

/** A pattern in `allowed` only allows nothing. In `denied` it would allow names that its author intends to deny. */
function validateDeniedNames({ denied }: JsonObject, path: Path): FieldError[] {
  return asList(denied).flatMap((name, index) =>
    asString(name).includes("*")
      ? [
          createFieldError(
            "FieldValueInvalid",
            [...path, "denied", index],
            "must be a name: put patterns in deniedRegex",
            name,
          ),
        ]
      : [],
  );
}

function validateDefault(kind: ClassKind, block: JsonObject, name: string, path: Path): FieldError[] {
  if (name === "") return [];
  const errors = (kind.validateName ?? validateDnsSubdomain)(name, path);
  if (errors.length > 0) return errors;
  const regex = asString(block.deniedRegex);
  const isDenied = asList(block.denied).includes(name) || (regex !== "" && matchesRegex(regex, name));
  return isDenied ? [createFieldError("FieldValueInvalid", path, "is denied by the same block", name)] : [];
}

function getLabelAliases(block: JsonObject): string[] {
  return LABEL_ALIASES.filter((key) => Object.keys(asObject(block[key])).length > 0);
}

function validateLabelAliases(block: JsonObject, path: Path): FieldError[] {
  const [first = "", ...others] = getLabelAliases(block);
  const getPairs = (key: string): string[] =>
    Object.entries(asObject(block[key])).map(([label, value]) => `${label}=${asString(value)}`);
  return others
    .filter((key) => !hasSameMembers(getPairs(key), getPairs(first)))
    .map((key) => createAliasConflictError([...path, key], first));
}

export function createAliasConflictError(path: Path, other: string): FieldError {
  return createFieldError("FieldValueInvalid", path, `disagrees with ${other}, which means the same: keep one of them`);
}

export function hasSameMembers(a: readonly string[], b: readonly string[]): boolean {
  const union = new Set([...a, ...b]).size;
  return new Set(a).size === union && new Set(b).size === union;
}

export function toSortedNames(list: unknown): string[] {
  return [...new Set(asList(list) as string[])].sort();
}

/** Returns the canonical form of `block`, which must have no errors. */
export function toRule(block: JsonObject): Rule {
  const allowed = toSortedNames(block.allowed);
  const denied = toSortedNames(block.denied);
  const [labels = "matchLabels"] = getLabelAliases(block);
  const selector = parseLabelSelector({ matchLabels: block[labels], matchExpressions: block.matchExpressions });
  const defaults = asList(block.defaults).map((entry) => {
    const namespaceSelector = parseLabelSelector(asObject(entry).namespaceSelector);
    return { value: asString(asObject(entry).value), ...(namespaceSelector && { namespaceSelector }) };
  });
  const allowedRegex = asString(block.allowedRegex);
  // Dropping the last matcher would allow every name, so matchers that are all empty become an empty list.
  const needsEmptyList = hasMatcherField(block) && allowedRegex === "" && selector === undefined;
  return {
    ...((allowed.length > 0 || needsEmptyList) && { allowed }),
    ...(allowedRegex !== "" && { allowedRegex }),
    ...(selector && { selector }),
    ...(denied.length > 0 && { denied }),
    ...(asString(block.deniedRegex) !== "" && { deniedRegex: asString(block.deniedRegex) }),
    ...(asString(block.default) !== "" && { default: asString(block.default) }),
    ...(defaults.length > 0 && { defaults }),
    ...(block.replaceClusterDefault === true && { replaceClusterDefault: true }),
    ...(typeof block.maxValue === "number" && { maxValue: block.maxValue + 0 }),
    ...(block.allowPreemption === false && { allowPreemption: false }),
    ...(block.denyTemplates === true && { denyTemplates: true }),
    enforcement: getEnforcement(block),
  };
}
