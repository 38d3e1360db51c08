import { type KubeObject, Reflector } from "@classgate/kube";
import {
  type ClassQuotaEntry,
  EXEMPT_LABEL,
  type Labels,
  listQuotaLabelKeys,
  namespaces,
  type QuotaConsumer,
  quotaKinds,
} from "@classgate/policy";
import { type GroupListener, UsageCounter } from "@classgate/quota";
import type { ControllerContext } from "./context.ts";
import { ObjectCache } from "./object-cache.ts";

interface NamespaceWatch {
  readonly labelKeys: ReadonlySet<string>;
  readonly reflector: Reflector<KubeObject, Labels>;
  readonly stop: AbortController;
}

/** Feeds a `UsageCounter` from watches of the namespaces, and of the resources that the quotas limit. */
export class ClusterUsage {
  readonly counter: UsageCounter;
  readonly objects = new Map<QuotaConsumer, ObjectCache>();
  readonly #context: ControllerContext;
  #namespaces: NamespaceWatch | undefined;

  constructor(context: ControllerContext, onChange: GroupListener) {
    this.#context = context;
    this.counter = new UsageCounter(context.source.policy.excludedNamespaces, onChange);
  }

  /** Makes the counter count `quotas`, once everything that they depend on is listed. Calls must not overlap. */
  async setQuotas(quotas: readonly ClassQuotaEntry[]): Promise<void> {
    const { counter } = this;
    const consumers = new Set(quotas.flatMap(({ items }) => items.map(({ key }) => quotaKinds[key].consumer)));
    const caches = Array.from(consumers, (consumer) =>
      this.objects.getOrInsertComputed(consumer, () => new ObjectCache(this.#context, consumer, counter)),
    );
    await Promise.all(caches.map(({ synced }) => synced));
    await this.#watchNamespaces(new Set([EXEMPT_LABEL, ...quotas.flatMap(listQuotaLabelKeys)]));
    const names = new Set(quotas.map(({ name }) => name));
    for (const { name } of counter.listQuotas()) if (!names.has(name)) counter.setQuota(name, undefined);
    for (const quota of quotas) if (counter.getQuota(quota.name) !== quota) counter.setQuota(quota.name, quota);
  }

  /** Reads the namespace `name` from the API server, ahead of the watch. */
  async refreshNamespace(name: string): Promise<void> {
    await this.#namespaces?.reflector.refresh(name, this.#context.term.signal);
  }

  /**
   * Replaces the watch if it does not keep all of `labelKeys`. The policy's own namespaces cannot be used: one that is
   * over a limit has no labels there, and its objects must still count.
   */
  async #watchNamespaces(labelKeys: ReadonlySet<string>): Promise<void> {
    const { client, log, term } = this.#context;
    const previous = this.#namespaces;
    if (previous?.labelKeys.isSupersetOf(labelKeys)) return;
    const reflector: NamespaceWatch["reflector"] = new Reflector({
      client,
      log,
      collection: namespaces,
      project: ({ metadata: { labels = {} } }) =>
        Object.fromEntries(Object.entries(labels).filter(([key]) => labelKeys.has(key))),
      onChange: (name, labels) => {
        if (this.#namespaces?.reflector === reflector) this.counter.setNamespace(name, labels);
      },
    });
    const stop = new AbortController();
    void reflector.run(AbortSignal.any([term.signal, stop.signal]));
    await reflector.synced;
    previous?.stop.abort();
    this.#namespaces = { labelKeys, reflector, stop };
    for (const name of new Set([...(previous?.reflector.items.keys() ?? []), ...reflector.items.keys()]))
      this.counter.setNamespace(name, reflector.items.get(name));
  }
}
