import { asObject, type ClassKind, EACH_ITEM, type JsonObject } from "@classgate/policy";

/** Returns a copy of `object` with `name` in the kind's first class field. */
export function withClass(object: JsonObject, { classFields }: ClassKind, name: string): JsonObject {
  return setPath(object, classFields[0].path, name);
}

/** Returns a copy of `object` with `value` at `path`. A missing list on the path gets one item. */
export function setPath(object: JsonObject, path: readonly string[], value: unknown): JsonObject {
  const copyWithValue = (parent: unknown, [key, ...rest]: readonly string[]): unknown => {
    if (key === undefined) return value;
    if (key === EACH_ITEM) return (Array.isArray(parent) ? parent : [{}]).map((item) => copyWithValue(item, rest));
    return { ...asObject(parent), [key]: copyWithValue(asObject(parent)[key], rest) };
  };
  return copyWithValue(object, path) as JsonObject;
}
