// Client-side `kubectl apply` removes nulls from a manifest before it sends it. They survive only in its annotation.

import { type FieldError, isNullError } from "./fields/error.ts";
import { splitFieldPath } from "./fields/path.ts";
import { asObject, asString, getDescendant, getValueAt, type JsonObject } from "./json.ts";

export const LAST_APPLIED_PATH = ["metadata", "annotations", "kubectl.kubernetes.io/last-applied-configuration"];

/**
 * Returns the errors that `parse` reports for nulls in the manifest that this request applies, at the fields that
 * `object` omits. Returns none if `oldObject` has the same annotation, since the request is then not a new apply.
 */
export function getPrunedNullErrors(
  object: unknown,
  oldObject: unknown,
  parse: (manifest: unknown) => { errors: readonly FieldError[] },
): FieldError[] {
  const annotation = asString(getValueAt(object, LAST_APPLIED_PATH));
  if (!annotation.includes("null") || annotation === getValueAt(oldObject, LAST_APPLIED_PATH)) return [];
  const manifest = readLastApplied(object);
  const isAbsent = ({ field }: FieldError): boolean => getDescendant(object, splitFieldPath(field)) === undefined;
  return parse({ spec: manifest.spec }).errors.filter((error) => isNullError(error) && isAbsent(error));
}

/** Returns the manifest that client-side `kubectl apply` recorded in `object`, or an empty object. */
export function readLastApplied(object: unknown): JsonObject {
  try {
    return asObject(JSON.parse(asString(getValueAt(object, LAST_APPLIED_PATH)) || "{}"));
  } catch {
    return {};
  }
}
