// What a caller sees of one kind: the existing classes that admission allows in any of their namespaces.
import { hash } from "node:crypto";
import { asObject, type ClassEntry, type JsonObject } from "@classgate/policy";
import { createAnnotator } from "./annotations.ts";
import type { Membership } from "./memberships.ts";
import type { ClassFilter } from "./selectors.ts";

export interface CatalogRow {
  readonly entry: ClassEntry;
  /** The class with the catalog's annotations, and without `apiVersion` and `kind`. */
  readonly object: JsonObject;
  readonly digest: bigint;
}

/** Rows by name, in order. */
export type CatalogView = ReadonlyMap<string, CatalogRow>;

export function buildView(memberships: readonly Membership[], filter: ClassFilter): CatalogView {
  const getAnnotations = createAnnotator(memberships);
  const view = new Map<string, CatalogRow>();
  for (const entry of memberships[0]?.general.classes.list() ?? []) {
    const extraAnnotations = filter(entry) && getAnnotations(entry);
    if (extraAnnotations) view.set(entry.name, getRow(entry, extraAnnotations));
  }
  return view;
}

/** Most rows are the same for every caller. */
const plainRows = new WeakMap<ClassEntry, CatalogRow>();

function getRow(entry: ClassEntry, extraAnnotations: Record<string, string>): CatalogRow {
  if (Object.keys(extraAnnotations).length > 0) {
    const metadata = asObject(entry.object.metadata);
    const annotations = { ...asObject(metadata.annotations), ...extraAnnotations };
    return createRow(entry, { ...entry.object, metadata: { ...metadata, annotations } });
  }
  return plainRows.getOrInsertComputed(entry, () => createRow(entry, entry.object));
}

function createRow(entry: ClassEntry, object: JsonObject): CatalogRow {
  const bytes = hash("sha256", JSON.stringify(object), "buffer");
  return { entry, object, digest: bytes.readBigUInt64BE() >> 2n };
}

/**
 * A resource version is a digest of the rows, since a caller's list also changes with their Tenants. So every replica
 * computes the same one, and it can be updated a row at a time.
 */
export function getViewDigest(view: CatalogView): bigint {
  let digest = 0n;
  for (const row of view.values()) digest ^= row.digest;
  return digest;
}

/** Never "0", which means "any version" to Kubernetes' clients. */
export function toResourceVersion(digest: bigint): string {
  return String(digest + 1n);
}
