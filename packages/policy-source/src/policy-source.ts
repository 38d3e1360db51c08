import type { Lookup } from "@classgate/bus";
import type { PolicyStore, Resource } from "@classgate/policy";

export type ChangeListener = (resource?: Resource, name?: string) => void;

/** A cache of the policy, with change notifications. */
export interface PolicySource {
  /** Replaced by each rebuild: read it again after every `await`. */
  readonly policy: PolicyStore;
  /** True once `policy` has synced. It never becomes false again. */
  readonly ready: boolean;
  /** The time since `policy` was last known to match the API server. */
  readonly ageMs: number;
  /** Calls `listener` after each change, and with no arguments after a rebuild. Returns a function that unsubscribes it. */
  onChange(listener: ChangeListener): () => void;
  /** Resolves once `policy` includes an uncached read of `lookup` that started after this call. Rejects after `timeoutMs`. */
  refresh(lookup: Lookup, timeoutMs: number): Promise<void>;
}
