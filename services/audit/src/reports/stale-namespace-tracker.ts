import { getNextGrantExpiry, namespaces, type PolicyStore, type Resource } from "@classgate/policy";
import { getNamespaceFingerprint, UNRESTRICTED_FINGERPRINT } from "@classgate/scanner";

/** Tracks the namespaces whose effective rules have changed since the last call of `takeStale`. */
export class StaleNamespaceTracker {
  readonly #fingerprints = new Map<string, string>();
  readonly #changedNamespaces = new Set<string>();
  /** Until this time, only the changed namespaces can be stale. */
  #validUntil = Number.NEGATIVE_INFINITY;

  /** Must be called with each change that the policy source emits. */
  recordChange(policy: PolicyStore, now: number, resource?: Resource, name?: string): void {
    if (resource !== namespaces.resource || name === undefined) {
      this.#validUntil = Number.NEGATIVE_INFINITY;
      return;
    }
    const entry = policy.getNamespace(name);
    // A new namespace has no objects that predate its rules, so it needs no scan until they change.
    if (entry && !this.#fingerprints.has(name))
      this.#fingerprints.set(name, getNamespaceFingerprint(policy, entry, now));
    else this.#changedNamespaces.add(name);
  }

  /** Returns the stale namespaces, including deleted ones, and marks them as current. */
  takeStale(policy: PolicyStore, now: number): Set<string> {
    const shouldCheckAll = now >= this.#validUntil;
    const candidates = shouldCheckAll
      ? [...this.#fingerprints.keys(), ...policy.listNamespaces().map(({ name }) => name)]
      : this.#changedNamespaces;
    const stale = new Set<string>();
    for (const name of new Set(candidates)) {
      const entry = policy.getNamespace(name);
      const fingerprint = entry && getNamespaceFingerprint(policy, entry, now);
      if ((fingerprint ?? UNRESTRICTED_FINGERPRINT) !== (this.#fingerprints.get(name) ?? UNRESTRICTED_FINGERPRINT))
        stale.add(name);
      if (fingerprint === undefined) this.#fingerprints.delete(name);
      else this.#fingerprints.set(name, fingerprint);
    }
    this.#changedNamespaces.clear();
    this.#validUntil = getNextGrantExpiry(policy, now);
    return stale;
  }

  /** Returns the subset of `names` (by default, all namespaces) in which a rule can be violated. */
  filterRestricted(names: Iterable<string> = this.#fingerprints.keys()): Set<string> {
    return new Set(
      [...names].filter(
        (name) => (this.#fingerprints.get(name) ?? UNRESTRICTED_FINGERPRINT) !== UNRESTRICTED_FINGERPRINT,
      ),
    );
  }
}
