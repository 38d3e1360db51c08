// Whether a default replaces the name that a new object has. The routes' CEL is tabulated from this function.
import type { ClassKind } from "../kinds/kind.ts";

/**
 * Who wrote a field, according to `metadata.managedFields`. It is `untracked` if that list is empty, which a client
 * can arrange, and `unowned` if Kubernetes or a webhook wrote it. The others are the operation of its field manager.
 */
export const FIELD_OWNERSHIPS = ["untracked", "unowned", "Apply", "Update"] as const;
export type FieldOwnership = (typeof FIELD_OWNERSHIPS)[number];

/** `unclear` is a cluster default that a server-side apply either wrote, or left empty for Kubernetes to fill in. */
export type DefaultAction = "replace" | "unclear" | "keep";

export interface NameOrigin {
  readonly isClusterDefault: boolean;
  readonly ownership: FieldOwnership;
  /** The `replaceClusterDefault` of the block that sets the default. */
  readonly replacesTyped: boolean;
}

/** Returns what a default of `kind` does to a different name with the given origin. */
export function getDefaultAction(
  kind: ClassKind,
  { isClusterDefault, ownership, replacesTyped }: NameOrigin,
): DefaultAction {
  if (kind.replacesUnowned) return ownership === "unowned" ? "replace" : "keep";
  if (!isClusterDefault) return "keep";
  if (replacesTyped || ownership === "untracked" || ownership === "unowned") return "replace";
  // Only an apply shows whether the author wrote a value that the schema also fills in.
  if (kind.isDefaultedBySchema && ownership === "Update") return "replace";
  return ownership === "Apply" && kind.injectionOrder ? "unclear" : "keep";
}
