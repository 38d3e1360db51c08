import { isDeepStrictEqual } from "node:util";

/**
 * The latest known value of each object, fed by lists, reads by name and a watch in any interleaving. Each input carries
 * a resource version, and never overwrites a value or a deletion from a later version.
 */
export class OrderedStore<T> {
  readonly items = new Map<string, T>();
  readonly #onChange: (key: string, value: T | undefined, previous: T | undefined) => void;
  /** Every key is known at least up to this version. */
  #floorVersion = 0n;
  /** Keys that were read at a version above the floor, roughly oldest first. */
  readonly #versionsAhead = new Map<string, bigint>();
  #newestVersion = 0n;

  constructor(onChange: (key: string, value: T | undefined, previous: T | undefined) => void) {
    this.#onChange = onChange;
  }

  /** The highest version seen. A read that starts now and returns a lower one shows that etcd was restored. */
  get newestVersion(): bigint {
    return this.#newestVersion;
  }

  /** The number of keys that were read ahead of the watch. */
  get aheadCount(): number {
    return this.#versionsAhead.size;
  }

  /** Clears all versions, but no values, so that the next list replaces them whatever its version. */
  resetVersions(): void {
    this.#floorVersion = this.#newestVersion = 0n;
    this.#versionsAhead.clear();
  }

  /** Applies the next watch event, which also implies that no other key changed since the previous event. */
  applyWatchEvent(version: bigint, key: string, value: T | undefined): void {
    this.#apply(version, key, value);
    this.#raiseFloor(version);
  }

  /** Applies the `value` of `key` from a read by name or from one page of a list. */
  applyRead(version: bigint, key: string, value: T | undefined): void {
    if (!this.#apply(version, key, value) || version === this.#floorVersion) return;
    this.#versionsAhead.delete(key);
    this.#versionsAhead.set(key, version);
  }

  /** Completes a list whose objects were each passed to `applyRead`, and deletes every key not in `keys`. */
  completeList(version: bigint, keys: ReadonlySet<string>): void {
    for (const key of this.items.keys()) if (!keys.has(key)) this.#apply(version, key, undefined);
    for (const [key, readVersion] of this.#versionsAhead) if (readVersion <= version) this.#versionsAhead.delete(key);
    this.#raiseFloor(version);
  }

  #apply(version: bigint, key: string, value: T | undefined): boolean {
    if (version < this.#floorVersion || version < (this.#versionsAhead.get(key) ?? 0n)) return false;
    if (version > this.#newestVersion) this.#newestVersion = version;
    const previous = this.items.get(key);
    if (isDeepStrictEqual(previous, value)) return true;
    if (value === undefined) this.items.delete(key);
    else this.items.set(key, value);
    this.#onChange(key, value, previous);
    return true;
  }

  #raiseFloor(version: bigint): void {
    if (version > this.#floorVersion) this.#floorVersion = version;
    if (version > this.#newestVersion) this.#newestVersion = version;
    for (const [key, readVersion] of this.#versionsAhead) {
      if (readVersion > version) break;
      this.#versionsAhead.delete(key);
    }
  }
}
