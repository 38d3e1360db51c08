import { createFieldError, type FieldError } from "../fields/error.ts";
import { validateDnsLabel } from "../fields/names.ts";
import type { GroupResource } from "../governed.ts";
import { asList, asObject, asString, EACH_ITEM, type JsonObject, type Path } from "../json.ts";
import { classKinds } from "../kinds/table.ts";
import { limits } from "../limits.ts";
import { getShapeErrorsAt, parseDocument } from "../rules/document.ts";
import { getUnicodeErrors } from "../rules/unicode.ts";
import { createScopeError, formatGroupResource, isKnownClusterScoped, validateApiResource } from "./api-resources.ts";
import { parseReferencePath } from "./path.ts";
import { getClassDefinitionSchema } from "./schema.ts";

/** One field in which the objects of `resource` name a class. */
export interface DefinitionReference {
  resource: GroupResource;
  /** A list is the step `EACH_ITEM`. */
  path: readonly string[];
  when?: { field: string; equals: string; default?: string };
  defaultable?: true;
  required?: true;
}

export interface DefinitionSpec {
  kind: string;
  classResource?: GroupResource;
  clusterDefault?: string;
  /** Only the valid ones. */
  references: readonly DefinitionReference[];
}

const KIND_NAME = /^[A-Z][A-Za-z0-9]*$/;
const SIBLING_NAME = /^[\w./:-]+$/;

/** Returns the canonical form of the valid parts of the ClassDefinition `object`, and every error. */
export function parseClassDefinition(object: unknown): { spec: DefinitionSpec; errors: FieldError[] } {
  const name = asString(asObject(asObject(object).metadata).name);
  const document = parseDocument(getClassDefinitionSchema(), asObject(object).spec, ["spec"]);
  const { content } = document;
  const errors = [...validateDnsLabel(name, ["metadata", "name"]), ...document.shapeErrors.map(({ error }) => error)];
  /** Returns the result of `parse` if the field at `path` has no error, and otherwise adds its errors to `errors`. */
  const parseField = <T>(path: Path, parse: (path: Path) => [T, FieldError[]]): T | undefined => {
    if (getShapeErrorsAt(document, path).length > 0) return undefined;
    const [value, fieldErrors] = parse(["spec", ...path]);
    errors.push(...fieldErrors);
    return fieldErrors.length === 0 ? value : undefined;
  };

  const kind = parseField(["kind"], (path) => [asString(content.kind), validateKindName(asString(content.kind), path)]);
  const classResource =
    content.classResource === undefined
      ? undefined
      : parseField(["classResource"], (path) => parseApiResource(content.classResource, path));
  const clusterDefault = parseField(["clusterDefault"], (path) => {
    const text = asString(content.clusterDefault);
    return [text, getUnicodeErrors([text], path)];
  });
  const references: DefinitionReference[] = [];
  for (const [index, item] of asList(content.references).slice(0, limits.references).entries()) {
    const reference = parseField(["references", index], (path) => parseReference(asObject(item), path, references));
    if (reference) references.push(reference);
  }
  if (Array.isArray(content.references) && content.references.length === 0)
    errors.push(createFieldError("FieldValueRequired", ["spec", "references"], "name at least one field"));
  const spec = {
    kind: kind ?? name,
    ...(classResource && { classResource }),
    ...(clusterDefault && { clusterDefault }),
  };
  return { spec: { ...spec, references }, errors };
}

function validateKindName(kind: string, path: Path): FieldError[] {
  if (!KIND_NAME.test(kind))
    return [createFieldError("FieldValueInvalid", path, "must be letters and digits, starting with a capital", kind)];
  const isBuiltIn = classKinds.some((builtIn) => builtIn.kind === kind);
  return isBuiltIn ? [createFieldError("FieldValueDuplicate", path, "is a built-in kind", kind)] : [];
}

function parseApiResource(value: unknown, path: Path): [GroupResource, FieldError[]] {
  const api = { group: asString(asObject(value).group), resource: asString(asObject(value).resource) };
  return [api, validateApiResource(api, path)];
}

/** Returns the canonical form of `item`, which has a valid shape. `previous` are the valid references before it. */
function parseReference(
  item: JsonObject,
  path: Path,
  previous: readonly DefinitionReference[],
): [DefinitionReference, FieldError[]] {
  const [resource, errors] = parseApiResource(item.resource, [...path, "resource"]);
  if (errors.length === 0 && isKnownClusterScoped(resource))
    errors.push(createScopeError(resource, [...path, "resource"], false));
  const { steps, errors: pathErrors } = parseReferencePath(asString(item.path), [...path, "path"]);
  const { field, equals, default: fallback } = asObject(item.when);
  const when = {
    field: asString(field),
    equals: asString(equals),
    ...(fallback ? { default: asString(fallback) } : {}),
  };
  const reference: DefinitionReference = {
    resource,
    path: steps,
    ...(item.when !== undefined && { when }),
    ...(item.defaultable === true && { defaultable: true }),
    ...(item.required === true && { required: true }),
  };
  return [
    reference,
    [...errors, ...pathErrors, ...validateCondition(reference, path), ...validatePrimary(reference, path, previous)],
  ];
}

function validateCondition({ when, path: steps }: DefinitionReference, path: Path): FieldError[] {
  if (when === undefined) return [];
  if (steps.at(-1) === EACH_ITEM)
    return [createFieldError("FieldValueForbidden", [...path, "when"], "a path that ends in [] has no sibling field")];
  if (SIBLING_NAME.test(when.field) && when.field !== steps.at(-1) && !(when.field in Object.prototype))
    return getUnicodeErrors([when.equals], [...path, "when", "equals"]);
  const detail = "must be the name of another field beside the last field of the path";
  return [createFieldError("FieldValueInvalid", [...path, "when", "field"], detail, when.field)];
}

/** True if `reference` is where a default is written, or a missing name is reported. */
export function isPrimary({ defaultable, required }: DefinitionReference): boolean {
  return defaultable ?? required ?? false;
}

function validatePrimary(
  reference: DefinitionReference,
  path: Path,
  previous: readonly DefinitionReference[],
): FieldError[] {
  if (!isPrimary(reference)) return [];
  const field = [...path, reference.defaultable ? "defaultable" : "required"];
  if (reference.path.includes(EACH_ITEM))
    return [createFieldError("FieldValueForbidden", field, "cannot be set for a path that contains []")];
  const resource = formatGroupResource(reference.resource);
  const hasOther = previous.some((other) => isPrimary(other) && formatGroupResource(other.resource) === resource);
  const detail = `only one reference in ${resource} may set defaultable or required`;
  return hasOther ? [createFieldError("FieldValueForbidden", field, detail)] : [];
}
