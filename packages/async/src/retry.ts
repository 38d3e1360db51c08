import pRetry, { type Options } from "p-retry";

/** Calls `attempt` until it resolves, or until `options.signal` or `options.shouldRetry` ends the retries. */
export function retry<T>(attempt: () => Promise<T>, options: Options): Promise<T> {
  const rethrow = (err: unknown): never => {
    // p-retry treats a TypeError as permanent, but the runtimes also throw one for invalid input, such as a key file.
    throw err instanceof TypeError ? new Error(err.message, { cause: err }) : err;
  };
  return pRetry(() => attempt().catch(rethrow), { retries: Number.POSITIVE_INFINITY, ...options });
}
