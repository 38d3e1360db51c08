import { closest, distance } from "fastest-levenshtein";
import * as z from "zod/mini";
import type { Path } from "../json.ts";
import { getDescendant } from "../json.ts";
import { createFieldError, createNullError, type FieldError } from "./error.ts";

export interface ShapeError {
  error: FieldError;
  /** The path of the error. For a misspelt field, the path of the intended field. */
  path: Path;
  /** Set for a field that is not in the schema: `misspelt` if its name is close to that of a known field. */
  unknownField?: "misspelt" | "foreign";
}

const TYPE_NAMES: Readonly<Record<string, string>> = {
  array: "a list",
  boolean: "true or false",
  int: "an integer",
  number: "an integer",
  string: "a string",
};

/** Returns a function that calls `build` once, on first use, so that importing a schema has no cost. */
export function createLazy<T>(build: () => T): () => T {
  let value: T | undefined;
  return () => (value ??= build());
}

/** Returns `schema` for a field that may be absent or null, which Kubernetes treats as equal. */
export function optional<T extends z.ZodMiniType>(schema: T, description?: string) {
  const field = z.nullish(schema);
  return description === undefined ? field : field.check(z.describe(description));
}

/** Returns `schema` for a field that may be absent but not null. Absence allows more, so an empty key must not mean it. */
export function optionalNonNull<T extends z.ZodMiniType>(schema: T, description: string) {
  return z.optional(schema).check(z.describe(description));
}

/** Returns an error for every wrong type, unknown field and exceeded limit in `value`, whose path is `root`. */
export function validateShape(schema: z.ZodMiniType, value: unknown, root: Path): ShapeError[] {
  const issues = z.safeParse(schema, value).error?.issues ?? [];
  return issues.flatMap((issue) => {
    const path = [...root, ...(issue.path as Path)];
    if (issue.code === "unrecognized_keys") {
      const knownFields = listFields(schema, issue.path as Path);
      const findParentField = (key: string): string | undefined =>
        knownFields.find((name) => listFields(schema, [...(issue.path as Path), name]).includes(key));
      return issue.keys.map((key) => createUnknownFieldError(path, key, knownFields, findParentField(key)));
    }
    return { error: describeIssue(issue, path, getDescendant(value, issue.path as Path)), path };
  });
}

function describeIssue(issue: z.core.$ZodIssue, path: Path, input: unknown): FieldError {
  if (input === undefined) return createFieldError("FieldValueRequired", path, "");
  if (input === null) return createNullError(path);
  switch (issue.code) {
    case "invalid_type":
      return createFieldError("FieldValueTypeInvalid", path, `must be ${TYPE_NAMES[issue.expected] ?? "a map"}`, input);
    case "invalid_value":
      return createFieldError("FieldValueNotSupported", path, `must be one of ${issue.values.join(", ")}`, input);
    case "invalid_key":
      return createFieldError("FieldValueInvalid", path, issue.issues[0]?.message ?? "", path.at(-1));
    case "custom":
      return createFieldError("FieldValueInvalid", path, issue.message);
    case "too_big":
      if (Array.isArray(input))
        return createFieldError("FieldValueTooMany", path, `at most ${issue.maximum}`, input.length);
      if (typeof input === "string")
        return createFieldError("FieldValueTooLong", path, `at most ${issue.maximum} characters`);
      return createFieldError("FieldValueInvalid", path, `must be at most ${issue.maximum}`, input);
    case "too_small":
      if (input === "") return createFieldError("FieldValueRequired", path, "");
      return createFieldError("FieldValueInvalid", path, `must be at least ${issue.minimum}`, input);
    default:
      return createFieldError("FieldValueTypeInvalid", path, "has the wrong type", input);
  }
}

function listFields(schema: z.core.$ZodType, path: Path): string[] {
  const { def } = (schema as z.core.$ZodTypes)._zod;
  if ("innerType" in def) return listFields(def.innerType, path);
  if (def.type === "array") return listFields(def.element, path.slice(1));
  if (def.type === "record") return path.length > 0 ? listFields(def.valueType, path.slice(1)) : [];
  if (def.type !== "object") return [];
  const child = path[0] === undefined ? undefined : def.shape[path[0]];
  return child ? listFields(child, path.slice(1)) : Object.keys(def.shape);
}

/** Prefixes that invert a field's meaning: `disallowed` is not a misspelling of `allowed`, nor `minValue` of `maxValue`. */
const NEGATING_PREFIXES = [/^(deni|deny|dis|un|no|forbid|block|exclu|except|prohibit)/i, /^min/i];

function getPrefixIndex(name: string): number {
  return NEGATING_PREFIXES.findIndex((prefix) => prefix.test(name));
}

function createUnknownFieldError(
  parent: Path,
  key: string,
  knownFields: readonly string[],
  parentField?: string,
): ShapeError {
  const truncatedKey = key.slice(0, 64);
  const candidates = knownFields.filter((name) => getPrefixIndex(name) === getPrefixIndex(truncatedKey));
  const nearest = candidates.length > 0 ? closest(truncatedKey, candidates) : undefined;
  const intended = nearest && distance(truncatedKey.toLowerCase(), nearest.toLowerCase()) <= 2 ? nearest : undefined;
  const other = parentField
    ? `; it belongs one level down, as in "${parentField}"`
    : nearest && `; the nearest is "${nearest}"`;
  const hint = intended ? `; did you mean "${intended}"?` : (other ?? "");
  return {
    error: createFieldError("FieldValueForbidden", [...parent, key], `unknown field${hint}`),
    path: [...parent, intended ?? key],
    unknownField: intended ? "misspelt" : "foreign",
  };
}
