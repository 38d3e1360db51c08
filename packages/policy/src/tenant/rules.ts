// Finds one kind's block under each of its aliases, and merges them into one rule.
import { isDeepStrictEqual } from "node:util";
import { createFieldError } from "../fields/error.ts";
import { formatFieldPath } from "../fields/path.ts";
import { asString, type JsonObject } from "../json.ts";
import type { ClassKind } from "../kinds/kind.ts";
import { limits } from "../limits.ts";
import { createAliasConflictError, hasSameMembers, toRule, validateRegex } from "../rules/block.ts";
import type { RuleDocument } from "../rules/document.ts";
import { type ParsedRule, readBlock, toParsedRule } from "../rules/read-block.ts";
import { hasMatchers, type Rule } from "../rules/rule.ts";

export const CLASSES_ANNOTATION = "classgate.dev/classes";
const ALLOWED_ANNOTATION = "priorityclass.capsule.clastix.io/allowed";
const REGEX_ANNOTATION = "priorityclass.capsule.clastix.io/allowed-regex";
export const RULE_ANNOTATIONS: readonly string[] = [CLASSES_ANNOTATION, ALLOWED_ANNOTATION, REGEX_ANNOTATION];

export function findRule(kind: ClassKind, document: RuleDocument): ParsedRule | undefined {
  const [first, second] = kind.tenantPaths.flatMap((blockPath) => readBlock(kind, document, blockPath) ?? []);
  if (first === undefined || second === undefined) return first;
  const errors = [...first.errors, ...second.errors];
  if (errors.length === 0 && !isDeepStrictEqual(omitEmptyList(first.rule), omitEmptyList(second.rule))) {
    errors.push(createAliasConflictError(second.path, formatFieldPath(first.path)));
  }
  if (errors.length > 0) return toParsedRule({ ...first.rule }, first.path, errors);
  return hasMatchers(first.rule) ? first : { ...first, rule: second.rule };
}

/** An empty list adds no name to another alias of the block, and so does not conflict with it. */
function omitEmptyList(rule: Rule): Rule {
  const { allowed, ...others } = rule;
  return allowed?.length === 0 ? others : rule;
}

/** Returns `inSpec` merged with the `annotations` in which v1alpha1 stored its PriorityClass rule. */
export function mergePriorityAnnotations(
  inSpec: ParsedRule | undefined,
  annotations: JsonObject,
): ParsedRule | undefined {
  const list = annotations[ALLOWED_ANNOTATION] ?? undefined;
  const regex = annotations[REGEX_ANNOTATION] ?? undefined;
  if (list === undefined && regex === undefined) return inSpec;
  const listPath = ["metadata", "annotations", ALLOWED_ANNOTATION];
  const regexPath = ["metadata", "annotations", REGEX_ANNOTATION];
  const allowed = asString(list)
    .split(",")
    .map((name) => name.trim())
    .filter(Boolean);
  const { enforcement: _enforcement, ...legacyRule } = toRule({ allowed, allowedRegex: regex });
  const merged = omitEmptyList({ enforcement: "deny", ...legacyRule, ...(inSpec && omitEmptyList(inSpec.rule)) });
  const rule: Rule = hasMatchers(merged) ? merged : { allowed: [], ...merged };

  const errors = [...(inSpec?.errors ?? []), ...validateRegex(asString(regex), regexPath)];
  if (allowed.length > limits.names) {
    errors.push(createFieldError("FieldValueTooMany", listPath, `at most ${limits.names}`, allowed.length));
  }
  if (legacyRule.allowed?.length && !hasSameMembers(legacyRule.allowed, rule.allowed ?? [])) {
    errors.push(createAliasConflictError(listPath, "spec.priorityClasses.allowed"));
  }
  if (legacyRule.allowedRegex && legacyRule.allowedRegex !== rule.allowedRegex) {
    errors.push(createAliasConflictError(regexPath, "spec.priorityClasses.allowedRegex"));
  }
  const path = inSpec?.path ?? (list === undefined ? regexPath : listPath);
  if (inSpec?.rule.invalid) return { ...inSpec, errors };
  return errors.length === 0 ? { rule, path, errors } : toParsedRule({ ...rule }, path, errors);
}
