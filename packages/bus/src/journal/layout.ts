import type { Publication } from "../publish.ts";
import type { EncodedChange } from "./backlog.ts";
import { getEntryKey, getEntrySubject, getPackSubject, type Journal } from "./format.ts";
import { Tombstones } from "./tombstones.ts";

/** Larger packs are no faster, and raise their readers' peak memory. An entry that is larger gets its own pack. */
const MAX_PACK_BYTES = 64 * 1024;

export interface Message extends Publication {
  /** Must be called once the message is stored. */
  stored?(sequence: number): void;
}

/**
 * Assigns an epoch's entries to messages. It does no I/O.
 *
 * NATS's cost per message barely depends on its size, so an epoch starts with packs of many entries, which are retained
 * for the whole epoch. Each later change is loose: it has its key's subject, where it replaces the previous message.
 */
export class EpochLayout {
  readonly tombstones = new Tombstones();
  readonly #journal: Journal;
  readonly #epoch: number;
  readonly #packedKeys = new Set<string>();
  readonly #looseKeys = new Set<string>();
  /** Packed keys that are deleted. Their tombstones must be retained, or a replay would restore them. */
  readonly #deletedPackedKeys = new Set<string>();
  #packCount = 0;
  #remainingPackBytes: number;

  constructor(journal: Journal, epoch: number, packBudgetBytes: number) {
    this.#journal = journal;
    this.#epoch = epoch;
    this.#remainingPackBytes = packBudgetBytes;
  }

  get packing(): boolean {
    return this.#remainingPackBytes > 0;
  }

  /** The number of entries whose value is in a loose message. */
  get loose(): number {
    return this.#looseKeys.size;
  }

  /** The number of messages that a replay needs, excluding the head. */
  get requiredMessageCount(): number {
    return this.#packCount + this.#looseKeys.size + this.#deletedPackedKeys.size;
  }

  endPacking(): void {
    this.#remainingPackBytes = 0;
  }

  createMessages(batch: readonly EncodedChange[]): Message[] {
    return this.packing
      ? splitIntoPacks(batch).map((pack) => this.#createPackMessage(pack))
      : batch.map((encoded) => this.#createLooseMessage(encoded));
  }

  #createPackMessage(pack: readonly EncodedChange[]): Message {
    for (const { change } of pack) this.#packedKeys.add(getEntryKey(change));
    // The CloudEvents batch format is a JSON array of events.
    const payload = Buffer.from(`[${pack.map(({ event }) => event).join(",")}]`);
    this.#remainingPackBytes -= payload.length;
    return { subject: getPackSubject(this.#journal, this.#epoch, this.#packCount++), payload };
  }

  #createLooseMessage({ change, event }: EncodedChange): Message {
    const key = getEntryKey(change);
    const isDeletion = change.value === null;
    const message = { subject: getEntrySubject(this.#journal, change), payload: Buffer.from(event) };
    this.#looseKeys[isDeletion ? "delete" : "add"](key);
    if (!this.#packedKeys.has(key))
      return { ...message, stored: (sequence) => this.tombstones.recordPublished(change, sequence) };
    this.#deletedPackedKeys[isDeletion ? "add" : "delete"](key);
    return message;
  }
}

function splitIntoPacks(batch: readonly EncodedChange[]): EncodedChange[][] {
  const packs: EncodedChange[][] = [];
  let remainingBytes = 0;
  for (const encoded of batch) {
    if (encoded.bytes > remainingBytes) {
      packs.push([]);
      remainingBytes = MAX_PACK_BYTES;
    }
    packs.at(-1)?.push(encoded);
    remainingBytes -= encoded.bytes;
  }
  return packs;
}
