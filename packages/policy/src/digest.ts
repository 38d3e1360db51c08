import { hash } from "node:crypto";

/** Returns the first `length` characters of the SHA-256 hash of `text`. */
export function hashText(text: string, length: number, encoding: "hex" | "base64url" = "hex"): string {
  return hash("sha256", text, encoding).slice(0, length);
}

/** Returns a digest of the JSON form of `value`, in 22 characters of base64url. */
export function computeDigest(value: unknown): string {
  return hashText(JSON.stringify(value), 22, "base64url");
}

/** Returns a digest of the JSON form of `value`, in 24 hex digits. Stored annotations and Event names contain it. */
export function computeHexDigest(value: unknown): string {
  return hashText(JSON.stringify(value), 24);
}

const digests = new WeakMap<object, string>();

/** Returns `computeDigest(value)`, which is cached. `value` must be immutable. */
export function getCachedDigest(value: object): string {
  return digests.getOrInsertComputed(value, computeDigest);
}
