import { sleep } from "./timing.ts";

/** Exponential backoff with jitter. */
export class Backoff {
  readonly #initialDelayMs: number;
  readonly #maxDelayMs: number;

  constructor(initialDelayMs: number, maxDelayMs: number) {
    this.#initialDelayMs = initialDelayMs;
    this.#maxDelayMs = maxDelayMs;
  }

  /**
   * Returns the delay after a failure that followed `failureCount` earlier ones. The jitter subtracts up to half, so that
   * replicas that failed together do not retry together. The delay is never shorter than `err.retryAfterMs`.
   */
  getDelayMs(failureCount: number, err?: unknown): number {
    const fullMs = Math.min(this.#maxDelayMs, this.#initialDelayMs * 2 ** failureCount);
    return Math.max(getRetryAfterMs(err), fullMs * (0.5 + Math.random() / 2));
  }
}

/** Returns the delay that the server requested in `err`, or 0. */
export function getRetryAfterMs(err: unknown): number {
  return (err as { retryAfterMs?: number } | undefined)?.retryAfterMs ?? 0;
}

export interface RepeatOptions {
  readonly signal: AbortSignal;
  /** The maximum delay between attempts. An attempt that lasted longer than this resets the backoff. */
  readonly maxDelayMs: number;
  onError(err: unknown): void;
}

/** Runs `attempt` repeatedly, with backoff between attempts, until `signal` is aborted. */
export async function repeatUntilAborted(
  attempt: () => Promise<void>,
  { signal, maxDelayMs, onError }: RepeatOptions,
): Promise<void> {
  const backoff = new Backoff(50, maxDelayMs);
  let shortAttemptCount = 0;
  while (!signal.aborted) {
    const start = performance.now();
    let failure: unknown;
    try {
      await attempt();
    } catch (err) {
      if (signal.aborted) return;
      onError(err);
      failure = err;
    }
    shortAttemptCount = performance.now() - start > maxDelayMs ? 0 : shortAttemptCount + 1;
    await sleep(backoff.getDelayMs(shortAttemptCount, failure), signal);
  }
}
