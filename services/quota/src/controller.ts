import { Latch, waitForAbort } from "@classgate/async";
import { classQuotas } from "@classgate/policy";
import { ClusterUsage } from "./cluster-usage.ts";
import type { ControllerContext } from "./context.ts";
import { LedgerCache } from "./ledger-cache.ts";
import { LedgerWriter } from "./ledger-writer.ts";
import { StatusWriter } from "./status-writer.ts";

/**
 * Runs one term. It opens no watch until there is a ClassQuota, and resigns when the last one is deleted, which closes
 * them all.
 */
export async function runController(context: ControllerContext): Promise<void> {
  const { source, metrics, term } = context;
  const { signal } = term;
  const quotasChanged = new Latch();
  term.onEnd(
    source.onChange(
      (resource = classQuotas.resource) => void (resource === classQuotas.resource && quotasChanged.open()),
    ),
    () => (metrics.state = undefined),
  );
  while (source.policy.count(classQuotas.resource) === 0 && !signal.aborted) await quotasChanged.wait(signal);

  const ledgers = new LedgerCache(context, (name, quotaName) => {
    ledgerWriter.enqueue(name);
    statusWriter.enqueue(quotaName);
  });
  const usage = new ClusterUsage(context, (quotaName, group, reservationKey) => {
    ledgerWriter.enqueueGroup(quotaName, group, reservationKey);
    statusWriter.enqueue(quotaName);
  });
  const ledgerWriter = new LedgerWriter(context, ledgers, usage);
  const statusWriter = new StatusWriter(context, ledgers, usage.counter, ledgerWriter);
  metrics.state = { counter: usage.counter, ledgers };

  const aborted = waitForAbort(signal);
  // The ledgers are listed before any object, so that this term knows at least as much as whoever wrote them.
  await Promise.race([Promise.all([ledgers.start(), statusWriter.start()]), aborted]);
  for (; !signal.aborted; await quotasChanged.wait(signal)) {
    const quotas = source.policy.list(classQuotas.resource);
    if (quotas.length === 0) return term.resign(new Error("the last ClassQuota was deleted"));
    await Promise.race([usage.setQuotas(quotas), aborted]);
    for (const name of ledgers.items.keys()) ledgerWriter.enqueue(name);
    for (const { name } of quotas) statusWriter.enqueue(name);
  }
}
