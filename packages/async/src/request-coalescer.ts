import { sleep } from "./timing.ts";

interface KeyState<T> {
  /** Settles when the next read may start. */
  idle: Promise<unknown>;
  next?: Promise<T> | undefined;
}

/**
 * Coalesces reads, with one in flight per key. A caller never joins a read that has already started, since that read may
 * miss a write that preceded the call: it joins the next one.
 */
export class RequestCoalescer<T> {
  readonly #statesByKey = new Map<string, KeyState<T>>();
  readonly #delayMs: number;

  /**
   * `delayMs` is the minimum time between the end of one read and the start of the next for the same key. After an idle
   * period the first two have no delay between them, since one request is often reviewed twice.
   */
  constructor(delayMs: number) {
    this.#delayMs = delayMs;
  }

  read(key: string, read: () => Promise<T>): Promise<T> {
    const state = this.#statesByKey.get(key);
    if (!state) return this.#start(key, read, true);
    state.next ??= state.idle.then(() => this.#start(key, read, false));
    return state.next;
  }

  #start(key: string, read: () => Promise<T>, isFirst: boolean): Promise<T> {
    const result = read();
    const ended = Promise.allSettled([result]);
    const delayElapsed = ended.then(async () => {
      if (this.#delayMs > 0) await sleep(this.#delayMs);
      if (!state.next) this.#statesByKey.delete(key);
    });
    const state: KeyState<T> = { idle: isFirst ? ended : delayElapsed };
    this.#statesByKey.set(key, state);
    return result;
  }
}
