import * as z from "zod/mini";
import { createFieldError, type FieldError } from "../fields/error.ts";
import { validateDnsSubdomain } from "../fields/names.ts";
import { asList, asObject, asString, getValueAt, isObject, type JsonObject } from "../json.ts";
import { listDocumentKinds } from "../kinds/custom.ts";
import type { ClassResource } from "../kinds/kind.ts";
import { getBlockPath } from "../kinds/kind.ts";
import { toSortedNames } from "../rules/block.ts";
import { parseDocument } from "../rules/document.ts";
import { type LabelSelector, parseLabelSelector, validateLabelSelector } from "../selector.ts";
import { getClassGrantSchema } from "./schema.ts";

export interface GrantSpec {
  namespaces?: readonly string[];
  tenants?: readonly string[];
  /** It has at least one term. */
  namespaceSelector?: LabelSelector;
  serviceAccounts?: readonly string[];
  classes: Readonly<Partial<Record<ClassResource, readonly string[]>>>;
  /** In milliseconds. */
  expires?: number;
  reason: string;
}

const SCOPES = ["namespaces", "tenants", "serviceAccounts"] as const;

/** Returns the canonical spec of the ClassGrant `object`, and every error. A grant with an error grants nothing. */
export function parseClassGrant(object: unknown): { spec: GrantSpec; errors: FieldError[] } {
  const { content, shapeErrors } = parseDocument(getClassGrantSchema(), asObject(object).spec, ["spec"]);
  const errors = [
    ...shapeErrors.map(({ error }) => error),
    ...getScopeErrors(content),
    ...getSelectorErrors(content),
    ...getClassErrors(content),
    ...getExpiryErrors(content),
  ];
  if (errors.length > 0) return { spec: { classes: {}, reason: "" }, errors };

  const namespaceSelector = parseLabelSelector(content.namespaceSelector);
  const spec: GrantSpec = {
    ...Object.fromEntries(SCOPES.flatMap((field) => (content[field] ? [[field, toSortedNames(content[field])]] : []))),
    ...(namespaceSelector && { namespaceSelector }),
    classes: Object.fromEntries(listClassLists(content).map(({ resource, names }) => [resource, toSortedNames(names)])),
    ...(typeof content.expires === "string" && { expires: Date.parse(content.expires) }),
    reason: asString(content.reason),
  };
  return { spec, errors };
}

/** Returns each list of class names in `spec` that is not empty. */
function listClassLists(spec: JsonObject): { resource: ClassResource; path: string[]; names: readonly unknown[] }[] {
  return listDocumentKinds(spec)
    .map((kind) => ({ resource: kind.resource, path: getBlockPath(kind) }))
    .map(({ resource, path }) => ({ resource, path, names: asList(getValueAt(spec, path)) }))
    .filter(({ names }) => names.length > 0);
}

function getScopeErrors(spec: JsonObject): FieldError[] {
  const errors = SCOPES.flatMap((field) => {
    const names = spec[field];
    if (!Array.isArray(names)) return [];
    // Treating an empty list as absent would widen the grant.
    if (names.length === 0)
      return [createFieldError("FieldValueRequired", ["spec", field], "name at least one, or leave the field out")];
    return names.flatMap((name, index) =>
      typeof name === "string" ? validateDnsSubdomain(name, ["spec", field, index]) : [],
    );
  });
  if ([spec.namespaces, spec.tenants, spec.namespaceSelector].some((scope) => scope !== undefined)) return errors;
  return [
    ...errors,
    createFieldError("FieldValueRequired", ["spec", "namespaces"], "set namespaces, tenants or namespaceSelector"),
  ];
}

function getSelectorErrors({ namespaceSelector }: JsonObject): FieldError[] {
  if (!isObject(namespaceSelector)) return [];
  const path = ["spec", "namespaceSelector"];
  const { matchLabels, matchExpressions } = namespaceSelector;
  // An empty selector would match every namespace.
  if (Object.keys(asObject(matchLabels)).length + asList(matchExpressions).length === 0)
    return [
      createFieldError("FieldValueRequired", path, "add at least one label or expression, or leave the field out"),
    ];
  return validateLabelSelector(namespaceSelector, path);
}

function getClassErrors(spec: JsonObject): FieldError[] {
  const lists = listClassLists(spec);
  if (lists.length === 0) {
    return [createFieldError("FieldValueRequired", ["spec"], "name a class to grant, as in priorityClasses: [gold]")];
  }
  return lists.flatMap(({ path, names }) =>
    names.flatMap((name, index) =>
      asString(name).includes("*")
        ? [createFieldError("FieldValueInvalid", ["spec", ...path, index], "must be a name, not a pattern", name)]
        : [],
    ),
  );
}

function getExpiryErrors({ expires }: JsonObject): FieldError[] {
  if (typeof expires !== "string" || z.safeParse(z.iso.datetime({ offset: true }), expires).success) return [];
  const detail = "must be a time with its zone, such as 2027-03-01T00:00:00Z";
  return [createFieldError("FieldValueInvalid", ["spec", "expires"], detail, expires)];
}
