/** The status of the latest attempts to list a resource. */
export interface ListStatus {
  readonly unlisted: { readonly reason?: string; readonly pageAt?: number } | undefined;
}

/** Longer than a reflector's maximum backoff, so a list has been attempted since the API server was last seen to work. */
const FAILURE_TIMEOUT_MS = 4000;
/** Measured from the last page. A list whose pages keep arriving is only slow. */
const PAGE_TIMEOUT_MS = 15_000;
const MAX_REASON_LENGTH = 200;

/**
 * Detects class kinds that cannot be listed although the other policy resources can. An unreachable API server is not an
 * outage of any kind, and the last state stays in use.
 */
export class OutageDetector {
  readonly reasons = new Map<string, string>();
  readonly #pendingSince = new Map<string, number>();
  readonly #onChange: (resource: string, reason: string | undefined) => void;

  constructor(onChange: (resource: string, reason: string | undefined) => void) {
    this.#onChange = onChange;
  }

  /** `othersListed` is true if every resource other than classes is being watched. */
  check(resource: string, { unlisted }: ListStatus, othersListed: boolean, now: number): void {
    if (!unlisted) return void this.forget(resource);
    if (!othersListed) return void this.#pendingSince.delete(resource);
    const since = this.#pendingSince.getOrInsert(resource, now);
    const { reason, pageAt = since } = unlisted;
    const deadline = reason === undefined ? Math.max(since, pageAt) + PAGE_TIMEOUT_MS : since + FAILURE_TIMEOUT_MS;
    if (now >= deadline) this.recordOutage(resource, reason ?? "the API server does not respond");
  }

  /** Ends the outage of `resource`, if it has one. */
  forget(resource: string): void {
    this.#pendingSince.delete(resource);
    if (this.reasons.delete(resource)) this.#onChange(resource, undefined);
  }

  recordOutage(resource: string, reason: string): void {
    if (this.reasons.has(resource)) return;
    this.reasons.set(resource, reason.slice(0, MAX_REASON_LENGTH));
    this.#onChange(resource, this.reasons.get(resource));
  }
}
