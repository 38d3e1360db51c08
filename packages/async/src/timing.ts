import { setTimeout as delay } from "node:timers/promises";
import pTimeout, { TimeoutError } from "p-timeout";

/** Waits for `ms`, or until `signal` is aborted. It never rejects. */
export async function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  await delay(Math.max(0, ms), undefined, signal ? { signal } : {}).catch(() => {});
}

/** Settles as `work` does, or rejects after `ms` with an error that names `operation`. It does not cancel `work`. */
export function withTimeout<T>(work: Promise<T>, ms: number, operation: string): Promise<T> {
  return pTimeout(work, {
    // An expired deadline is a timeout, not an invalid argument.
    milliseconds: Math.max(1, ms),
    // Unlike `message`, this captures no stack trace unless the timeout occurs.
    fallback: (): never => {
      throw new TimeoutError(`${operation} timed out after ${Math.round(ms)} ms`);
    },
  });
}

/**
 * Runs `work` with a signal that is aborted with `parent`, by `abort`, or when `work` settles. It leaves no listener on
 * a long-lived `parent`.
 */
export async function runWithAbortScope<T>(
  parent: AbortSignal | undefined,
  work: (signal: AbortSignal, abort: (reason: unknown) => void) => Promise<T>,
): Promise<T> {
  parent?.throwIfAborted();
  const controller = new AbortController();
  const forwardAbort = (): void => controller.abort(parent?.reason);
  parent?.addEventListener("abort", forwardAbort);
  try {
    return await work(controller.signal, (reason) => controller.abort(reason));
  } finally {
    parent?.removeEventListener("abort", forwardAbort);
    controller.abort();
  }
}

/** Resolves once `signal` is aborted. */
export function waitForAbort(signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    if (signal.aborted) resolve();
    else signal.addEventListener("abort", () => resolve(), { once: true });
  });
}

/** Returns the message of `err`, for a log line or a response about an expected failure. */
export function getErrorMessage(err: unknown): string {
  return err instanceof Error ? err.message || err.name : String(err);
}
