// Caches whether each source address is a pod's. Denying the API server causes a cluster-wide outage, so a caller is
// allowed unless a check has shown that it is a pod.
import { Backoff, RateLimiter, sleep } from "@classgate/async";

export type CallerState = "new" | "allowed" | "denied";

/** Returns true if `address` is a pod's. Each call of `extendTimeout` makes a new caller wait longer for the result. */
export type CallerCheck = (
  address: string,
  options: { readonly state: CallerState; extendTimeout(): void },
) => Promise<boolean>;

interface Caller {
  /** Set until the first check has ended or timed out. */
  firstCheck: Promise<void> | undefined;
  /** When a check last found a pod at this address, unless a later one found none. */
  podSeenAt: number | undefined;
  calledAt: number;
  calledSinceCheck: boolean;
}

export const GATE_TIMING = {
  /** How long calls from a new address wait for its check. With a 3 s uncached read, a review then fits in 5 s. */
  checkTimeoutMs: 1500,
  /** How long they wait after the last call of `extendTimeout`. */
  extendedTimeoutMs: 5000,
  /** Addresses are reassigned, and a kubelet reports one only after its pod has started, so checks are repeated. */
  minDelayMs: 1000,
  maxDelayMs: 60_000,
  /** How long a pod's address is cached without a call, or without a successful check. */
  podTtlMs: 60_000,
  otherTtlMs: 3_600_000,
  /** For all denied callers together, since each check makes the API server filter every pod. */
  podChecksPerSecond: 2,
};

export class CallerGate {
  readonly #callers = new Map<string, Caller>();
  readonly #check: CallerCheck;
  readonly #timing: typeof GATE_TIMING;
  readonly #backoff: Backoff;
  readonly #podChecks: RateLimiter;

  constructor(check: CallerCheck, timing = GATE_TIMING) {
    this.#check = check;
    this.#timing = timing;
    this.#backoff = new Backoff(timing.minDelayMs, timing.maxDelayMs);
    this.#podChecks = new RateLimiter(timing.podChecksPerSecond);
  }

  /** Returns a promise only while the first check of `address` is pending. */
  isAllowed(address: string): boolean | Promise<boolean> {
    const known = this.#callers.get(address);
    const caller = known ?? this.#addCaller(address);
    caller.calledAt = performance.now();
    caller.calledSinceCheck = known !== undefined;
    return caller.firstCheck?.then(() => caller.podSeenAt === undefined) ?? caller.podSeenAt === undefined;
  }

  #addCaller(address: string): Caller {
    const { promise, resolve } = Promise.withResolvers<void>();
    const caller: Caller = { firstCheck: promise, podSeenAt: undefined, calledAt: 0, calledSinceCheck: false };
    this.#callers.set(address, caller);
    const stopWaiting = (): void => {
      clearTimeout(timer);
      caller.firstCheck = undefined;
      resolve();
    };
    let timer = setTimeout(stopWaiting, this.#timing.checkTimeoutMs);
    const extendTimeout = (): void => {
      clearTimeout(timer);
      timer = setTimeout(stopWaiting, this.#timing.extendedTimeoutMs);
    };
    void this.#updateCaller(address, caller, { state: "new", extendTimeout }).then(() => {
      stopWaiting();
      return this.#repeatChecks(address, caller);
    });
    return caller;
  }

  async #repeatChecks(address: string, caller: Caller): Promise<void> {
    const { podTtlMs, otherTtlMs } = this.#timing;
    for (let checkCount = 0; ; checkCount++) {
      const isPod = caller.podSeenAt !== undefined;
      await sleep(this.#backoff.getDelayMs(isPod ? 0 : checkCount));
      if (performance.now() - caller.calledAt > (isPod ? podTtlMs : otherTtlMs)) break;
      if (isPod && !caller.calledSinceCheck) continue;
      if (isPod) await this.#podChecks.acquire();
      caller.calledSinceCheck = false;
      await this.#updateCaller(address, caller, { state: isPod ? "denied" : "allowed", extendTimeout() {} });
    }
    this.#callers.delete(address);
  }

  async #updateCaller(address: string, caller: Caller, options: Parameters<CallerCheck>[1]): Promise<void> {
    try {
      caller.podSeenAt = (await this.#check(address, options)) ? performance.now() : undefined;
    } catch {
      if (performance.now() - (caller.podSeenAt ?? 0) > this.#timing.podTtlMs) caller.podSeenAt = undefined;
    }
  }
}
