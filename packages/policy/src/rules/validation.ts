import * as z from "zod/mini";
import { createFieldError, type FieldError } from "../fields/error.ts";
import { createLazy, validateShape } from "../fields/shape.ts";
import type { ClassResource } from "../kinds/kind.ts";
import { createUncheckedShape } from "./schema.ts";

/** What was not found in the cache, and needs an uncached read: a list, a namespace or a Tenant. */
export type MissingReference =
  { list: ClassResource | "classdefinitions" } | { namespace: string } | { tenant: string };

export interface ValidationResult {
  errors: FieldError[];
  /** Valid settings that are probably mistakes. */
  warnings: string[];
  /** Informational messages for the author. */
  notices: string[];
  /** The caller must refresh these before it reports a warning that something does not exist. */
  missing: MissingReference[];
}

export interface ValidationWarning {
  text: string;
  /** Set if the warning is caused by a cache miss. */
  missing?: MissingReference;
  notice?: boolean;
}

const MAX_ERRORS = 100;
const MAX_WARNINGS = 20;

export function toValidationResult(
  errors: readonly FieldError[],
  warnings: readonly ValidationWarning[],
): ValidationResult {
  const shown = warnings.slice(0, MAX_WARNINGS);
  const omittedCount = errors.length - MAX_ERRORS;
  const rest =
    omittedCount > 0
      ? [createFieldError("FieldValueTooMany", ["spec"], `${omittedCount} more errors are not shown`)]
      : [];
  return {
    errors: [...errors.slice(0, MAX_ERRORS), ...rest],
    warnings: shown.flatMap(({ text, notice }) => (notice ? [] : [text])),
    notices: shown.flatMap(({ text, notice }) => (notice ? [text] : [])),
    missing: [
      ...new Map(
        shown.flatMap(({ missing }) => (missing ? [[JSON.stringify(missing), missing] as const] : [])),
      ).values(),
    ],
  };
}

const getTopLevelSchema = createLazy(() =>
  z.strictObject(createUncheckedShape(["apiVersion", "kind", "metadata", "spec", "status"])),
);

/** Returns an error for each unknown top-level field of `object`, such as a block indented at the level of `spec`. */
export function validateTopLevelFields(object: unknown): FieldError[] {
  return validateShape(getTopLevelSchema(), object, []).map(({ error }) => error);
}
