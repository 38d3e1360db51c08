import { RateLimiter } from "@classgate/async";

interface Sample {
  readonly address: string;
  readonly sources: Set<string>;
  remainingProbes: number;
  onProgress(): void;
  readonly result: PromiseWithResolvers<ReadonlySet<string>>;
}

const PROBES_PER_SECOND = 50;
const MAX_CONCURRENT_PROBES = 4;

/** Samples the API servers' source addresses. Concurrent samples share probes, and an idle sampler sends none. */
export class SourceAddressSampler {
  readonly #sendProbe: () => Promise<string>;
  readonly #rateLimit: RateLimiter;
  readonly #samples = new Set<Sample>();
  #workerCount = 0;

  constructor(sendProbe: () => Promise<string>, probesPerSecond = PROBES_PER_SECOND) {
    this.#sendProbe = sendProbe;
    this.#rateLimit = new RateLimiter(probesPerSecond);
  }

  /**
   * Returns the source addresses of `probeCount` new probes, or of fewer once one of them is `address`. Rejects if a
   * probe fails, because the sample could then lack an API server. Calls `onProgress` after each successful probe.
   */
  sampleAddresses(address: string, probeCount: number, onProgress: () => void): Promise<ReadonlySet<string>> {
    const result = Promise.withResolvers<ReadonlySet<string>>();
    this.#samples.add({ address, sources: new Set(), remainingProbes: probeCount, onProgress, result });
    while (this.#workerCount < Math.min(MAX_CONCURRENT_PROBES, probeCount)) void this.#runWorker();
    return result.promise;
  }

  async #runWorker(): Promise<void> {
    this.#workerCount++;
    while (this.#samples.size > 0) {
      await this.#rateLimit.acquire();
      // A probe that started before a sample did does not count for that sample.
      if (this.#samples.size > 0) await this.#probeFor([...this.#samples]);
    }
    this.#workerCount--;
  }

  async #probeFor(samples: readonly Sample[]): Promise<void> {
    try {
      const source = await this.#sendProbe();
      for (const sample of samples) {
        sample.sources.add(source);
        sample.onProgress();
        if (--sample.remainingProbes > 0 && source !== sample.address) continue;
        this.#samples.delete(sample);
        sample.result.resolve(sample.sources);
      }
    } catch (err) {
      for (const sample of samples) {
        this.#samples.delete(sample);
        sample.result.reject(err);
      }
    }
  }
}
