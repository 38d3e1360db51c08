import type * as z from "zod/mini";
import { createFieldError } from "../fields/error.ts";
import { type ShapeError, validateShape } from "../fields/shape.ts";
import { asObject, hasMoreValuesThan, type JsonObject, type Path } from "../json.ts";
import { limits } from "../limits.ts";

/** A JSON value that contains blocks: a spec, or a Tenant's annotation. */
export interface RuleDocument {
  root: Path;
  content: JsonObject;
  shapeErrors: readonly ShapeError[];
}

export function parseDocument(schema: z.ZodMiniType, value: unknown, root: Path): RuleDocument {
  if (hasMoreValuesThan(value, limits.values)) {
    return createInvalidDocument(
      root,
      createFieldError("FieldValueTooMany", root, `at most ${limits.values} values in all`),
    );
  }
  return { root, content: asObject(value), shapeErrors: validateShape(schema, value === undefined ? {} : value, root) };
}

export function createInvalidDocument(root: Path, error: ShapeError["error"]): RuleDocument {
  return { root, content: {}, shapeErrors: [{ error, path: root }] };
}

/** Returns the shape errors in the field at `path`, or in any of its parents. */
export function getShapeErrorsAt({ root, shapeErrors }: RuleDocument, path: Path): ShapeError[] {
  const target = [...root, ...path];
  return shapeErrors.filter((shapeError) =>
    target.every((key, depth) => depth >= shapeError.path.length || shapeError.path[depth] === key),
  );
}
