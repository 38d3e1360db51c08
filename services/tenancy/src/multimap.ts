const EMPTY_SET: ReadonlySet<string> = new Set();

/** Sets of names by key. A key with no names is removed. */
export class SetMultimap {
  readonly #sets = new Map<string, Set<string>>();

  get(key: string): ReadonlySet<string> {
    return this.#sets.get(key) ?? EMPTY_SET;
  }

  keys(): Iterable<string> {
    return this.#sets.keys();
  }

  add(key: string, name: string): void {
    this.#sets.getOrInsertComputed(key, () => new Set()).add(name);
  }

  delete(key: string, name: string): void {
    const names = this.#sets.get(key);
    if (names?.delete(name) && names.size === 0) this.#sets.delete(key);
  }
}
