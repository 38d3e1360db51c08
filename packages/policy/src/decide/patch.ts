import { isObject, type JsonObject, type Path } from "../json.ts";

/** Writes `name` at `path`, whose parents may be absent. */
export interface FieldEdit {
  readonly path: Path;
  readonly name: string;
  /** Sibling fields to remove. */
  readonly removedFields?: readonly string[] | undefined;
}

/** One operation of a JSON Patch (RFC 6902). */
export interface PatchOperation {
  readonly op: "add" | "remove";
  readonly path: string;
  readonly value?: unknown;
}

/** Returns the JSON Patch that applies `edits` to `object`. */
export function createPatch(object: unknown, edits: readonly FieldEdit[]): PatchOperation[] {
  const operations: PatchOperation[] = [];
  const createdParents = new Set<string>();
  for (const { path, name, removedFields = [] } of edits) {
    const parentPath = path.slice(0, -1);
    const parent = toJsonPointer(parentPath);
    let siblings = object;
    for (const [index, key] of parentPath.entries()) {
      siblings = (siblings as JsonObject | null | undefined)?.[key];
      if (typeof siblings === "object" && siblings !== null) continue;
      const ancestor = toJsonPointer(parentPath.slice(0, index + 1));
      if (!createdParents.has(ancestor)) operations.push({ op: "add", path: ancestor, value: {} });
      createdParents.add(ancestor);
    }
    for (const field of removedFields) {
      if (isObject(siblings) && field in siblings) operations.push({ op: "remove", path: `${parent}/${field}` });
    }
    operations.push({ op: "add", path: toJsonPointer(path), value: name });
  }
  return operations;
}

function toJsonPointer(path: Path): string {
  return path.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
}
