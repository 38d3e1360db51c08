/** After a pause this long, the Lease may have gone to the standby. It lasts 15 s, and is renewed every 4. */
const MAX_TICK_INTERVAL_MS = 6000;

/** Returns a function that throws if `signal` is aborted, or if the process was paused for long enough to lose the Lease. */
export function createLeadershipAssertion(signal: AbortSignal): () => void {
  let lastTickAt = Date.now();
  const isTickRecent = (): boolean => Date.now() - lastTickAt < MAX_TICK_INTERVAL_MS;
  const timer = setInterval(() => {
    if (isTickRecent()) lastTickAt = Date.now();
  }, 1000);
  signal.addEventListener("abort", () => clearInterval(timer));
  return () => {
    signal.throwIfAborted();
    if (!isTickRecent())
      throw new Error(`the process was paused for more than ${MAX_TICK_INTERVAL_MS} ms, so its Lease may have expired`);
  };
}
