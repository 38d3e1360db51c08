import { retry, withTimeout } from "@classgate/async";

const RETRY_DELAY_MS = 100;

/**
 * Retries `read` for `timeoutMs`, which covers a leader change or a restart of the API server, and then rejects with the
 * last error.
 */
export function retryUntilDeadline(read: () => Promise<void>, timeoutMs: number): Promise<void> {
  const deadline = performance.now() + timeoutMs;
  return retry(() => withTimeout(read(), deadline - performance.now(), "uncached read"), {
    minTimeout: RETRY_DELAY_MS,
    factor: 1,
    // An attempt with almost no time left would replace the last error with a timeout.
    shouldRetry: () => deadline - performance.now() >= 2 * RETRY_DELAY_MS,
  });
}
