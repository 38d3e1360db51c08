// Reads from an untrusted object which classes it names, and who wrote them there.

import { type ClassList, isClusterDefault } from "../class-list.ts";
import { formatFieldPath } from "../fields/path.ts";
import type { GroupResource } from "../governed.ts";
import { asList, asObject, asString, getValueAt, isObject, MALFORMED, visitValuesAt } from "../json.ts";
import { pods } from "../kinds/api-resources.ts";
import {
  type ClassField,
  type ClassKind,
  type DefaultExclusion,
  type FieldCondition,
  toManagedPath,
} from "../kinds/kind.ts";
import { readLastApplied } from "../last-applied.ts";
import { type FieldOwnership, getDefaultAction } from "./default-action.ts";

export interface FieldReference {
  field: string;
  /** Null if no class is named, and MALFORMED if the value is not a string. */
  name: string | null | typeof MALFORMED;
}

const SPEC = ["spec"];
const MANAGED_FIELDS = ["metadata", "managedFields"];

/** Returns each class that `classFields` name in `object`. */
export function readClassFields(classFields: readonly ClassField[], object: unknown): FieldReference[] {
  if (!isObject(object)) return classFields.slice(0, 1).map(({ field }) => ({ field, name: MALFORMED }));
  const references: FieldReference[] = [];
  for (const classField of classFields) {
    if (classField.when) addConditionalReferences(references, classField, classField.when, object);
    else if (classField.repeats)
      visitValuesAt(object, classField.path, (value, path) =>
        addReference(references, classField, formatFieldPath(path), value),
      );
    else addReference(references, classField, classField.field, getValueAt(object, classField.path));
  }
  return references;
}

function addConditionalReferences(
  references: FieldReference[],
  classField: ClassField,
  when: FieldCondition,
  object: unknown,
): void {
  const { path } = classField;
  visitValuesAt(object, path.slice(0, -1), (parent, parentPath) => {
    const key = path.slice(-1);
    if (!isObject(parent) || meetsCondition(when, parent))
      addReference(references, classField, formatFieldPath([...parentPath, ...key]), getValueAt(parent, key));
  });
}

function addReference(references: FieldReference[], classField: ClassField, field: string, value: unknown): void {
  if (value === undefined || (value === "" && !classField.emptyIsName)) return;
  references.push({ field, name: typeof value === "string" ? value : MALFORMED });
}

/** Returns the names of `kind` in `object`, or one null name if it has none. Empty if `kind` does not apply. */
export function getFieldReferences(kind: ClassKind, object: unknown): FieldReference[] {
  const references = readClassFields(kind.classFields, object);
  if (references.length === 0 && isEnabled(kind, object)) {
    const [{ repeats, field }] = kind.classFields;
    references.push({ field: repeats ? "spec" : field, name: null });
  }
  return references;
}

export function isEnabled({ enabledBy }: ClassKind, object: unknown): boolean {
  return enabledBy?.some((condition) => meetsCondition(condition, object)) ?? true;
}

export function meetsCondition({ path, equals, orEmpty, nonEmpty }: DefaultExclusion, object: unknown): boolean {
  const value = getValueAt(object, path);
  if (orEmpty && (value === undefined || value === "")) return true;
  if (equals !== undefined) return value === equals;
  return value !== undefined && value !== MALFORMED && !(nonEmpty && value === "");
}

/** Returns who wrote the field at `path` of `object`. A server-side apply also owns a field that it sent with no value. */
export function getOwnership(path: readonly string[], object: unknown): FieldOwnership {
  const managers = asList(getValueAt(object, MANAGED_FIELDS));
  const managedPath = toManagedPath(path);
  const operations = managers.flatMap((manager) =>
    isObject(getValueAt(manager, managedPath)) ? [asObject(manager).operation] : [],
  );
  if (operations.length === 0) return managers.length > 0 ? "unowned" : "untracked";
  return operations.includes("Apply") ? "Apply" : "Update";
}

/** Returns who wrote the defaulted field of `kind`. If its schema has a default, a client-side apply counts as `Apply`. */
export function getNameOwnership(
  { classFields: [{ path }], isDefaultedBySchema }: ClassKind,
  object: unknown,
): FieldOwnership {
  const ownership = getOwnership(path, object);
  const isApplied = isDefaultedBySchema && ownership === "Update" && Boolean(getValueAt(readLastApplied(object), path));
  return isApplied ? "Apply" : ownership;
}

export function isUnowned(path: readonly string[], object: unknown): boolean {
  return getOwnership(path, object) === "unowned";
}

/** True if the name that `object` has for `kind` is neither the client's choice nor in effect. */
export function isIgnored(kind: ClassKind, object: unknown): boolean {
  return (
    kind.ignoresUnownedUntilEnabled === true && !isEnabled(kind, object) && isUnowned(kind.classFields[0].path, object)
  );
}

/** Returns the service account of `object`, or undefined if it is not a pod. */
export function getServiceAccount({ group, resource }: GroupResource, object: unknown): string | undefined {
  if (resource !== pods.resource || group !== pods.group) return undefined;
  const { serviceAccountName, serviceAccount } = asObject(getValueAt(object, SPEC));
  return asString(serviceAccountName) || asString(serviceAccount) || "default";
}

/** True if `name` is a cluster default that the client did not write. */
export function isInjected(
  kind: ClassKind,
  classes: ClassList,
  object: unknown,
  { field, name }: FieldReference,
): boolean {
  if (typeof name !== "string" || field !== kind.classFields[0].field) return false;
  const origin = {
    isClusterDefault: isClusterDefault({ kind, classes }, name),
    ownership: getNameOwnership(kind, object),
  };
  return getDefaultAction(kind, { ...origin, replacesTyped: false }) === "replace";
}
