import { isDeepStrictEqual } from "node:util";
import { Latch } from "@classgate/async";
import type { Logger } from "@classgate/service-host";
import type { Bus } from "../connect.ts";
import { publishAll } from "../publish.ts";
import { Backlog } from "./backlog.ts";
import {
  type Change,
  encodeChange,
  getEntryKey,
  HEARTBEAT_MS,
  type Head,
  type Journal,
  journalLimits,
  type Position,
  type SizeLimits,
  TAKEOVER_TIMEOUT_MS,
} from "./format.ts";
import { readHead, swapHead } from "./head.ts";
import { EpochLayout, type Message } from "./layout.ts";
import { getMonotonicTime } from "./peer-clock.ts";

/** NATS may sync each message to disk, while a heartbeat and the last acknowledgement wait. */
const MAX_BATCH_MESSAGES = 128;

/** A head that this replica has just written, and its sequence. */
export interface JournalClaim {
  readonly head: Head;
  readonly sequence: number;
}

export interface WriterOptions extends JournalClaim {
  readonly bus: Bus;
  readonly journal: Journal;
  readonly log: Logger;
  readonly limits?: SizeLimits;
}

interface PendingFlush {
  isTaken(): boolean;
  resolve(position: Position): void;
  reject(reason: unknown): void;
}

/**
 * Writes one epoch of a journal. It repairs nothing: on any failure or inconsistency `run` throws, and the next epoch starts
 * from a complete state again.
 */
export class JournalWriter {
  /** Returns the time since the entries, as set, last matched the API server. */
  ageMs: () => number = () => Number.POSITIVE_INFINITY;
  readonly #bus: Bus;
  readonly #journal: Journal;
  readonly #log: Logger;
  readonly #entries = new Map<string, Change>();
  readonly #backlog: Backlog;
  readonly #layout: EpochLayout;
  readonly #workLatch = new Latch();
  #head: Head;
  #headSequence: number;
  #sequence: number;
  #lastHeartbeatTime = performance.now();
  /** When the stored state last matched the API server, by this process's clock. Undefined until it is complete. */
  #storedCurrentAt: number | undefined;
  #flushes: PendingFlush[] = [];
  #isComplete = false;
  #stopReason: Error | undefined;

