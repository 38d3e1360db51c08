import { retry } from "@classgate/async";
import type { PolicySource } from "./policy-source.ts";

const ATTEMPT_TIMEOUT_MS = 4000;
const RETRY_DELAY_MS = 100;

/**
 * Waits until `source` includes a list of each resource in `lists` that began after this call, however long it takes: an
 * attempt reuses the list of one that timed out. Throws once `signal` is aborted.
 */
export function waitForLists(
  source: Pick<PolicySource, "refresh">,
  lists: string[],
  { signal, onError }: { signal: AbortSignal; onError(err: unknown): void },
): Promise<void> {
  const since = performance.now();
  const refresh = () => source.refresh({ lists, withinMs: performance.now() - since }, ATTEMPT_TIMEOUT_MS);
  return retry(refresh, {
    signal,
    minTimeout: RETRY_DELAY_MS,
    factor: 1,
    onFailedAttempt: ({ error }) => onError(error),
  });
}
