import { createFieldError, describeFieldError, type FieldError } from "../fields/error.ts";
import { asObject, getValueAt, type JsonObject, type Path } from "../json.ts";
import type { ClassKind } from "../kinds/kind.ts";
import { limits } from "../limits.ts";
import { toRule, validateBlock } from "./block.ts";
import { getShapeErrorsAt, type RuleDocument } from "./document.ts";
import { createDenyAllRule, type Rule } from "./rule.ts";

export interface ParsedRule {
  rule: Rule;
  /** The path of the block. */
  path: Path;
  errors: FieldError[];
}

/** Returns the rule at `blockPath` in `document`, if there is a block or a shape error that may refer to one. */
export function readBlock(
  kind: ClassKind,
  document: RuleDocument,
  blockPath: readonly string[],
): ParsedRule | undefined {
  const value = getValueAt(document.content, blockPath);
  const shapeErrors = getShapeErrorsAt(document, blockPath).map(({ error }) => error);
  if (value === undefined && shapeErrors.length === 0) return undefined;
  const path = [...document.root, ...blockPath];
  const reported = new Set(shapeErrors.map(({ field }) => field));
  const errors = validateBlock(kind, asObject(value), path).filter(({ field }) => !reported.has(field));
  return toParsedRule(asObject(value), path, [...shapeErrors, ...errors]);
}

export function toParsedRule(block: JsonObject, path: Path, errors: FieldError[]): ParsedRule {
  if (errors[0]) return { rule: createDenyAllRule(block, describeFieldError(errors[0])), path, errors };
  const rule = toRule(block);
  if (JSON.stringify(rule).length <= limits.blockLength) return { rule, path, errors };
  return toParsedRule(block, path, [
    createFieldError("FieldValueTooLong", path, `at most ${limits.blockLength} characters as JSON`),
  ]);
}
