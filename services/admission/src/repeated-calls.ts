// The API server calls the webhook once for each entry that matches a request, and gives each call its own UID.
import { type AdmissionResult, asObject, computeDigest } from "@classgate/policy";
import { LRUCache } from "lru-cache";
import type { WriteRequest } from "./review.ts";

const MAX_CACHED_KEYS = 10_000;
const UPDATE_WINDOW_MS = 1000;
/** A key is cached and becomes part of an event ID, so any other value of `metadata.uid` is hashed. */
const UUID = /^[\da-f-]{36}$/;

/**
 * Returns a key that is equal for the calls of one API request that have the same findings. It is undefined for the
 * mutation of a new object, which has no UID yet, and whose first call changes what the next one sees.
 */
export function getRequestKey(
  request: WriteRequest,
  { findings }: AdmissionResult,
  now = Date.now(),
): string | undefined {
  const { uid } = asObject(request.object.metadata);
  if (uid === undefined) return undefined;
  // Most calls allow a create, which its UID identifies without the cost of a hash.
  const isAllowedCreate = request.operation === "CREATE" && findings.every(({ outcome }) => outcome === "allowed");
  if (isAllowedCreate && typeof uid === "string" && UUID.test(uid)) return uid;
  // An update has no ID of its own. The same user's equal updates within one second count as one.
  const { resourceVersion } = asObject(asObject(request.oldObject).metadata);
  const update = request.operation === "UPDATE" && [
    resourceVersion,
    request.userInfo.username,
    Math.floor(now / UPDATE_WINDOW_MS),
  ];
  return computeDigest([uid, update, findings]);
}

/** Returns a function that returns the key of a request on its first call, and undefined on a repeated one. */
export function createFirstCallFilter(): (
  request: WriteRequest,
  result: AdmissionResult,
  now?: number,
) => { key: string | undefined } | undefined {
  const firstCallTimes = new LRUCache<string, number>({ max: MAX_CACHED_KEYS });
  return (request, result, now = Date.now()) => {
    const key = getRequestKey(request, result, now);
    if (key === undefined) return { key };
    if (firstCallTimes.has(key)) return undefined;
    // The calls of one update can fall on both sides of the start of a second.
    const since = now - UPDATE_WINDOW_MS;
    const previousKey = request.operation === "UPDATE" && getRequestKey(request, result, since);
    if (previousKey && (firstCallTimes.get(previousKey) ?? since) > since) return undefined;
    firstCallTimes.set(key, now);
    return { key };
  };
}
