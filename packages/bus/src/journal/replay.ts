import { type Change, getEntryKey, type Head, type JournalMessage, type Position } from "./format.ts";
import { getMonotonicTime, PeerClock } from "./peer-clock.ts";

/** One epoch's entries, by key, and the keys of those that were not in a pack. */
interface EpochState {
  readonly entries: Map<string, Change>;
  readonly loose: Set<string>;
}

export interface ReplayListener {
  /** A complete state that replaces everything before it. */
  onState(entries: Iterable<Change>): void;
  /** `lagMs` is the time since the watcher observed the change. */
  onChange(change: Change, lagMs: number): void;
}

interface Heartbeat {
  readonly head: Head;
  readonly sequence: number;
  /** When it was written, by its writer's clock. */
  readonly time: number;
}

/**
 * Builds a state from a journal's messages. The state never regresses and is never partial. It does no I/O.
 *
 * A stream's contents may be of any age, since its store can be restored from a backup. So a state is accepted only with a
 * heartbeat from a live writer: a head that was written after the pass began. Each writer reads its source after its
 * claim, which makes its state no older than any earlier one.
 *
 * The stream drops a message when its subject gets a newer one, so after a gap in the sequence an entry may be missing
 * until the reader has caught up. Only then is the replay `settled`, and may switch epochs or advance its position.
 */
export class Replay {
  /** Undefined until the first complete state. */
  position: Position | undefined;
  /** The last sequence received in this pass. */
  sequence = 0;
  settled = false;
  readonly #listener: ReplayListener;
  readonly #now: () => number;
  #epochs = new Map<number, EpochState>();
  #current: EpochState | undefined;
  /** The last head that was written during this pass. */
  #heartbeat: Heartbeat | undefined;
  #clock = new PeerClock();
  #currentAt = Number.NEGATIVE_INFINITY;
  #newestEpoch = 0;
  #startSequence = 0;

  constructor(listener: ReplayListener, now: () => number = getMonotonicTime) {
    this.#listener = listener;
    this.#now = now;
  }

  /** The time since the state last matched the API server. Infinite until there is one. */
  get ageMs(): number {
    return this.#now() - this.#currentAt;
  }

  /** Starts a pass from the first message. The state in use stays until this pass has a complete one. */
  restart(lastSequence: number): void {
    this.#epochs = new Map();
    this.#current = this.#heartbeat = undefined;
    this.sequence = this.#newestEpoch = 0;
    this.settled = false;
    this.#startSequence = lastSequence;
  }

  /** `caughtUp` is true if the stream held nothing newer when it sent this message. Throws if a new pass is needed. */
  receive(sequence: number, message: JournalMessage | undefined, caughtUp: boolean): void {
    if (sequence !== this.sequence + 1) this.settled = false;
    this.sequence = sequence;
    if (message?.head) this.#receiveHead(message.head, message.time);
    else if (message?.change) this.#receiveLoose(message.change, message.time);
    else for (const change of message?.pack ?? []) this.#storeChange(change);
    if (this.settled || caughtUp) this.settle();
  }

  /** Records that the last message received is the stream's last. */
  settle(): void {
    this.settled = true;
    const heartbeat = this.#heartbeat;
    if (!heartbeat?.head.complete || heartbeat.head.epoch !== this.#newestEpoch) return;
    const { epoch, complete } = heartbeat.head;
    const state = this.#getEpochState(epoch);
    const { entries, loose } = state;
    // A lost change of a packed entry would leave its old value, and the number of entries as it was.
    if (this.sequence === heartbeat.sequence && (entries.size !== complete.entries || loose.size !== complete.loose)) {
      const expected = `${complete.entries} entries (${complete.loose} loose)`;
      throw new Error(`the journal should hold ${expected}, but ${entries.size} (${loose.size}) arrived`);
    }
    this.#currentAt = this.#clock.toLocalTime(heartbeat.time) - complete.ageMs;
    this.position = { epoch, sequence: this.sequence };
    if (state !== this.#current) {
      this.#current = state;
      this.#listener.onState(entries.values());
    }
  }

  #receiveHead(head: Head, time: number): void {
    this.#newestEpoch = head.epoch;
    for (const epoch of this.#epochs.keys()) if (epoch !== head.epoch) this.#epochs.delete(epoch);
    if (this.sequence <= this.#startSequence) return;
    if (this.#heartbeat?.head.epoch !== head.epoch) this.#clock = new PeerClock();
    this.#clock.addSample(time, this.#now());
    this.#heartbeat = { head, sequence: this.sequence, time };
  }

  #receiveLoose(change: Change, observedAt: number): void {
    const state = this.#storeChange(change);
    state?.loose[change.value === null ? "delete" : "add"](getEntryKey(change));
    if (state === undefined || state !== this.#current) return;
    this.#listener.onChange(change, Math.max(0, this.#now() - this.#clock.toLocalTime(observedAt)));
  }

  /** Returns the state that `change` was stored in, or undefined if its epoch is superseded. */
  #storeChange(change: Change): EpochState | undefined {
    this.#newestEpoch = Math.max(this.#newestEpoch, change.epoch);
    if (change.epoch < this.#newestEpoch) return undefined;
    const state = this.#getEpochState(change.epoch);
    if (change.value === null) state.entries.delete(getEntryKey(change));
    else state.entries.set(getEntryKey(change), change);
    return state;
  }

  #getEpochState(epoch: number): EpochState {
    const state = this.#epochs.get(epoch) ?? { entries: new Map(), loose: new Set() };
    this.#epochs.set(epoch, state);
    return state;
  }
}
