export { Backoff, getRetryAfterMs, repeatUntilAborted } from "./backoff.ts";
export { Latch } from "./latch.ts";
export { RateLimiter } from "./rate-limiter.ts";
export { RequestCoalescer } from "./request-coalescer.ts";
export { retry } from "./retry.ts";
export { getErrorMessage, runWithAbortScope, sleep, waitForAbort, withTimeout } from "./timing.ts";