  constructor({ bus, journal, log, head, sequence, limits = journalLimits }: WriterOptions) {
    this.#bus = bus;
    this.#journal = journal;
    this.#log = log;
    this.#head = head;
    this.#headSequence = this.#sequence = sequence;
    let serial = 0;
    this.#backlog = new Backlog(limits, ({ change, observedAt }) =>
      encodeChange(journal, `${head.epoch}-${++serial}`, change, observedAt),
    );
    this.#layout = new EpochLayout(journal, head.epoch, limits.stateBytes / 2);
  }

  /** The total size of the stored entries. */
  get bytes(): number {
    return this.#backlog.bytes;
  }

  /** The number of entries that are not stored because of a limit. */
  get held(): number {
    return this.#backlog.deferredCount;
  }

  /** The entries as set, whether or not they are stored yet. */
  entries(): Iterable<Change> {
    return this.#entries.values();
  }

  get(resource: string, name: string): unknown {
    return this.#entries.get(getEntryKey({ resource, name }))?.value;
  }

  /**
   * Sets an entry, or deletes it if `value` is undefined. Returns false, and writes nothing, if it is unchanged. `lagMs` is
   * the time since the watcher observed the change.
   */
  set(resource: string, name: string, value: unknown, lagMs = 0): boolean {
    if (isDeepStrictEqual(this.get(resource, name), value)) return false;
    const change = { epoch: this.#head.epoch, resource, name, value: value ?? null };
    if (value === undefined) this.#entries.delete(getEntryKey(change));
    else this.#entries.set(getEntryKey(change), change);
    this.#backlog.add({ change, observedAt: getMonotonicTime() - lagMs });
    this.#workLatch.open();
    return true;
  }

  /** Records that the complete state has been set. Readers switch to this epoch once it is stored. */
  complete(): void {
    this.#isComplete = true;
    this.#workLatch.open();
  }

  /** Returns a position that includes every entry set so far. Rejects while an entry is deferred. */
  flush(): Promise<Position> {
    return new Promise((resolve, reject) => {
      if (this.#stopReason) return reject(this.#stopReason);
      this.#flushes.push({ isTaken: this.#backlog.createCheckpoint(), resolve, reject });
      this.#workLatch.open();
    });
  }

  async run(signal: AbortSignal): Promise<void> {
    try {
      while (!signal.aborted) {
        await this.#publishBatch();
        const completes = this.#storedCurrentAt !== undefined && !this.#head.complete;
        if (completes || this.#nextHeartbeatMs === 0) await this.#sendHeartbeat();
        this.#settleFlushes();
        if (!this.#backlog.busy) await this.#workLatch.wait(signal, this.#nextHeartbeatMs);
      }
    } finally {
      this.#stopReason = new Error("the writer stepped down");
      for (const flush of this.#flushes.splice(0)) flush.reject(this.#stopReason);
    }
  }

  /** Lets a standby take over without waiting. */
  async release(): Promise<void> {
    const released = { epoch: this.#head.epoch, holder: null, complete: null };
    await swapHead(this.#bus, this.#journal, { lastSubjectSequence: this.#headSequence }, released);
  }

  get #nextHeartbeatMs(): number {
    return Math.max(0, Math.floor(this.#lastHeartbeatTime + HEARTBEAT_MS - performance.now()));
  }

  async #publishBatch(): Promise<void> {
    const backlog = this.#backlog;
    const previousDeferredCount = backlog.deferredCount;
    const layout = this.#layout;
    const messages = layout.createMessages(
      backlog.take(layout.packing ? Number.POSITIVE_INFINITY : MAX_BATCH_MESSAGES),
    );
    if (this.#isComplete && !backlog.busy) layout.endPacking();
    if (this.#isComplete && !backlog.busy && backlog.deferredCount === 0) {
      this.#storedCurrentAt = performance.now() - this.ageMs();
    }
    if (previousDeferredCount === 0 && backlog.deferredCount > 0)
      this.#log.error({ reason: backlog.problem }, "deferring entries that exceed the journal's limits");
    if (previousDeferredCount > 0 && backlog.deferredCount === 0)
      this.#log.info("no journal entries are deferred any longer");

    const sequences = new Map<Message, number>();
    await publishAll(this.#bus, messages, (message, receipt) => {
      if (receipt.problem !== undefined) throw new Error(receipt.problem);
      sequences.set(message, receipt.sequence);
    });
    for (const message of messages) {
      if (sequences.get(message) !== ++this.#sequence)
        throw new Error("the stream lost messages or has another writer");
      message.stored?.(this.#sequence);
    }
  }

  /** Readers treat a heartbeat as proof that the stream holds this writer's latest state, and that none is newer. */
  async #sendHeartbeat(): Promise<void> {
    const { streams } = this.#bus.jsm;
    const { stream } = this.#journal;
    const { entries } = this.#backlog;
    const { requiredMessageCount: needed, loose, tombstones } = this.#layout;
    // The swap alone would not do: on a wiped store, another writer's head may have the same sequence.
    const [{ head }, { state }] = await Promise.all([readHead(this.#bus, this.#journal), streams.info(stream)]);
    if (!isDeepStrictEqual(head, this.#head)) throw new Error("another writer has claimed the journal");
    if (state.messages <= needed) throw new Error("the stream has lost entries");
    const now = performance.now();
    // A standby may have been the leader in the meantime, and a restored store would not show it.
    if (this.#head.complete && now - this.#lastHeartbeatTime > TAKEOVER_TIMEOUT_MS)
      throw new Error(
        `no heartbeat on ${stream} for ${Math.round(now - this.#lastHeartbeatTime)} ms (takeover timeout ${TAKEOVER_TIMEOUT_MS} ms)`,
      );
    this.#lastHeartbeatTime = now;

    const currentAt = this.#storedCurrentAt;
    // JSON has no infinity.
    const ageMs = Math.min(Math.ceil(now - (currentAt ?? 0)), Number.MAX_SAFE_INTEGER);
    const next = { ...this.#head, complete: currentAt === undefined ? null : { entries, loose, ageMs } };
    const expected = { lastSubjectSequence: this.#headSequence, lastSequence: this.#sequence };
    this.#sequence = this.#headSequence = await swapHead(this.#bus, this.#journal, expected, next);
    this.#head = next;

    // A tombstone that is not deleted is harmless, and is purged with its epoch.
    await Promise.allSettled(
      tombstones.takeExpired().map((sequence) => streams.deleteMessage(stream, sequence, false)),
    );
  }

  #settleFlushes(): void {
    const { problem } = this.#backlog;
    const position = { epoch: this.#head.epoch, sequence: this.#sequence };
    const waiting: PendingFlush[] = [];
    for (const flush of this.#flushes) {
      if (problem) flush.reject(new Error(problem));
      else if (this.#head.complete && flush.isTaken()) flush.resolve(position);
      else waiting.push(flush);
    }
    this.#flushes = waiting;
  }
}
