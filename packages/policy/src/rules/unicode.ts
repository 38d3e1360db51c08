// Names and regexes are written into the routes' CEL expressions, where the API server rejects a lone surrogate.
// These errors are reported only when an object is applied, so that a stored rule keeps its other names.
import { createFieldError, type FieldError } from "../fields/error.ts";
import type { Path } from "../json.ts";
import type { Rule } from "./rule.ts";

const TEXT_FIELDS = ["allowed", "allowedRegex", "denied", "deniedRegex"] as const;

/** Returns an error at `path` for each of `values` that is not well-formed Unicode. */
export function getUnicodeErrors(values: readonly string[], path: Path): FieldError[] {
  return values
    .filter((value) => !value.isWellFormed())
    .map((value) =>
      createFieldError("FieldValueInvalid", path, "must be well-formed Unicode, with no lone surrogate", value),
    );
}

/** Returns the Unicode errors in the names and regexes of the `rule` at `path`. Defaults have a stricter syntax of their own. */
export function getRuleUnicodeErrors(rule: Rule, path: Path): FieldError[] {
  return TEXT_FIELDS.flatMap((field) => getUnicodeErrors([rule[field] ?? []].flat(), [...path, field]));
}
