import { createHash } from "node:crypto";

/** A deterministic random number generator. */
export class Random {
  readonly #seed: string;
  #drawCount = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** Returns an integer from `min` to `max`, inclusive. */
  nextInteger(min: number, max: number): number {
    const digest = createHash("sha256")
      .update(`${this.#seed}/${this.#drawCount++}`)
      .digest();
    return min + (digest.readUInt32BE() % (max - min + 1));
  }

  nextBoolean(percent: number): boolean {
    return this.nextInteger(1, 100) <= percent;
  }

  pick<T>(items: readonly T[]): T {
    return items[this.nextInteger(0, items.length - 1)] as T;
  }

  shuffle<T>(items: readonly T[]): T[] {
    const rest = [...items];
    return items.flatMap(() => rest.splice(this.nextInteger(0, rest.length - 1), 1));
  }

  /** Returns an independent sequence, for work whose number of draws depends on timing. */
  fork(name: string): Random {
    return new Random(`${this.#seed}/${name}`);
  }
}
