import { classDefinitions, classPolicies, type TenantEntry } from "@classgate/policy";
import { getGenerationId } from "@classgate/routes";

/** Routes follow a change within a second. After this long, the status says that they have not. */
const APPLY_TIMEOUT_MS = 5000;
/** The chart's own entries do not cover these. */
const NEEDS_ROUTES: readonly string[] = [classPolicies.resource, classDefinitions.resource];

export type Generation = Pick<TenantEntry, "name" | "uid" | "generation">;

interface PendingGeneration {
  readonly generationId: string;
  readonly timer: NodeJS.Timeout;
  isTimedOut: boolean;
}

/** Delays one resource's status until the routes are applied, so that an edit costs one write and `Ready` does not flap. */
export class RoutesGate {
  readonly #resource: string;
  readonly #enqueue: (name: string) => void;
  readonly #pendingByName = new Map<string, PendingGeneration>();

  constructor(resource: string, enqueue: (name: string) => void) {
    this.#resource = resource;
    this.#enqueue = enqueue;
  }

  /** Returns whether the generation of `entry` is applied, or undefined while it is pending and has not timed out. */
  checkApplied(entry: Generation, appliedIds: ReadonlySet<string> | undefined): boolean | undefined {
    const generationId = getGenerationId(entry);
    // Until routes are first written, the chart's entries call the webhook for all requests in tenant namespaces only.
    const isApplied = appliedIds ? appliedIds.has(generationId) : !NEEDS_ROUTES.includes(this.#resource);
    const existing = this.#pendingByName.get(entry.name);
    if (!isApplied && existing?.generationId === generationId) return existing.isTimedOut ? false : undefined;
    this.forget(entry.name);
    if (isApplied) return true;
    const onTimeout = (): void => {
      pending.isTimedOut = true;
      this.#enqueue(entry.name);
    };
    const pending: PendingGeneration = {
      generationId,
      isTimedOut: false,
      timer: setTimeout(onTimeout, APPLY_TIMEOUT_MS),
    };
    this.#pendingByName.set(entry.name, pending);
    return undefined;
  }

  /** Enqueues the pending objects whose generation is in `appliedIds`. */
  release(appliedIds: ReadonlySet<string>): void {
    for (const [name, { generationId }] of this.#pendingByName) if (appliedIds.has(generationId)) this.#enqueue(name);
  }

  forget(name: string): void {
    clearTimeout(this.#pendingByName.get(name)?.timer);
    this.#pendingByName.delete(name);
  }

  close(): void {
    for (const name of this.#pendingByName.keys()) this.forget(name);
  }
}
