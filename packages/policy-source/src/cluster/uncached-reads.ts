import { getErrorMessage, type RateLimiter, RequestCoalescer, sleep, withTimeout } from "@classgate/async";
import type { Lookup } from "@classgate/bus";
import { classGrants, classPolicies, namespaces, tenants } from "@classgate/policy";
import type { PolicyInformer } from "./policy-informer.ts";

export type UncachedReadResult = "ok" | "failed" | "refused";

export interface UncachedReadOptions<D> {
  readonly cluster: PolicyInformer<D>;
  readonly limit: RateLimiter;
  readonly signal: AbortSignal;
  count(result: UncachedReadResult): void;
}

/** Whatever the request rate, one object or list is read at most 25 times a second. */
const MIN_READ_DELAY_MS = 40;
/** A large list is read less often: 4 MiB a second at most, and still twice a second. */
const BYTES_PER_MS = 4 * 1024;
const MAX_LIST_DELAY_MS = 500;
/** Later reads of the same key queue behind this one, so it must not hang. */
const READ_TIMEOUT_MS = 5000;

/** Returns a function that refreshes every object that a lookup names, by reads that start after the call. */
export function createUncachedReader<D>(options: UncachedReadOptions<D>): (lookup: Lookup) => Promise<void> {
  const { cluster, limit, signal, count } = options;
  const coalescer = new RequestCoalescer<void>(MIN_READ_DELAY_MS);
  const lastLists = new Map<string, { startedAt: number; done: Promise<number> }>();
  const nextListAt = new Map<string, number>();

  const refresh = async (resource: string, name?: string): Promise<void> => {
    const reflector = cluster.reflectors.get(resource);
    // A label can be empty, but no object has that name. A kind in an outage is deny-all, whatever its objects.
    if (!reflector || name === "" || cluster.outages.has(resource)) return;
    await coalescer.read(`${resource}/${name ?? ""}`, async () => {
      const delayMs = name ? 0 : (nextListAt.get(resource) ?? 0) - performance.now();
      if (delayMs > 0) await sleep(delayMs, signal);
      let result: UncachedReadResult = "refused";
      try {
        await limit.acquire();
        result = "failed";
        const startedAt = performance.now();
        const done = reflector.refresh(name, signal);
        if (!name) lastLists.set(resource, { startedAt, done });
        const bytes = await withTimeout(done, READ_TIMEOUT_MS, "API server request");
        if (!name) nextListAt.set(resource, performance.now() + Math.min(MAX_LIST_DELAY_MS, bytes / BYTES_PER_MS));
        result = "ok";
      } catch (cause) {
        throw new Error(`Classgate could not read ${resource}: ${getErrorMessage(cause)}`, { cause });
      } finally {
        count(result);
      }
    });
  };

  const refreshNamespace = async (name: string): Promise<void> => {
    await refresh(namespaces.resource, name);
    const tenant = cluster.reflectors.get(namespaces.resource)?.items.get(name)?.usage?.tenant;
    if (tenant !== undefined) await refresh(tenants.resource, tenant);
  };

  /** A list whose caller timed out is reused by the next, so that retries do not accumulate on a slow API server. */
  const ensureListedSince = async (resource: string, since: number): Promise<void> => {
    if ((cluster.reflectors.get(resource)?.listedAt ?? 0) > since) return;
    const last = lastLists.get(resource);
    if (last && last.startedAt > since) await last.done.catch(() => refresh(resource));
    else await refresh(resource);
  };

  return async ({ namespace, tenant, lists = [], withinMs = 0 }) => {
    const since = performance.now() - withinMs;
    // Any policy may select a namespace, and any grant may name it.
    const implied = namespace === undefined ? [] : [classPolicies.resource, classGrants.resource];
    await Promise.all([
      namespace !== undefined && refreshNamespace(namespace),
      tenant !== undefined && refresh(tenants.resource, tenant),
      ...Array.from(new Set([...lists, ...implied]), (resource) => ensureListedSince(resource, since)),
    ]);
  };
}
