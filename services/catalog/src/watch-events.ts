import { type CatalogRow, type CatalogView, getViewDigest, toResourceVersion } from "./view.ts";

export interface RowEvent {
  readonly type: "ADDED" | "MODIFIED" | "DELETED";
  readonly row: CatalogRow;
  /** The version of the client's list once it has applied this event, from which it can watch again. */
  readonly version: string;
}

/** Returns the watch events that transform `before` into `after`. */
export function diffViews(before: CatalogView, after: CatalogView): RowEvent[] {
  const events: RowEvent[] = [];
  let digest = getViewDigest(before);
  const addEvent = (type: RowEvent["type"], row: CatalogRow, replaced?: CatalogRow): void => {
    digest ^= row.digest ^ (replaced?.digest ?? 0n);
    events.push({ type, row, version: toResourceVersion(digest) });
  };
  for (const [name, row] of before) if (!after.has(name)) addEvent("DELETED", row);
  for (const [name, row] of after) {
    const previous = before.get(name);
    if (previous?.digest !== row.digest) addEvent(previous ? "MODIFIED" : "ADDED", row, previous);
  }
  return events;
}
