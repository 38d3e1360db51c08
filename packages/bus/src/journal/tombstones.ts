import { type Change, getEntryKey } from "./format.ts";

/** A reader that falls this far behind loses its consumer, and replays instead of missing the deletion. */
export const TOMBSTONE_TTL_MS = 60_000;
const MAX_EXPIRED_PER_CALL = 256;

/** The deletions in a stream, oldest first. Each is retained only for connected readers. */
export class Tombstones {
  readonly #stored = new Map<string, { sequence: number; at: number }>();

  recordPublished(change: Change, sequence: number): void {
    const key = getEntryKey(change);
    this.#stored.delete(key);
    if (change.value === null) this.#stored.set(key, { sequence, at: performance.now() });
  }

  /** Removes a batch of expired tombstones, and returns their sequences. */
  takeExpired(): number[] {
    const sequences: number[] = [];
    for (const [key, { sequence, at }] of this.#stored) {
      if (performance.now() - at < TOMBSTONE_TTL_MS || sequences.length === MAX_EXPIRED_PER_CALL) break;
      this.#stored.delete(key);
      sequences.push(sequence);
    }
    return sequences;
  }
}
