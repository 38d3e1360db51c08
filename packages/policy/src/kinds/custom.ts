// The names and the parsing of the kinds that ClassDefinitions add. A block is parsed without its definition, so an
// entry does not depend on the order in which objects arrive.

import { createFieldError } from "../fields/error.ts";
import { MAX_NAME_LENGTH } from "../fields/names.ts";
import { asObject, type JsonObject } from "../json.ts";
import { getUnicodeErrors } from "../rules/unicode.ts";
import { type ClassKind, type ClassResource, createClassField } from "./kind.ts";
import { classKinds, findClassKind } from "./table.ts";

/** The field of a Tenant, a policy or a grant whose keys are the names of definitions. */
export const CUSTOM_CLASSES = "customClasses";

const RESOURCE_PREFIX = "customclasses_";

/** Returns the key under which the classes and blocks of the definition `name` are stored. */
export function toCustomResource(name: string): ClassResource {
  return `${RESOURCE_PREFIX}${name}`;
}

/** The key of a deny-all rule for every custom kind, where an error hides which of them a document names. */
export const ANY_CUSTOM_RESOURCE = toCustomResource("");

/** The inverse of `toCustomResource`. Returns undefined for any other resource. */
export function getDefinitionName(resource: string): string | undefined {
  return resource.startsWith(RESOURCE_PREFIX) ? resource.slice(RESOURCE_PREFIX.length) : undefined;
}

/** True if the entries of `resource` are classes, of a built-in or a custom kind. */
export function isClassResource(resource: string): resource is ClassResource {
  return resource.startsWith(RESOURCE_PREFIX) || findClassKind(resource) !== undefined;
}

/** Returns the properties of the kind that do not depend on the spec of the definition `name`. No resource uses it. */
export function createCustomKind(name: string): ClassKind {
  return {
    group: "",
    versions: [],
    resource: toCustomResource(name),
    kind: "class",
    key: `${CUSTOM_CLASSES}.${name}`,
    tenantPaths: [[CUSTOM_CLASSES, name]],
    usedBy: [],
    classFields: [createClassField(["spec"])],
    withoutClass: "admitted",
    defaultedOn: ["create"],
    limits: [],
    validateName: (text, path) =>
      text.length > MAX_NAME_LENGTH
        ? [createFieldError("FieldValueTooLong", path, `at most ${MAX_NAME_LENGTH} characters`)]
        : getUnicodeErrors([text], path),
  };
}

/** Returns the kinds whose blocks can be in `documents`: the built-in ones, those that they name, and any other. */
export function listDocumentKinds(...documents: JsonObject[]): ClassKind[] {
  const names = documents.flatMap((content) => Object.keys(asObject(content[CUSTOM_CLASSES])));
  return [...classKinds, ...[...new Set(["", ...names])].sort().map(createCustomKind)];
}
