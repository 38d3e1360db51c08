import { hash } from "node:crypto";
import { getErrorMessage, RateLimiter } from "@classgate/async";
import { LRUCache } from "lru-cache";
import { StatusError } from "../status.ts";
import type { User } from "./user.ts";

export interface TokenOptions {
  /** Returns the user of `token` according to the API server, or undefined if it is invalid. */
  review(token: string): Promise<User | undefined>;
  /** How long an accepted token is cached. The default equals the TTL of the API server's own token cache. */
  readonly ttlMs?: number;
}

/** Counted in characters of names, since a user can be in thousands of groups. */
const CACHE_SIZE = 4_000_000;
const ENTRY_SIZE = 400;
const MAX_REJECTED_TOKENS = 5000;
const NEW_TOKENS_PER_SECOND = 200;
const MAX_QUEUE_DELAY_MS = 1000;

/**
 * Returns a function that resolves a token to its user. Only a token's hash is stored. Tokens that were never accepted
 * have their own cache and a rate limit, so that a burst of them neither overloads the API server nor blocks known callers.
 */
export function createTokenAuthenticator(options: TokenOptions): (token: string) => Promise<User | undefined> {
  const { review, ttlMs = 10_000 } = options;
  const accepted = new LRUCache<string, User>({
    ttl: ttlMs,
    noDeleteOnStaleGet: true,
    maxSize: CACHE_SIZE,
    sizeCalculation: (user) => ENTRY_SIZE + JSON.stringify(user).length,
  });
  const rejected = new LRUCache<string, true>({ ttl: ttlMs / 5, max: MAX_REJECTED_TOKENS });
  const inFlight = new Map<string, Promise<User | undefined>>();
  const rateLimiter = new RateLimiter(NEW_TOKENS_PER_SECOND, MAX_QUEUE_DELAY_MS);

  const reviewToken = async (key: string, token: string): Promise<User | undefined> => {
    if (!accepted.peek(key, { allowStale: true })) {
      await rateLimiter.acquire().catch(() => {
        throw new StatusError(429, "too many new tokens are waiting to be checked");
      });
    }
    const user = await review(token).catch((err) => {
      throw new StatusError(503, `the API server could not check the token: ${getErrorMessage(err)}`);
    });
    // With no user, this removes the entry.
    accepted.set(key, user);
    if (!user) rejected.set(key, true);
    return user;
  };

  return async (token) => {
    const key = hash("sha256", token, "base64");
    const cachedUser = accepted.get(key);
    if (cachedUser || rejected.has(key)) return cachedUser;
    return inFlight.getOrInsertComputed(key, () => reviewToken(key, token).finally(() => inFlight.delete(key)));
  };
}
