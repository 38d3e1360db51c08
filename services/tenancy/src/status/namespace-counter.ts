import { setImmediate as nextTurn } from "node:timers/promises";
import { Latch, sleep } from "@classgate/async";
import { type ClassPolicyEntry, getNamespaceScope, type PolicyStore } from "@classgate/policy";

/** Namespaces per event loop turn. Each is matched against every policy, in a process that may also serve admission. */
const BATCH_SIZE = 50;
/** While namespaces are created and deleted, a policy's count is rewritten at most this often. */
const MIN_INTERVAL_MS = 500;

/** Counts the namespaces that each ClassPolicy selects, re-evaluating only those that may have changed. */
export class NamespaceCounter {
  readonly #policy: PolicyStore;
  readonly #counts = new Map<string, number>();
  readonly #policiesByNamespace = new Map<string, readonly string[]>();
  readonly #stale = new Set<string>();
  readonly #work = new Latch();
  /** As of the last complete count. */
  #completedCounts = new WeakMap<ClassPolicyEntry, number>();

  constructor(policy: PolicyStore) {
    this.#policy = policy;
  }

  /** Returns the number of namespaces that `entry` selects, or undefined until its generation has been counted. */
  getCount(entry: ClassPolicyEntry): number | undefined {
    return this.#completedCounts.get(entry);
  }

  recount(namespaces: Iterable<string>): void {
    for (const name of namespaces) this.#stale.add(name);
    this.#work.open();
  }

  /** Calls `onCounted` each time that the counts are complete, until `signal` is aborted. */
  async run(onCounted: () => void, signal: AbortSignal): Promise<void> {
    for (; !signal.aborted; await sleep(MIN_INTERVAL_MS, signal)) {
      await this.#work.wait(signal);
      let processedCount = 0;
      for (const name of this.#stale) {
        this.#recountNamespace(name);
        if (++processedCount % BATCH_SIZE === 0) await nextTurn();
        if (signal.aborted) return;
      }
      this.#completedCounts = new WeakMap(
        this.#policy.list("classpolicies").map((entry) => [entry, this.#counts.get(entry.name) ?? 0]),
      );
      onCounted();
    }
  }

  #recountNamespace(name: string): void {
    const namespace = this.#policy.getNamespace(name);
    const matchingPolicies = namespace
      ? getNamespaceScope(this.#policy, namespace, Date.now()).policies.map((each) => each.name)
      : [];
    for (const policy of this.#policiesByNamespace.get(name) ?? []) this.#addToCount(policy, -1);
    for (const policy of matchingPolicies) this.#addToCount(policy, 1);
    if (matchingPolicies.length > 0) this.#policiesByNamespace.set(name, matchingPolicies);
    else this.#policiesByNamespace.delete(name);
    this.#stale.delete(name);
  }

  #addToCount(policy: string, change: 1 | -1): void {
    const count = (this.#counts.get(policy) ?? 0) + change;
    if (count === 0) this.#counts.delete(policy);
    else this.#counts.set(policy, count);
  }
}
