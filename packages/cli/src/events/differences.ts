import { isDeepStrictEqual } from "node:util";
import { asObject, isObject } from "@classgate/policy";
import { formatNames } from "../terminal/print.ts";

const MAX_VALUE_LENGTH = 60;

/** Returns the fields that differ between `previous` and `current`, each with its old and new value. */
export function describeDifferences(previous: unknown, current: unknown): string {
  const parts = [previous, current].map((state) => {
    const { uid: _uid, generation: _generation, rules, ...rest } = asObject(state);
    return { ...asObject(rules), ...rest };
  });
  const isNew = asObject(previous).uid !== asObject(current).uid;
  return formatNames([...(isNew ? ["re-created"] : []), ...listDifferences("", parts[0], parts[1])]);
}

function listDifferences(path: string, before: unknown, after: unknown): string[] {
  if (isDeepStrictEqual(before, after)) return [];
  if ([before, after].every((value) => value === undefined || isObject(value))) {
    // Maps, so that a label called `constructor` is a key like any other.
    const [beforeFields, afterFields] = [before, after].map((value) => new Map(Object.entries(asObject(value)))) as [
      Fields,
      Fields,
    ];
    const inner = [...new Set([...beforeFields.keys(), ...afterFields.keys()])].flatMap((key) =>
      listDifferences(path ? `${path}.${key}` : key, beforeFields.get(key), afterFields.get(key)),
    );
    if (inner.length > 0) return inner;
  }
  if (isStringArray(before) && isStringArray(after)) {
    const listExclusiveNames = (sign: string, names: string[], others: Set<string>): string[] =>
      names.flatMap((name) => (others.has(name) ? [] : [sign + JSON.stringify(name)]));
    const changes = [
      ...listExclusiveNames("+", after, new Set(before)),
      ...listExclusiveNames("-", before, new Set(after)),
    ];
    return [`${path} ${truncateValue(changes.join(" "))}`];
  }
  return [`${path} ${formatValue(before)} -> ${formatValue(after)}`];
}

type Fields = Map<string, unknown>;

function isStringArray(value: unknown): value is string[] {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

function formatValue(value: unknown): string {
  return value === undefined || value === null ? "none" : truncateValue(JSON.stringify(value));
}

function truncateValue(text: string): string {
  return text.length > MAX_VALUE_LENGTH ? `${text.slice(0, MAX_VALUE_LENGTH)}...` : text;
}
