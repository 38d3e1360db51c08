import { asObject, asString, type JsonObject } from "../json.ts";
import type { ApiResource } from "../kinds/kind.ts";
import { limits } from "../limits.ts";
import { quote } from "../text.ts";

/** A resource whose objects are stored in the policy store. */
export interface PolicyResource<Name extends string, Entry> extends ApiResource {
  resource: Name;
  /** The API resource, if it differs from `resource`, which is the key in the store. */
  apiResource?: string;
  metadataOnly: boolean;
  /**
   * Returns the part of `object` that policy depends on, so that other edits cause no change. It is idempotent and
   * bounded in size. It omits `apiVersion` and `kind`, which a watch event has and a list item may not.
   */
  getRelevantPart(object: unknown, tenantLabel: string): JsonObject;
  /** Returns the store's entry for the relevant `part`. It never throws: an invalid object's entry has the errors. */
  toEntry(part: JsonObject, tenantLabel: string): Entry;
  /** A shallow type check of a named `value` received from NATS. */
  isEntry(value: JsonObject): boolean;
}

export function omitNullish(fields: JsonObject): JsonObject {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined && value !== null));
}

export function pickKeys(map: unknown, keys: readonly string[]): JsonObject | undefined {
  const ownKeys = keys.filter((key) => Object.hasOwn(asObject(map), key));
  const picked = omitNullish(Object.fromEntries(ownKeys.map((key) => [key, asObject(map)[key]])));
  return Object.keys(picked).length > 0 ? picked : undefined;
}

export function getJsonByteLength(value: unknown): number {
  return Buffer.byteLength(JSON.stringify(value) ?? "");
}

/** Returns the reason why an object is deny-all, if `value` exceeds `maxBytes`. `metadata.closed` stores that reason. */
export function getSizeLimitError(
  kind: string,
  metadata: unknown,
  description: string,
  value: unknown,
  maxBytes: number,
): string | undefined {
  const { name, closed } = asObject(metadata);
  if (typeof closed === "string") return closed;
  if (getJsonByteLength(value) <= maxBytes) return undefined;
  return `${kind} ${quote(asString(name))} has more than ${maxBytes / 1024} KiB of ${description}`;
}

export function getLabelLimitError(kind: string, metadata: unknown): string | undefined {
  return getSizeLimitError(kind, metadata, "labels", asObject(metadata).labels, limits.labelBytes);
}

/** The identity of an object with a spec, at one generation. */
export interface ObjectIdentity {
  name: string;
  uid: string;
  generation: number;
}

export function getIdentity({ metadata }: JsonObject): ObjectIdentity {
  const { name, uid, generation } = asObject(metadata);
  return {
    name: asString(name),
    uid: asString(uid),
    generation: Number.isFinite(generation) ? (generation as number) : 0,
  };
}

export const MAX_PROBLEMS = 10;
