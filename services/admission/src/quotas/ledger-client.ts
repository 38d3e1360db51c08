import { randomUUID } from "node:crypto";
import { sleep, withTimeout } from "@classgate/async";
import { hasStatus, ignoreStatus, type KubeClient } from "@classgate/kube";
import { LEDGERS_PATH, type Ledger, LedgerTransaction } from "@classgate/quota";
import { LRUCache } from "lru-cache";

interface Operation {
  /** By `performance.now()`. After it, the operation is no longer applied. */
  readonly deadline: number;
  apply(transaction: LedgerTransaction): unknown;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const REQUEST_TIMEOUT_MS = 3000;
/** A copy lacks the usage that the controller has since found outside admission, as in a relabelled namespace. */
const CACHE_TTL_MS = 200;
const MAX_CACHED_LEDGERS = 64;

/** Reads and writes ClassQuotaLedgers. Concurrent operations on one ledger share a read and a compare-and-swap. */
export class LedgerClient {
  readonly #client: Pick<KubeClient, "call">;
  /** A ledger has an entry while its batches are being processed. */
  readonly #queues = new Map<string, Operation[]>();
  readonly #cache = new LRUCache<string, Ledger>({ max: MAX_CACHED_LEDGERS, ttl: CACHE_TTL_MS });

  constructor(client: Pick<KubeClient, "call">) {
    this.#client = client;
  }

  /** Returns the current version of the ledger `name`, or undefined if it does not exist. */
  read(name: string): Promise<Ledger | undefined> {
    return this.#client
      .call<Ledger>("GET", `${LEDGERS_PATH}/${name}`, { timeoutMs: REQUEST_TIMEOUT_MS })
      .catch(ignoreStatus(404));
  }

  /**
   * Returns the result of `apply` on the ledger `name` once its changes are stored, or undefined if the ledger does not
   * exist. `apply` runs again after each conflict. A result without changes comes from an uncached read. If this rejects,
   * the changes may still have been stored.
   */
  transact<T>(name: string, timeoutMs: number, apply: (transaction: LedgerTransaction) => T): Promise<T | undefined> {
    const { promise, resolve, reject } = Promise.withResolvers<T | undefined>();
    const operation = { deadline: performance.now() + timeoutMs, apply, resolve, reject };
    const queue = this.#queues.get(name);
    if (queue) queue.push(operation);
    else void this.#drainQueue(name, [operation]);
    return withTimeout(promise, timeoutMs, "the ledger update");
  }

  async #drainQueue(name: string, queue: Operation[]): Promise<void> {
    this.#queues.set(name, queue);
    let isContended = false;
    // Only the first batch skips the read. A busy replica that always did would win every race against the others.
    for (let cached = this.#cache.get(name); queue.length > 0; cached = undefined) {
      const startedAt = performance.now();
      const batch = queue.splice(0).filter(({ deadline }) => deadline > startedAt);
      const isSettled = await this.#commitBatch(name, batch, cached).catch((error) => {
        for (const { reject } of batch) reject(error);
        return true;
      });
      if (!isSettled) queue.unshift(...batch);
      // The winner of a race skips a round, so that the replicas that lost take turns.
      else if (isContended && queue.length > 0) await sleep(performance.now() - startedAt);
      isContended = !isSettled && !cached;
    }
    this.#queues.delete(name);
  }

  /** Resolves the operations of `batch`, or returns false if they must be applied to a newer version. */
  async #commitBatch(name: string, batch: readonly Operation[], cached: Ledger | undefined): Promise<boolean> {
    this.#cache.delete(name);
    const ledger = cached ?? (await this.read(name));
    const transaction = ledger && new LedgerTransaction(ledger.spec);
    const results = batch.map(({ apply }) => transaction && apply(transaction));
    const body = transaction?.createPatch(randomUUID());
    if (body) {
      try {
        const options = { body, contentType: "application/json-patch+json", timeoutMs: REQUEST_TIMEOUT_MS };
        this.#cache.set(name, await this.#client.call<Ledger>("PATCH", `${LEDGERS_PATH}/${name}`, options));
      } catch (error) {
        // A failed `test` operation is a 422.
        if (hasStatus(error, 404, 409, 422)) return false;
        throw error;
      }
    } else if (cached) return false;
    else if (ledger) this.#cache.set(name, ledger);
    for (const [index, { resolve }] of batch.entries()) resolve(results[index]);
    return true;
  }
}
