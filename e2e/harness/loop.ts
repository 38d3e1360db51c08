import { setTimeout as sleep } from "node:timers/promises";

/** Repeats a step in the background between `start` and `stop`. `stop` throws if a step did. */
export class Loop {
  readonly #step: () => Promise<unknown>;
  readonly #delayMs: number;
  #running = false;
  #done: Promise<void> = Promise.resolve();

  constructor(step: () => Promise<unknown>, delayMs = 0) {
    this.#step = step;
    this.#delayMs = delayMs;
  }

  start(): this {
    if (this.#running) return this;
    this.#running = true;
    this.#done = (async () => {
      while (this.#running) {
        await this.#step();
        if (this.#delayMs > 0) await sleep(this.#delayMs);
      }
    })();
    this.#done.catch(() => {});
    return this;
  }

  /** Resolves when the current step has finished. */
  stop(): Promise<void> {
    this.#running = false;
    return this.#done;
  }
}
