/** An auto-reset event for one waiter. A call to `open` while the waiter is busy ends its next wait. */
export class Latch {
  #isOpen = false;
  #resolveWait: (() => void) | undefined;

  /** Ends the current wait, or else the next. Several calls before a wait count as one. */
  open(): void {
    this.#isOpen = true;
    this.#resolveWait?.();
  }

  /** Resolves once the latch is open, `signal` is aborted or `timeoutMs` has elapsed, and closes the latch. It never throws. */
  async wait(signal?: AbortSignal, timeoutMs?: number): Promise<void> {
    if (!this.#isOpen && !signal?.aborted) {
      const open = (): void => this.open();
      const timer = timeoutMs === undefined ? undefined : setTimeout(open, timeoutMs);
      signal?.addEventListener("abort", open);
      await new Promise<void>((resolve) => (this.#resolveWait = resolve));
      signal?.removeEventListener("abort", open);
      clearTimeout(timer);
    }
    this.#isOpen = false;
  }
}
