import { type OwnedItem, trimToFairShare } from "./fair-share.ts";

export interface BufferedEvent extends OwnedItem {
  readonly id: string;
  readonly subject: string;
  readonly payload: string;
  /** In milliseconds. */
  readonly time: number;
}

/** An overflow frees extra space, so that its pass over the queue is amortized over many events. */
const FILL_RATIO_AFTER_OVERFLOW = 15 / 16;

/** Events that their destination has yet to acknowledge, in bounded memory. It does no I/O. */
export class EventBuffer {
  readonly capacity: number;
  readonly #onDrop: (event: BufferedEvent) => void;
  #queue: BufferedEvent[] = [];
  /** The index of the first event of the queue that has not been taken. */
  #nextIndex = 0;
  readonly #inFlight = new Map<string, BufferedEvent>();
  #bytes = 0;
  #bytesInFlight = 0;

  constructor(capacity: number, onDrop: (event: BufferedEvent) => void) {
    this.capacity = capacity;
    this.#onDrop = onDrop;
  }

  get size(): number {
    return this.queuedCount + this.#inFlight.size;
  }

  get queuedCount(): number {
    return this.#queue.length - this.#nextIndex;
  }

  get bytes(): number {
    return this.#bytes;
  }

  get bytesInFlight(): number {
    return this.#bytesInFlight;
  }

  /** The oldest buffered event. */
  get oldest(): BufferedEvent | undefined {
    return this.#inFlight.values().next().value ?? this.#queue[this.#nextIndex];
  }

  add(event: BufferedEvent): void {
    this.#queue.push(event);
    this.#bytes += event.bytes;
    if (this.#bytes > this.capacity) this.#dropOverflow();
  }

  /** Returns the oldest queued event, which is then in flight. */
  take(): BufferedEvent | undefined {
    const event = this.#queue[this.#nextIndex];
    if (event === undefined) return undefined;
    // Releases the taken events, at an amortized constant cost.
    if (++this.#nextIndex * 8 >= this.#queue.length) this.#replaceQueue(this.#queue.slice(this.#nextIndex));
    this.#inFlight.set(event.id, event);
    this.#bytesInFlight += event.bytes;
    return event;
  }

  /** Removes the in-flight event `id`. Returns false if there is none. */
  acknowledge(id: string): boolean {
    const event = this.#inFlight.get(id);
    if (event === undefined) return false;
    this.#inFlight.delete(id);
    this.#bytes -= event.bytes;
    this.#bytesInFlight -= event.bytes;
    return true;
  }

  /** Moves all in-flight events to the front of the queue. Returns false if there were none. */
  requeueInFlight(): boolean {
    if (this.#inFlight.size === 0) return false;
    this.#replaceQueue([...this.#inFlight.values()].concat(this.#queue.slice(this.#nextIndex)));
    this.#inFlight.clear();
    this.#bytesInFlight = 0;
    return true;
  }

  /** Removes and returns every event, including those in flight, oldest first. */
  removeAll(): BufferedEvent[] {
    this.requeueInFlight();
    const events = this.#queue.slice(this.#nextIndex);
    this.#replaceQueue([]);
    this.#bytes = 0;
    return events;
  }

  #dropOverflow(): void {
    const availableBytes = Math.max(0, this.capacity * FILL_RATIO_AFTER_OVERFLOW - this.#bytesInFlight);
    const { kept, dropped } = trimToFairShare(this.#queue.slice(this.#nextIndex), availableBytes);
    this.#replaceQueue(kept);
    for (const event of dropped) {
      this.#bytes -= event.bytes;
      this.#onDrop(event);
    }
  }

  #replaceQueue(queue: BufferedEvent[]): void {
    this.#queue = queue;
    this.#nextIndex = 0;
  }
}
