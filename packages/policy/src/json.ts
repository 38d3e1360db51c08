export type JsonObject = Readonly<Record<string, unknown>>;
export type Path = readonly (string | number)[];

/** In a path pattern: every item of a list. */
export const EACH_ITEM = "[*]";
/** In a path pattern: every value of a map. */
export const EACH_VALUE = "{*}";

/** A sentinel for a value that is unreachable because a parent has the wrong type. */
export const MALFORMED: unique symbol = Symbol("malformed");

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asList(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function asString(value: unknown): string {
  return typeof value === "string" ? value : "";
}

/** Returns the string entries of `value`, a map such as `metadata.labels`. */
export function asStringMap(value: unknown): Record<string, string> {
  const entries = Object.entries(asObject(value));
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => typeof entry[1] === "string"));
}

/** Returns the value at `path`: undefined if it is absent or null, MALFORMED if a parent is not an object. */
export function getValueAt(root: unknown, path: readonly string[]): unknown {
  let value = root;
  for (const key of path) {
    if (value === undefined || value === null) return undefined;
    if (!isObject(value)) return MALFORMED;
    value = value[key];
  }
  return value ?? undefined;
}

/** Returns the value at `path`, which may have list indexes, or undefined. Unlike `getValueAt`, it checks no type. */
export function getDescendant(root: unknown, path: Path): unknown {
  return path.reduce((parent, key) => (parent as JsonObject | null | undefined)?.[key], root);
}

/** Calls `visit` for each value at `pattern`, as `getValueAt` reads it. `visit` must not retain the path. */
export function visitValuesAt(
  root: unknown,
  pattern: readonly string[],
  visit: (value: unknown, path: Path) => void,
): void {
  visitChildren(root, pattern, [], visit);
}

function visitChildren(
  value: unknown,
  pattern: readonly string[],
  path: (string | number)[],
  visit: (value: unknown, path: Path) => void,
): void {
  if (value === undefined || value === null) return;
  const step = pattern[path.length];
  if (step === undefined) visit(value, path);
  else if (step === EACH_ITEM ? !Array.isArray(value) : !isObject(value)) visit(MALFORMED, path);
  else {
    const keys = step === EACH_ITEM ? (value as unknown[]).keys() : step === EACH_VALUE ? Object.keys(value) : [step];
    for (const key of keys) {
      path.push(key);
      visitChildren((value as JsonObject)[key], pattern, path, visit);
      path.pop();
    }
  }
}

/** True if `root` contains more than `limit` values. It terminates on the cycles that YAML aliases can create. */
export function hasMoreValuesThan(root: unknown, limit: number): boolean {
  const values = [root];
  for (const value of values) {
    if (typeof value !== "object" || value === null) continue;
    for (const child of Object.values(value)) if (values.push(child) > limit) return true;
  }
  return false;
}
