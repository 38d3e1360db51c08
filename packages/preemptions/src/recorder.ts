import { eventTypes } from "@classgate/audit-events";
import type { AuditSink } from "@classgate/audit-publisher";
import { setting } from "@classgate/config";
import type { LeaderTerm } from "@classgate/controller";
import type { KubeClient } from "@classgate/kube";
import { sourceSettings } from "@classgate/policy-source";
import type { Service } from "@classgate/service-host";
import { LRUCache } from "lru-cache";
import * as z from "zod";
import { PreemptionMetrics } from "./metrics.ts";
import { EVENT_REASONS } from "./report.ts";
import { ReportProcessor } from "./report-processor.ts";
import { PreemptionResolver } from "./resolver.ts";
import { getEventKey, getVictimKey, type PreemptionStore } from "./store.ts";

export const preemptionSettings = {
  ...sourceSettings,
  namespace: z.string(),
  preemptions: setting.flag().default(false),
};

/** Two keys for each preemption whose Event may still exist. */
const MAX_RECORDED_KEYS = 400_000;

/** Records each preemption that the cluster's Events report as one audit event. */
export class PreemptionRecorder {
  readonly #service: Service<typeof preemptionSettings>;
  readonly #client: KubeClient;
  readonly #audit: AuditSink;
  readonly #metrics: PreemptionMetrics;

  constructor(service: Service<typeof preemptionSettings>, client: KubeClient, audit: AuditSink) {
    this.#service = service;
    this.#client = client;
    this.#audit = audit;
    this.#metrics = new PreemptionMetrics(service.registry, service.config.excludedNamespaces);
  }

  /** Resolves when `term` ends. */
  async run(term: LeaderTerm, store: PreemptionStore): Promise<void> {
    const { config, log } = this.#service;
    const { namespace, tenantLabel, groupLabel = tenantLabel } = config;
    const resolver = new PreemptionResolver(this.#client, groupLabel, term.signal);
    // `max` would preallocate every slot.
    const recordedKeys = new LRUCache<string, true>({ maxSize: MAX_RECORDED_KEYS, sizeCalculation: () => 1 });
    const processors = EVENT_REASONS.map(
      (reason) =>
        new ReportProcessor({
          ...{ reason, term, client: this.#client, namespace, log, resolver },
          load: (time) =>
            store.load(time, (data) => recordedKeys.set(getEventKey(data), true).set(getVictimKey(data), true)),
          isRecorded: (report) => recordedKeys.has(getEventKey(report)) || store.has?.(reason, report) === true,
          commit: store.commit?.bind(store, reason),
          record: ({ time }, { data, namespaceLabels }) => {
            const victimKey = getVictimKey(data);
            const isDuplicate = recordedKeys.has(victimKey);
            recordedKeys.set(getEventKey(data), true).set(victimKey, true);
            if (isDuplicate) return;
            const holder = { tenant: namespaceLabels[tenantLabel] ?? null, namespace: data.victim.namespace };
            this.#audit.publish({
              id: `preemption-${getEventKey(data)}`,
              holder,
              type: eventTypes.preemption,
              time,
              data,
            });
            this.#metrics.recordPreemption(data);
          },
        }),
    );
    await Promise.all(processors.map((processor) => processor.run()));
  }
}
