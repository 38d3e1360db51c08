const INITIAL_DELAY_MS = 500;
const INTERVAL_MS = 100;
const CLEAR_LINE = "\r\x1b[K";

/** A progress line on standard error. It uses no timer, so synchronous code can update it. */
export class ProgressLine {
  readonly #isEnabled = process.stderr.isTTY === true && process.env.TERM !== "dumb";
  #nextUpdateTime = performance.now() + INITIAL_DELAY_MS;
  #isVisible = false;

  update(describe: () => string): void {
    if (!this.#isEnabled || performance.now() < this.#nextUpdateTime) return;
    this.#nextUpdateTime = performance.now() + INTERVAL_MS;
    this.#isVisible = true;
    process.stderr.write(CLEAR_LINE + describe());
  }

  clear(): void {
    if (this.#isVisible) process.stderr.write(CLEAR_LINE);
    this.#isVisible = false;
  }
}
