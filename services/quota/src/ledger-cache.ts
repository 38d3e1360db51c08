import { randomUUID } from "node:crypto";
import { type KubeObject, Reflector } from "@classgate/kube";
import { classQuotaLedgers, type Ledger } from "@classgate/quota";
import type { ControllerContext } from "./context.ts";

/**
 * Watches the ledgers, and tells which of them this term may overwrite. A leader that was frozen can resume with a
 * current ledger and outdated pods. It would then omit objects from `used` whose reservations its successor has removed.
 */
export class LedgerCache {
  readonly #reflector: Reflector<KubeObject & Ledger, Ledger>;
  readonly #signal: AbortSignal;
  readonly #tokenPrefix = `${randomUUID()}/`;
  #tokenCount = 0;
  #initialTokens = new Set<string>();

  constructor({ client, log, term }: ControllerContext, onChange: (name: string, quotaName: string) => void) {
    this.#signal = term.signal;
    this.#reflector = new Reflector({
      client,
      log,
      collection: classQuotaLedgers,
      project: ({ metadata: { name, resourceVersion = "" }, spec }): Ledger => ({
        metadata: { name, resourceVersion },
        spec,
      }),
      onChange: (name, current, previous) => onChange(name, ((current ?? previous) as Ledger).spec.quota),
    });
  }

  get items(): ReadonlyMap<string, Ledger> {
    return this.#reflector.items;
  }

  /** Resolves after the first list. Objects must be listed only after that. */
  async start(): Promise<void> {
    void this.#reflector.run(this.#signal);
    await this.#reflector.synced;
    this.#initialTokens = new Set(this.items.values().map(({ spec }) => spec.fencingToken));
  }

  createToken(): string {
    return `${this.#tokenPrefix}${++this.#tokenCount}`;
  }

  /** True if another term has written `ledger` since this one listed it, and so may know of later objects. */
  isWrittenByOther({ spec: { fencingToken } }: Ledger): boolean {
    return !fencingToken.startsWith(this.#tokenPrefix) && !this.#initialTokens.has(fencingToken);
  }
}
