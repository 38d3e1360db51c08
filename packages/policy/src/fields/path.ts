import type { Path } from "../json.ts";
import { quote } from "../text.ts";

const PLAIN_KEY = /^[A-Za-z_][\w-]{0,127}$/;

/** Returns `path` in Kubernetes' format: `spec.volumes[0].name`, `metadata.labels[example.com/team]`. */
export function formatFieldPath(path: Path): string {
  let field = "";
  for (const key of path) {
    if (typeof key === "number") field += `[${key}]`;
    else if (PLAIN_KEY.test(key)) field += field === "" ? key : `.${key}`;
    else field += `[${quote(key).slice(1, -1)}]`;
  }
  return field;
}

/** Returns the keys of the field path `field`, which locate its line in a file. */
export function splitFieldPath(field: string): Path {
  return Array.from(field.matchAll(/\[(\d+)\]|\[([^\]]*)\]|([^.[]+)/g), ([, index, key, name]) =>
    index === undefined ? (key ?? name ?? "") : Number(index),
  );
}
