import { sleep } from "@classgate/async";
import { TokenBucket } from "limiter";
import pLimit from "p-limit";

const MIB = 1024 * 1024;

/** etcd keeps every revision for up to ten minutes. These add up to less than 100 MiB in any ten minutes. */
export const BURST_BYTES = 44 * MIB;
export const BYTES_PER_MINUTE = 5.5 * MIB;
const POLL_INTERVAL_MS = 100;

/** Returns a function that waits until its argument, a number of bytes, may be written to the API server. */
export function createWriteBudget(signal: AbortSignal): (bytes: number) => Promise<void> {
  const bucket = new TokenBucket({ bucketSize: BURST_BYTES, tokensPerInterval: BYTES_PER_MINUTE, interval: "minute" });
  bucket.content = BURST_BYTES;
  // In order, so that small writes cannot starve a large one.
  const enqueue = pLimit(1);
  return (bytes) =>
    enqueue(async () => {
      while (!signal.aborted && !bucket.tryRemoveTokens(bytes)) await sleep(POLL_INTERVAL_MS, signal);
    });
}
