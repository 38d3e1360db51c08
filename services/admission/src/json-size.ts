const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LETTER_U = 0x75;
const OPENING = [0x5b, 0x7b];
const CLOSING = [0x5d, 0x7d];

/** Measures JSON text as it arrives, to estimate the cost of parsing it. It does not check the syntax. */
export class JsonSize {
  /** The text's length, with each escape counted as one byte. */
  bytes = 0;
  /** Objects and lists. */
  containers = 0;
  maxDepth = 0;
  #depth = 0;
  #inString = false;
  #afterBackslash = false;
  #remainingDigits = 0;

  add(chunk: Uint8Array): void {
    for (let index = 0; index < chunk.length; index++) {
      const byte = chunk[index] as number;
      if (this.#remainingDigits > 0) this.#remainingDigits--;
      else if (this.#afterBackslash) {
        this.#afterBackslash = false;
        if (byte === LETTER_U) this.#remainingDigits = 4;
      } else this.#countByte(byte);
    }
  }

  #countByte(byte: number): void {
    this.bytes++;
    if (byte === QUOTE) this.#inString = !this.#inString;
    else if (this.#inString) this.#afterBackslash = byte === BACKSLASH;
    else if (CLOSING.includes(byte)) this.#depth--;
    else if (OPENING.includes(byte)) {
      this.containers++;
      this.maxDepth = Math.max(this.maxDepth, ++this.#depth);
    }
  }
}
