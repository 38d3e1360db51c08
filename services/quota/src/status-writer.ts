import { isDeepStrictEqual } from "node:util";
import { getErrorMessage } from "@classgate/async";
import { FAST_RETRIES, type WorkQueue } from "@classgate/controller";
import { getCollectionPath } from "@classgate/kube";
import { type ClassQuotaEntry, classQuotas, quotaLimits } from "@classgate/policy";
import { getLedgerName, isCounted, type UsageCounter } from "@classgate/quota";
import { getGenerationId } from "@classgate/routes";
import { RoutesWatch } from "@classgate/rule-status";
import type { ControllerContext } from "./context.ts";
import type { LedgerCache } from "./ledger-cache.ts";
import type { LedgerWriter } from "./ledger-writer.ts";
import { buildQuotaStatus } from "./status.ts";

/** Every process that reads policy watches the ClassQuotas, so usage is written at most this often. */
const WRITE_DELAY_MS = 2000;
const UNREADY_WRITE_DELAY_MS = 200;

/** Writes the status of each ClassQuota that the counter has. */
export class StatusWriter {
  readonly #context: ControllerContext;
  readonly #ledgers: LedgerCache;
  readonly #counter: UsageCounter;
  readonly #ledgerWriter: LedgerWriter;
  readonly #routes: RoutesWatch;
  readonly #queue: WorkQueue;
  /** The generations whose groups have all been counted. A new group does not make those unready. */
  readonly #countedQuotas = new WeakSet<ClassQuotaEntry>();
  readonly #readyQuotas = new WeakSet<ClassQuotaEntry>();

  constructor(context: ControllerContext, ledgers: LedgerCache, counter: UsageCounter, ledgerWriter: LedgerWriter) {
    const { client, log, namespace, term } = context;
    this.#context = context;
    this.#ledgers = ledgers;
    this.#counter = counter;
    this.#ledgerWriter = ledgerWriter;
    const onChange = (): void => {
      for (const { name } of counter.listQuotas()) this.enqueue(name);
    };
    this.#routes = new RoutesWatch({ client, log, namespace, onChange });
    this.#queue = term.createQueue(classQuotas.resource, {
      workers: 4,
      reconcile: (name) => this.#reconcileStatus(name),
      onFailure: (name, error, failureCount) => {
        if (failureCount >= FAST_RETRIES) log.warn({ name, reason: getErrorMessage(error) }, "cannot write the status");
      },
    });
  }

  async start(): Promise<void> {
    void this.#routes.run(this.#context.term.signal);
    await this.#routes.waitForSync();
  }

  enqueue(name: string): void {
    const quota = this.#counter.getQuota(name);
    if (quota) this.#queue.addAfter(name, this.#readyQuotas.has(quota) ? WRITE_DELAY_MS : UNREADY_WRITE_DELAY_MS);
  }

  async #reconcileStatus(name: string): Promise<void> {
    const { client, metrics, term } = this.#context;
    const { signal } = term;
    const path = `${getCollectionPath(classQuotas, classQuotas.versions[0] as string)}/${name}/status`;
    if (!this.#counter.getQuota(name)) return;
    const { status: stored } = await client.call<{ status?: unknown }>("GET", path, { signal });
    const quota = this.#counter.getQuota(name);
    if (!quota) return;
    const isApplied = this.#routes.current?.applied.has(getGenerationId(quota)) === true;
    const input = { generation: quota.generation, stored, isApplied, now: Date.now() };
    const status = buildQuotaStatus(input, quota, this.#counter.getGroups(name), this.#enqueueUncountedGroups(quota));
    if (status.conditions[0].status === "True") this.#readyQuotas.add(quota);
    if (isDeepStrictEqual(status, stored)) return;
    // The `test` operation prevents writing this status to a later object of the same name.
    const body = [
      { op: "test", path: "/metadata/uid", value: quota.uid },
      { op: "add", path: "/status", value: status },
    ];
    const write = client.call("PATCH", path, { body, contentType: "application/json-patch+json", signal });
    await metrics.countWrite(classQuotas.resource, write);
  }

  /**
   * Enqueues the groups without a usable ledger, which may have been deleted or skipped while there were too many.
   * Returns their number, or 0 once this generation has had none.
   */
  #enqueueUncountedGroups(quota: ClassQuotaEntry): number {
    const groups = this.#counter.getGroups(quota.name);
    if (groups.size > quotaLimits.groups) return 0;
    const uncounted = [...groups.keys()].filter((group) => {
      const ledger = this.#ledgers.items.get(getLedgerName(quota, group));
      return !ledger || !isCounted(quota, ledger.spec);
    });
    for (const group of uncounted) this.#ledgerWriter.enqueueGroup(quota.name, group);
    if (uncounted.length === 0) this.#countedQuotas.add(quota);
    return this.#countedQuotas.has(quota) ? 0 : uncounted.length;
  }
}
