/** Returns milliseconds since 1970 by a monotonic clock. Another process's may differ by any amount. */
export function getMonotonicTime(): number {
  return performance.timeOrigin + performance.now();
}

/** Half a minute of heartbeats: long enough to include one with low latency, and too short for two clocks to drift apart. */
const MAX_SAMPLES = 30;

/**
 * Converts another process's timestamps to local time, without assuming synchronized clocks. Each sample includes its
 * network and queueing delay, so the minimum of the recent samples is the best estimate of the offset.
 */
export class PeerClock {
  readonly #offsets: number[] = [];
  #offset = 0;

  addSample(peerTime: number, localTime: number): void {
    if (this.#offsets.push(localTime - peerTime) > MAX_SAMPLES) this.#offsets.shift();
    this.#offset = Math.min(...this.#offsets);
  }

  toLocalTime(peerTime: number): number {
    return peerTime + this.#offset;
  }
}
