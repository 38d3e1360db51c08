// The labels that a Tenant sets on its members' new namespaces. The field has the same path in Capsule's Tenant.
import { createFieldError, type FieldError } from "../fields/error.ts";
import { asObject, getValueAt, isObject, type JsonObject, MALFORMED } from "../json.ts";
import { NAME_LABEL } from "../labels.ts";
import { type Labels, validateLabels } from "../selector.ts";

export const NAMESPACE_LABELS_PATH = ["spec", "namespaceOptions", "additionalMetadata", "labels"];

const MAX_LABELS = 32;

/** Returns the errors in the namespace labels of the Tenant `object`. */
export function validateNamespaceLabels(object: unknown, tenantLabel: string): FieldError[] {
  const path = NAMESPACE_LABELS_PATH;
  const labels = getValueAt(object, path) ?? {};
  if (!isObject(labels) || Object.values(labels).some((value) => typeof value !== "string"))
    return [createFieldError("FieldValueTypeInvalid", path, "must be a map of strings")];
  const keys = Object.keys(labels);
  if (keys.length > MAX_LABELS) return [createFieldError("FieldValueTooMany", path, `at most ${MAX_LABELS} labels`)];
  const reservedKeys = keys.filter(
    (key) => [tenantLabel, NAME_LABEL].includes(key) || key.startsWith("classgate.dev/"),
  );
  return [
    ...validateLabels(labels, path),
    ...reservedKeys.map((key) =>
      createFieldError("FieldValueForbidden", [...path, key], "a Tenant cannot set this label"),
    ),
  ];
}

/** Returns the namespace labels of the Tenant `object`: undefined if it has none, and null if they are invalid. */
export function readNamespaceLabels(object: unknown, tenantLabel: string): Labels | null | undefined {
  if (validateNamespaceLabels(object, tenantLabel).length > 0) return null;
  const labels = asObject(getValueAt(object, NAMESPACE_LABELS_PATH)) as Labels;
  return Object.keys(labels).length > 0 ? labels : undefined;
}

/** Returns the part of a Tenant's `spec` that holds its namespace labels. It is empty if there are none. */
export function pickNamespaceLabels(spec: unknown): JsonObject {
  const labels = getValueAt({ spec }, NAMESPACE_LABELS_PATH);
  if (labels === undefined) return {};
  return { namespaceOptions: { additionalMetadata: { labels: labels === MALFORMED ? false : labels } } };
}

/** Returns the Tenant `object` without its namespace labels. */
export function omitNamespaceLabels(object: unknown, [key, ...rest] = NAMESPACE_LABELS_PATH): unknown {
  if (key === undefined) return undefined;
  return isObject(object) && key in object ? { ...object, [key]: omitNamespaceLabels(object[key], rest) } : object;
}
