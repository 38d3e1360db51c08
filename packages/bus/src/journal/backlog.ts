import { type Change, getEntryKey, MIB, type SizeLimits } from "./format.ts";

const MAX_BATCH_BYTES = 2 * MIB;

export interface PendingChange {
  readonly change: Change;
  /** When the watcher observed the change. */
  readonly observedAt: number;
}

export interface EncodedChange {
  readonly change: Change;
  readonly event: string;
  readonly bytes: number;
}

/**
 * A writer's unpublished changes, and the size of its published entries. An entry that would exceed a limit is deferred
 * until it fits, and does not block others. So the stream never fills, and deletions that free space are published.
 */
export class Backlog {
  /** The total size of the published entries' messages. */
  bytes = 0;
  readonly #limits: SizeLimits;
  readonly #encode: (pending: PendingChange) => string;
  /** Oldest first. A key that changes again keeps its position. */
  readonly #queue = new Map<string, PendingChange>();
  readonly #deferred = new Map<string, PendingChange & { bytes: number }>();
  readonly #sizes = new Map<string, number>();
  #takenCount = 0;
  #deferredMayFit = false;

  constructor(limits: SizeLimits, encode: (pending: PendingChange) => string) {
    this.#limits = limits;
    this.#encode = encode;
  }

  /** The number of published entries, excluding deletions. */
  get entries(): number {
    return this.#sizes.size;
  }

  get deferredCount(): number {
    return this.#deferred.size;
  }

  /** Whether `take` has work to do. */
  get busy(): boolean {
    return this.#queue.size > 0 || this.#deferredMayFit;
  }

  /** The reason that an entry is deferred, or undefined if none is. */
  get problem(): string | undefined {
    for (const [key, { bytes }] of this.#deferred) {
      const { entryBytes, stateBytes } = this.#limits;
      if (bytes > entryBytes) return `${key} is larger than ${entryBytes / MIB} MiB`;
      return `the policy is larger than ${stateBytes / MIB} MiB, so ${key} does not fit`;
    }
    return undefined;
  }

  add(pending: PendingChange): void {
    const key = getEntryKey(pending.change);
    if (!this.#deferred.has(key)) return void this.#queue.set(key, pending);
    this.#deferred.set(key, { ...pending, bytes: 0 });
    this.#deferredMayFit = true;
  }

  /** Returns a predicate that is true once every change added so far has been taken or deferred. */
  createCheckpoint(): () => boolean {
    const end = this.#takenCount + this.#queue.size;
    return () => this.#takenCount >= end;
  }

  /** Returns the next batch of up to `maxCount` changes, which then count as published. */
  take(maxCount: number): EncodedChange[] {
    const batch: EncodedChange[] = [];
    let totalBytes = 0;
    for (const [key, pending] of this.#iterateCandidates()) {
      const { change } = pending;
      const event = this.#encode(pending);
      const bytes = Buffer.byteLength(event);
      if (this.#reserveBytes(key, change.value === null ? 0 : bytes)) batch.push({ change, event, bytes });
      else this.#deferred.set(key, { ...pending, bytes });
      totalBytes += bytes;
      if (batch.length === maxCount || totalBytes >= MAX_BATCH_BYTES) break;
    }
    return batch;
  }

  *#iterateCandidates(): Generator<[string, PendingChange]> {
    if (this.#deferredMayFit) {
      for (const [key, pending] of this.#deferred) if (this.#fits(key, pending.bytes)) yield [key, pending];
      this.#deferredMayFit = [...this.#deferred].some(([key, { bytes }]) => this.#fits(key, bytes));
    }
    for (const [key, pending] of this.#queue) {
      this.#queue.delete(key);
      this.#takenCount++;
      yield [key, pending];
    }
  }

  #fits(key: string, bytes: number): boolean {
    const { entryBytes, stateBytes } = this.#limits;
    return bytes <= entryBytes && this.bytes - (this.#sizes.get(key) ?? 0) + bytes <= stateBytes;
  }

  #reserveBytes(key: string, bytes: number): boolean {
    if (!this.#fits(key, bytes)) return false;
    const growth = bytes - (this.#sizes.get(key) ?? 0);
    this.bytes += growth;
    if (bytes === 0) this.#sizes.delete(key);
    else this.#sizes.set(key, bytes);
    this.#deferred.delete(key);
    if (growth < 0 && this.#deferred.size > 0) this.#deferredMayFit = true;
    return true;
  }
}
