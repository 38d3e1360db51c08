import { setTimeout as sleep } from "node:timers/promises";

export interface WaitOptions {
  /** Milliseconds. */
  timeout?: number | undefined;
  interval?: number;
  /** Describes the condition in the timeout error. */
  what?: string;
  signal?: AbortSignal | undefined;
}

/** Calls `attempt` until it neither throws nor returns `false`, and returns its result. */
export async function waitUntil<T>(
  attempt: () => T | Promise<T>,
  { timeout = 60_000, interval = 50, what = "a condition", signal }: WaitOptions = {},
): Promise<Exclude<T, false>> {
  const deadline = performance.now() + timeout;
  for (;;) {
    let cause: unknown;
    try {
      const result = await attempt();
      if (result !== false) return result as Exclude<T, false>;
    } catch (error) {
      cause = error;
    }
    signal?.throwIfAborted();
    if (performance.now() > deadline) {
      const detail = cause instanceof Error ? `: ${cause.message}` : ".";
      throw new Error(`Waiting for ${what} timed out after ${timeout / 1000} s${detail}`, { cause });
    }
    await sleep(interval);
  }
}
