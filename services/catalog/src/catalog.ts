import { Latch, sleep } from "@classgate/async";
import { type ClassResource, isClassResource } from "@classgate/policy";
import { onGrantExpiry, type PolicySource } from "@classgate/policy-source";
import { LRUCache } from "lru-cache";
import type { User } from "./auth/user.ts";
import { getMembershipSignature, listMemberships, type Membership } from "./memberships.ts";
import type { ClassFilter } from "./selectors.ts";
import { buildView, type CatalogView, getViewDigest, toResourceVersion } from "./view.ts";

export interface CatalogQuery {
  readonly user: User;
  readonly resource: ClassResource;
  readonly filter: ClassFilter;
}

/** Counted in rows, which are mostly shared between views. */
const HISTORY_SIZE = 200_000;
const VIEW_SIZE = 20;
const HISTORY_TTL_MS = 5 * 60_000;
/** A watch re-evaluates the policy at most this often, however fast it changes. */
const MIN_WATCH_INTERVAL_MS = 100;

/** Computes, caches and watches each caller's view of the policy. */
export class Catalog {
  readonly #source: Pick<PolicySource, "policy" | "onChange">;
  readonly #history = new LRUCache<string, CatalogView>({
    ttl: HISTORY_TTL_MS,
    maxSize: HISTORY_SIZE,
    sizeCalculation: (view) => VIEW_SIZE + view.size,
  });

  constructor(source: Pick<PolicySource, "policy" | "onChange">) {
    this.#source = source;
  }

  getView(query: CatalogQuery, memberships = this.#listMemberships(query)): CatalogView {
    const view = buildView(memberships, query.filter);
    this.#history.set(getHistoryKey(query, toResourceVersion(getViewDigest(view))), view);
    return view;
  }

  /** Returns the view at resource version `version`, if it is current or this replica recently served it to this user. */
  getViewAtVersion(query: CatalogQuery, version: string): CatalogView | undefined {
    this.getView(query);
    return this.#history.get(getHistoryKey(query, version));
  }

  /** Yields the current view, then another whenever it may have changed. A slow reader skips views, and blocks no other. */
  async *watchViews(query: CatalogQuery, signal: AbortSignal): AsyncGenerator<CatalogView> {
    const changed = new Latch();
    const unsubscribers = [
      this.#source.onChange((resource) => {
        if (resource === undefined || resource === query.resource || !isClassResource(resource)) changed.open();
      }),
      onGrantExpiry(this.#source, () => changed.open()),
    ];
    try {
      for (let previousSignature: string | undefined; !signal.aborted; await changed.wait(signal)) {
        const memberships = this.#listMemberships(query);
        const signature = getMembershipSignature(memberships);
        if (signature !== previousSignature) yield this.getView(query, memberships);
        previousSignature = signature;
        await sleep(MIN_WATCH_INTERVAL_MS, signal);
      }
    } finally {
      for (const unsubscribe of unsubscribers) unsubscribe();
    }
  }

  #listMemberships({ user, resource }: CatalogQuery): Membership[] {
    const { policy } = this.#source;
    // A definition can change or be deleted during a watch.
    const kind = policy.findClassKind(resource);
    return kind ? listMemberships(policy, user, kind, Date.now()) : [];
  }
}

function getHistoryKey({ user, resource }: CatalogQuery, version: string): string {
  return `${resource}/${version}/${user.username}`;
}
